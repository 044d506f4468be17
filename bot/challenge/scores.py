"""Stored scores: leaderboards, a player's record, and erasing it."""

from dataclasses import dataclass

from bot.challenge.database import PlayDatabase, Run
from bot.challenge.rules import Player, Round, day_before, day_of, week_of

ALL_TIME = "all"
ADD_TO_TOTALS = """
ON CONFLICT DO UPDATE SET
points = points + excluded.points, wins = wins + excluded.wins, played = played + excluded.played
"""


@dataclass(frozen=True)
class Standing:
    name: str
    points: int
    wins: int


@dataclass(frozen=True)
class Record:
    played: int
    wins: int
    points: int
    fastest: float | None
    streak: int
    best_streak: int


def match_period(round_: Round) -> str:
    return f"match-{round_.match_id}"


async def _name(run: Run, player: Player) -> None:
    query = (
        "INSERT INTO players (id, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET name = "
        "excluded.name"
    )
    await run(query, player.id, player.name)


async def add_player(run: Run, round_: Round, player: Player) -> None:
    await _name(run, player)
    await run(
        f"INSERT INTO totals VALUES (?, ?, ?, 0, 0, 1) {ADD_TO_TOTALS}",
        round_.chat,
        ALL_TIME,
        player.id,
    )


async def add_win(run: Run, round_: Round, player: Player, sent: float) -> None:
    for period in (ALL_TIME, week_of(sent), *([match_period(round_)] if round_.match else [])):
        query = f"INSERT INTO totals VALUES (?, ?, ?, ?, 1, 0) {ADD_TO_TOTALS}"
        await run(query, round_.chat, period, player.id, round_.prize)
    await run(
        "UPDATE players SET name = ?1, fastest = min(coalesce(fastest, ?2), ?2) WHERE id = ?3",
        *(player.name, max(1, sent - round_.opened), player.id),
    )
    if round_.day:
        await run(
            "UPDATE players SET streak = iif(last_daily = ?2, streak + 1, 1), last_daily = ?1,"
            " best_streak = max(best_streak, iif(last_daily = ?2, streak + 1, 1))"
            " WHERE id = ?3 AND coalesce(last_daily, '') < ?1",
            *(round_.day, day_before(round_.day), player.id),
        )


class Scores:
    def __init__(self, database: PlayDatabase) -> None:
        self._db = database

    async def leaders(self, chat: int, period: str, most: int = 10) -> list[Standing]:
        rows = await self._db.rows(
            "SELECT name, points, wins FROM totals JOIN players ON id = player"
            " WHERE chat = ? AND period = ? AND points > 0 ORDER BY points DESC, wins DESC LIMIT ?",
            *(chat, period, most),
        )
        return [Standing(*row) for row in rows]

    async def name(self, player: int) -> str | None:
        rows = await self._db.rows("SELECT name FROM players WHERE id = ?", player)
        return rows[0][0] if rows else None

    async def record(self, player: int, now: float) -> Record | None:
        """Across all chats. A streak is alive until a whole day is missed."""
        rows = await self._db.rows(
            "SELECT sum(played), sum(wins), sum(points), fastest, iif(last_daily >= ?, streak, 0),"
            " best_streak FROM players JOIN totals ON player = id"
            " WHERE id = ? AND period = ? GROUP BY id",
            *(day_before(day_of(now)), player, ALL_TIME),
        )
        return Record(*rows[0]) if rows else None

    async def forget(self, player: int) -> None:
        """Erase a user, with their private chat, whose id is theirs too."""
        async with self._db.transaction() as run:
            for statement in (
                "DELETE FROM players WHERE id = ?1",
                "DELETE FROM totals WHERE player = ?1 OR chat = ?1",
                # An open round keeps its count, or erasing would be a way around the cap.
                "DELETE FROM moves WHERE chat = ?1 OR (player = ?1"
                " AND round NOT IN (SELECT id FROM rounds WHERE phase != 'done'))",
                "DELETE FROM rounds WHERE chat = ?1",
                "UPDATE rounds SET starter = NULL, details = json_set(details, '$.setter', NULL)"
                " WHERE starter = ?1",
                "UPDATE rounds SET winner = NULL WHERE winner = ?1",
                "DELETE FROM schedules WHERE chat = ?1",
                "DELETE FROM proposals WHERE player = ?1",
                "DELETE FROM flags WHERE player = ?1",
            ):
                await run(statement, player)
        # The write-ahead log would otherwise keep the erased pages.
        await self._db.rows("PRAGMA wal_checkpoint(TRUNCATE)")
