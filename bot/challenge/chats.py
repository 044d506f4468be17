"""What is stored about a chat: its daily hour, and who is setting it a puzzle."""

from dataclasses import astuple, dataclass

from bot.challenge.database import PlayDatabase
from bot.challenge.rules import day_of, minute_of_day
from bot.challenge.scores import ADD_TO_TOTALS
from bot.messages import Language

_PROPOSAL_LIFETIME = 3600


@dataclass(frozen=True)
class Schedule:
    """`minute` counts from midnight in Rome."""

    chat: int
    thread: int
    minute: int
    language: Language


class Chats:
    def __init__(self, database: PlayDatabase) -> None:
        self._db = database

    async def schedule(self, schedule: Schedule, now: float) -> None:
        """An hour that is already past starts tomorrow."""
        last_day = day_of(now) if schedule.minute < minute_of_day(now) else ""
        await self._db.rows(
            "REPLACE INTO schedules VALUES (?, ?, ?, ?, ?)", *astuple(schedule), last_day
        )

    async def unschedule(self, chat: int) -> None:
        await self._db.rows("DELETE FROM schedules WHERE chat = ?", chat)

    async def scheduled_minute(self, chat: int) -> int | None:
        rows = await self._db.rows("SELECT minute FROM schedules WHERE chat = ?", chat)
        return rows[0][0] if rows else None

    async def due(self, now: float) -> list[Schedule]:
        query = (
            "SELECT chat, thread, minute, language FROM schedules WHERE minute <= ? AND "
            "last_day < ?"
        )
        return [
            Schedule(*row) for row in await self._db.rows(query, minute_of_day(now), day_of(now))
        ]

    async def mark_posted(self, chat: int, day: str) -> None:
        await self._db.rows("UPDATE schedules SET last_day = ? WHERE chat = ?", day, chat)

    async def expect_proposal(self, player: int, chat: int, thread: int, now: float) -> None:
        await self._db.rows("REPLACE INTO proposals VALUES (?, ?, ?, ?)", player, chat, thread, now)

    async def proposal_place(self, player: int, now: float) -> tuple[int, int] | None:
        """The chat and topic where a player lately asked to set a puzzle."""
        query = "SELECT chat, thread FROM proposals WHERE player = ? AND at > ?"
        rows = await self._db.rows(query, player, now - _PROPOSAL_LIFETIME)
        return (rows[0][0], rows[0][1]) if rows else None

    async def drop_proposal(self, player: int) -> None:
        await self._db.rows("DELETE FROM proposals WHERE player = ?", player)

    async def migrate(self, old: int, new: int) -> None:
        """A group has become a supergroup, where messages are numbered afresh."""
        async with self._db.transaction() as run:
            await run(
                "INSERT INTO totals SELECT ?2, period, player, points, wins, played FROM totals"
                f" WHERE chat = ?1 {ADD_TO_TOTALS}",
                *(old, new),
            )
            await run("DELETE FROM totals WHERE chat = ?", old)
            for statement in (
                "UPDATE rounds SET chat = ?2, trigger = ?1 || trigger,"
                " details = json_set(details, '$.message', 0) WHERE chat = ?1",
                "UPDATE OR REPLACE schedules SET chat = ?2 WHERE chat = ?1",
                "UPDATE proposals SET chat = ?2 WHERE chat = ?1",
            ):
                await run(statement, old, new)
