"""Joins the look-ups that tasks make at the same moment into one trip to the database."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

# Bounds the memory that a burst of games can take.
_MAX_KEYS = 1000


class Batched:
    """Callers share the result, which may hold keys that they did not ask for."""

    def __init__(self, fetch: Callable[[list[int]], Awaitable[dict[int, bytes]]]) -> None:
        self._fetch = fetch
        self._is_busy = False
        self._keys: set[int] = set()
        self._trip: asyncio.Task[dict[int, bytes]] | None = None

    async def get(self, keys: Iterable[int]) -> dict[int, bytes]:
        if self._is_busy:
            return await self._join(keys)
        # A caller on its own is spared the task.
        self._is_busy = True
        try:
            return await self._fetch(list(keys))
        finally:
            self._is_busy = False

    def _join(self, keys: Iterable[int]) -> Awaitable[dict[int, bytes]]:
        if self._trip is None or len(self._keys) > _MAX_KEYS:
            self._keys = set()
            self._trip = asyncio.create_task(self._leave(self._keys))
        self._keys.update(keys)
        # One caller's cancellation must not reach the others.
        return asyncio.shield(self._trip)

    async def _leave(self, keys: set[int]) -> dict[int, bytes]:
        if keys is self._keys:
            self._trip = None
        return await self._fetch(list(keys))
