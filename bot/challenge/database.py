"""The play database's schema, and transactions on it."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import aiosqlite

from bot.settings import SetupError

FILE_NAME = "play.db"
FORMAT_VERSION = 1

# Runs a statement with its parameters inside a transaction, and returns its rows.
Run = Callable[..., Awaitable[list[Any]]]

# `totals` is kept up to date by each event, so a leaderboard never adds up results.
# Its periods are 'all', a week such as '2027-W01', or 'match-' and a match's first round.
_SCHEMA = f"""
BEGIN;
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT, chat INTEGER NOT NULL, trigger TEXT NOT NULL,
    phase TEXT NOT NULL, solution TEXT NOT NULL, day TEXT, starter INTEGER, winner INTEGER,
    details TEXT NOT NULL, UNIQUE (chat, trigger)
);
CREATE INDEX rounds_by_chat ON rounds (chat, id, solution);
CREATE INDEX rounds_unfinished ON rounds (id) WHERE phase != 'done';
CREATE INDEX rounds_by_day ON rounds (chat, day) WHERE day IS NOT NULL;
CREATE INDEX rounds_by_starter ON rounds (starter) WHERE starter IS NOT NULL;
CREATE INDEX rounds_by_winner ON rounds (winner) WHERE winner IS NOT NULL;
CREATE TABLE moves (
    chat INTEGER NOT NULL, message INTEGER NOT NULL, round INTEGER NOT NULL, player INTEGER,
    at REAL NOT NULL, PRIMARY KEY (chat, message)
) WITHOUT ROWID;
CREATE INDEX moves_by_round ON moves (round, player);
CREATE TABLE players (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, fastest REAL, streak INTEGER NOT NULL DEFAULT 0,
    best_streak INTEGER NOT NULL DEFAULT 0, last_daily TEXT
);
CREATE TABLE totals (
    chat INTEGER NOT NULL, period TEXT NOT NULL, player INTEGER NOT NULL, points INTEGER NOT NULL,
    wins INTEGER NOT NULL, played INTEGER NOT NULL, PRIMARY KEY (chat, period, player)
) WITHOUT ROWID;
CREATE INDEX totals_by_points ON totals (chat, period, points DESC, wins DESC);
CREATE INDEX totals_by_player ON totals (player, period);
CREATE TABLE daily_puzzles (day TEXT PRIMARY KEY, solution TEXT NOT NULL, puzzle TEXT NOT NULL);
CREATE TABLE schedules (
    chat INTEGER PRIMARY KEY, thread INTEGER NOT NULL, minute INTEGER NOT NULL,
    language TEXT NOT NULL, last_day TEXT NOT NULL
);
CREATE TABLE proposals (
    player INTEGER PRIMARY KEY, chat INTEGER NOT NULL, thread INTEGER NOT NULL, at REAL NOT NULL
);
CREATE TABLE flags (
    id INTEGER PRIMARY KEY AUTOINCREMENT, player INTEGER NOT NULL, kind TEXT NOT NULL,
    clues TEXT NOT NULL, word TEXT NOT NULL, suggestion TEXT, at REAL NOT NULL,
    UNIQUE (player, kind, clues)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class PlayDatabase:
    """One connection. The lock keeps other tasks' statements out of an open transaction."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._lock = asyncio.Lock()

    @classmethod
    async def open(cls, path: Path) -> Self:
        try:
            connection = await aiosqlite.connect(path)
        except sqlite3.Error as error:
            raise SetupError(f"{path} can't be opened ({error})") from error
        database = cls(connection)
        try:
            await database._prepare(path)
        except BaseException:
            await connection.close()
            raise
        return database

    async def _prepare(self, path: Path) -> None:
        try:
            ((version,),) = await self.rows("PRAGMA user_version")
            if version > FORMAT_VERSION:
                raise SetupError(f"{path} is too new (format {version}): upgrade Ghigliottina")
            await self._connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                + ("" if version else _SCHEMA)
            )
        except sqlite3.Error as error:
            raise SetupError(f"{path} is damaged ({error}): restore it from a backup") from error

    async def close(self) -> None:
        await self._connection.close()

    async def rows(self, query: str, *parameters: object) -> list[Any]:
        """Run one statement as a transaction of its own."""
        async with self.transaction() as run:
            return await run(query, *parameters)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Run]:
        async with self._lock:
            try:
                yield self._run
                if self._connection.in_transaction:
                    await self._connection.commit()
            except BaseException:
                await self._connection.rollback()
                raise

    async def _run(self, query: str, *parameters: object) -> list[Any]:
        return list(await self._connection.execute_fetchall(query, parameters))
