"""One event at a time in each chat, in the order of arrival."""

import asyncio
from weakref import WeakValueDictionary


class ChatLocks:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, chat: int) -> asyncio.Lock:
        return self._locks.setdefault(chat, asyncio.Lock())
