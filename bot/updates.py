"""Runs updates of different chats at once and those of one chat in order, and throttles floods."""

import time
from collections import OrderedDict
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from telegram import Update
from telegram.error import TelegramError
from telegram.ext import BaseUpdateProcessor

from bot.locks import ChatLocks
from bot.messages import general, language_of

BURST = 20
PER_SECOND = 1
# An inline query comes with each keystroke.
_INLINE_COST = 0.1
_USERS_KEPT = 10_000
_MAX_IN_HAND = 100_000


@dataclass(slots=True)
class _Bucket:
    at: float
    tokens: float = BURST
    warned: bool = False


class OrderedUpdates(BaseUpdateProcessor):
    def __init__(self, locks: ChatLocks, *, throttled: bool) -> None:
        super().__init__(_MAX_IN_HAND)
        self._locks = locks
        self._throttled = throttled
        self._buckets: OrderedDict[int, _Bucket] = OrderedDict()

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass

    async def do_process_update(self, update: object, coroutine: Awaitable[Any]) -> None:
        assert isinstance(update, Update) and isinstance(coroutine, Coroutine)
        try:
            if self._throttled and (bucket := self._exhausted_bucket(update)):
                await _warn_once(update, bucket)
            elif update.effective_chat:
                async with self._locks[update.effective_chat.id]:
                    await coroutine
            else:
                await coroutine
        finally:
            coroutine.close()

    def _exhausted_bucket(self, update: Update) -> _Bucket | None:
        sender = update.effective_sender
        if sender is None or update.my_chat_member:
            return None
        # By the message's own time, so that a backlog after downtime is no flood.
        now = update.message.date.timestamp() if update.message else time.time()
        bucket = self._buckets.setdefault(sender.id, _Bucket(now))
        self._buckets.move_to_end(sender.id)
        if len(self._buckets) > _USERS_KEPT:
            self._buckets.popitem(last=False)
        bucket.tokens = min(BURST, bucket.tokens + max(0, now - bucket.at) * PER_SECOND)
        bucket.at = max(bucket.at, now)
        bucket.warned &= bucket.tokens < BURST / 2
        cost = _INLINE_COST if update.inline_query else 1
        if bucket.tokens < cost:
            return bucket
        bucket.tokens -= cost
        return None


async def _warn_once(update: Update, bucket: _Bucket) -> None:
    message, user = update.message, update.effective_user
    is_for_the_bot = message and (message.chat.type == "private" or (message.text or "")[:1] == "/")
    if message and user and is_for_the_bot and not bucket.warned:
        bucket.warned = True
        with suppress(TelegramError):
            await message.reply_text(general.SLOW_DOWN(language_of(user.language_code)))
