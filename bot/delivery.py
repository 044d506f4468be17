"""Requests to Telegram: paced within its flood limits, and retried through its faults."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

from telegram.error import BadRequest, NetworkError, RetryAfter
from telegram.ext import BaseRateLimiter

from bot.monitoring import log

# As `rate_limit_args`: a request that is dropped rather than delayed or retried.
OPTIONAL = "optional"
_OVERALL = (30, 1.05)
_PER_GROUP = (20, 60.5)
# Optional requests leave this many of a group's messages for puzzles and results.
_GROUP_RESERVE = 8
_RETRY_SECONDS = (0.2, 0.5, 1, 2, 4, 8, 15, 30, 30, 30)
_IDLE_WINDOWS_KEPT = 1000


class _Window:
    """At most `size` requests in any `seconds`."""

    def __init__(self, size: int, seconds: float) -> None:
        self._seconds = seconds
        self._turns: deque[float] = deque(maxlen=size)

    def recent(self) -> int:
        return sum(turn > time.monotonic() - self._seconds for turn in self._turns)

    async def take_turn(self) -> None:
        now = time.monotonic()
        is_full = len(self._turns) == self._turns.maxlen
        turn = max(now, self._turns[0] + self._seconds) if is_full else now
        self._turns.append(turn)
        if turn > now:
            await asyncio.sleep(turn - now)


class Delivery(BaseRateLimiter[str]):
    """Unlike the library's limiter, it holds up only the chat that Telegram told to wait."""

    def __init__(self, *, paced: bool) -> None:
        # The library's switch for `retry_after` as a timedelta. Without it, each 429 warns.
        os.environ["PTB_TIMEDELTA"] = "true"
        self._paced = paced
        self._overall = _Window(*_OVERALL)
        self._groups: dict[int, _Window] = {}

    async def initialize(self) -> None:
        pass

    async def shutdown(self) -> None:
        pass

    async def process_request(
        self,
        callback: Callable[..., Coroutine[Any, Any, Any]],
        args: Any,
        kwargs: dict[str, Any],
        endpoint: str,
        data: dict[str, Any],
        rate_limit_args: str | None,
    ) -> Any:
        is_optional = rate_limit_args == OPTIONAL
        # Start-up has its own loop, and a query's answer is stale within seconds.
        is_final = is_optional or endpoint == "getMe" or endpoint.startswith("answer")
        for pause in (*(() if is_final else _RETRY_SECONDS), None):
            if self._paced and endpoint.startswith(("send", "edit", "setMessage")):
                await self._pace(data["chat_id"], endpoint, is_optional)
            try:
                return await callback(*args, **kwargs)
            except (RetryAfter, NetworkError) as error:
                if pause is None or isinstance(error, BadRequest):
                    raise
                wait = _seconds_asked(error) if isinstance(error, RetryAfter) else pause
                log.warning("%s met %s: trying again in %g s", endpoint, type(error).__name__, wait)
                await asyncio.sleep(wait)
        raise AssertionError("the last attempt returns or raises")

    async def _pace(self, chat: int, endpoint: str, is_optional: bool) -> None:
        if chat < 0:
            if chat not in self._groups and len(self._groups) % _IDLE_WINDOWS_KEPT == 0:
                self._groups = {c: window for c, window in self._groups.items() if window.recent()}
            window = self._groups.setdefault(chat, _Window(*_PER_GROUP))
            # A reaction gives way sooner than a "quasi!".
            reserve = _GROUP_RESERVE * (1.5 if endpoint == "setMessageReaction" else 1)
            if is_optional and window.recent() >= _PER_GROUP[0] - reserve:
                raise NetworkError("dropped to stay within the group's limit")
            await window.take_turn()
        if endpoint == "setMessageReaction" and self._overall.recent() >= _OVERALL[0] // 2:
            raise NetworkError("dropped to stay within the overall limit")
        await self._overall.take_turn()


def _seconds_asked(error: RetryAfter) -> float:
    assert isinstance(error.retry_after, timedelta)
    return error.retry_after.total_seconds() + 0.1
