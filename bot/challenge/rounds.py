"""Stored rounds: their state, the moves made in them, and the daily puzzles."""

import json
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from bot.challenge import scores
from bot.challenge.database import PlayDatabase, Run
from bot.challenge.rules import MAX_GUESSES, NO_REPEAT_DAYS, NO_REPEAT_ROUNDS, Phase, Player, Round
from knowledge.puzzles import Puzzle

_ROUND = TypeAdapter(Round)
_PUZZLE = TypeAdapter(Puzzle)
# What is searched, moved or erased has a column. The rest of a round is JSON.
_COLUMNS = ("id", "chat", "trigger", "phase", "day", "starter", "winner")
_SELECT = f"SELECT {', '.join(_COLUMNS)}, details FROM rounds"
# Telegram redelivers an update for a day at the most.
_MOVE_LIFETIME = 2 * 24 * 3600


def _details(round_: Round) -> str:
    return _ROUND.dump_json(round_, exclude=set(_COLUMNS)).decode()


def _round(row: tuple[Any, ...]) -> Round:
    return _ROUND.validate_python(dict(zip(_COLUMNS, row, strict=False)) | json.loads(row[-1]))


async def _save(run: Run, round_: Round) -> None:
    query = "UPDATE rounds SET phase = ?, winner = ?, details = ? WHERE id = ?"
    await run(query, round_.phase, round_.winner, _details(round_), round_.id)


async def _is_new_move(
    run: Run, round_: Round, message: int, player: int | None, now: float
) -> bool:
    query = "INSERT OR IGNORE INTO moves VALUES (?, ?, ?, ?, ?) RETURNING 1"
    return bool(await run(query, round_.chat, message, round_.id, player, now))


class Rounds:
    def __init__(self, database: PlayDatabase) -> None:
        self._db = database

    async def add(self, round_: Round, after: Round | None = None) -> Round | None:
        """Store a round, and with it the one that it follows. None if its trigger came before."""
        async with self._db.transaction() as run:
            if after:
                await _save(run, after)
            added = await run(
                "INSERT OR IGNORE INTO rounds (chat, trigger, phase, solution, day, "
                "starter, details)"
                " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(round_.chat, round_.trigger, round_.phase, round_.puzzle.solution),
                *(round_.day, round_.starter, _details(round_)),
            )
        return replace(round_, id=added[0][0]) if added else None

    async def save(self, round_: Round) -> None:
        async with self._db.transaction() as run:
            await _save(run, round_)

    async def get(self, number: int) -> Round | None:
        rows = await self._db.rows(f"{_SELECT} WHERE id = ?", number)
        return _round(rows[0]) if rows else None

    async def unfinished(self) -> list[Round]:
        return [_round(row) for row in await self._db.rows(f"{_SELECT} WHERE phase != 'done'")]

    async def recent_solutions(self, chat: int) -> set[str]:
        query = "SELECT solution FROM rounds WHERE chat = ? ORDER BY id DESC LIMIT ?"
        return {row[0] for row in await self._db.rows(query, chat, NO_REPEAT_ROUNDS)}

    async def guess(
        self, round_: Round, player: Player, message: int, sent: float, *, right: bool
    ) -> int:
        """Count a guess, and score it if it is right and within the cap.

        Returns how many the player has now made, or 0 if this one was seen before.
        """
        async with self._db.transaction() as run:
            if not await _is_new_move(run, round_, message, player.id, sent):
                return 0
            query = "SELECT count(*) FROM moves WHERE round = ? AND player = ?"
            ((made,),) = await run(query, round_.id, player.id)
            if made == 1:
                await scores.add_player(run, round_, player)
            if right and made <= MAX_GUESSES:
                await _save(run, replace(round_, phase=Phase.OVER, winner=player.id))
                await scores.add_win(run, round_, player, sent)
            return int(made)

    async def save_once(self, round_: Round, message: int, now: float) -> bool:
        """Save a change that a message asked for, unless that message was seen before."""
        async with self._db.transaction() as run:
            is_new = await _is_new_move(run, round_, message, None, now)
            if is_new:
                await _save(run, round_)
            return is_new

    async def drop_old_moves(self, now: float) -> None:
        await self._db.rows("DELETE FROM moves WHERE at < ?", now - _MOVE_LIFETIME)

    async def has_played_daily(self, chat: int, day: str) -> bool:
        return bool(
            await self._db.rows("SELECT 1 FROM rounds WHERE chat = ? AND day = ?", chat, day)
        )

    async def daily_puzzle(self, day: str) -> Puzzle | None:
        rows = await self._db.rows("SELECT puzzle FROM daily_puzzles WHERE day = ?", day)
        return _PUZZLE.validate_json(rows[0][0]) if rows else None

    async def recent_daily_solutions(self) -> set[str]:
        query = "SELECT solution FROM daily_puzzles ORDER BY day DESC LIMIT ?"
        return {row[0] for row in await self._db.rows(query, NO_REPEAT_DAYS)}

    async def set_daily_puzzle(self, day: str, puzzle: Puzzle) -> Puzzle:
        """Returns the day's puzzle, which is another if a chat got there first."""
        rows = await self._db.rows(
            "INSERT INTO daily_puzzles VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET day = day RETURNING puzzle",
            *(day, puzzle.solution, _PUZZLE.dump_json(puzzle).decode()),
        )
        return _PUZZLE.validate_json(rows[0][0])
