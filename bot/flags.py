"""Players' reports of wrong answers and bad puzzles. They change nothing by themselves."""

from dataclasses import dataclass
from typing import Literal

from bot.challenge.database import PlayDatabase

MAX_A_DAY = 20
_DAY = 24 * 3600


@dataclass(frozen=True)
class Flag:
    kind: Literal["answer", "puzzle"]
    clues: str
    word: str
    suggestion: str | None = None


class Flags:
    def __init__(self, database: PlayDatabase) -> None:
        self._db = database

    async def add(self, player: int, flag: Flag, now: float) -> bool:
        """False if the player has used up today's flags. Flagging again only adds a suggestion."""
        async with self._db.transaction() as run:
            query = "SELECT count(*) FROM flags WHERE player = ? AND at > ?"
            ((recent,),) = await run(query, player, now - _DAY)
            if recent >= MAX_A_DAY:
                return False
            await run(
                "INSERT INTO flags VALUES (NULL, ?, ?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET suggestion = coalesce(excluded.suggestion, suggestion)",
                *(player, flag.kind, flag.clues, flag.word, flag.suggestion, now),
            )
            return True

    async def latest(self, most: int) -> tuple[dict[int, Flag], int]:
        """The newest flags by number, and how many there are in all."""
        query = "SELECT id, kind, clues, word, suggestion FROM flags ORDER BY id DESC LIMIT ?"
        rows = await self._db.rows(query, most)
        ((total,),) = await self._db.rows("SELECT count(*) FROM flags")
        return {row[0]: Flag(*row[1:]) for row in rows}, total

    async def dismiss(self, number: int | None) -> int:
        """Delete one flag, or all of them. Returns how many went."""
        return len(
            await self._db.rows("DELETE FROM flags WHERE ?1 IS NULL OR id = ?1 RETURNING 1", number)
        )
