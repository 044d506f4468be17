"""The long-polling connection, and what its failures mean."""

import asyncio
import time
from http import HTTPStatus
from typing import Any

from telegram.error import NetworkError

from bot.monitoring import log
from bot.transport import Transport

_REMINDER_SECONDS = 600


class Polling(Transport):
    """`is_down` says that updates may be waiting at Telegram. `revoked` is set on a dead token."""

    def __init__(self, api_url: str) -> None:
        super().__init__(api_url)
        self.is_down = False
        self.revoked = asyncio.Event()
        self._conflict_logged = -float("inf")

    async def do_request(self, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        try:
            status, body = await super().do_request(*args, **kwargs)
        except NetworkError:
            self._set_down(True)
            raise
        self._set_down(status >= HTTPStatus.INTERNAL_SERVER_ERROR)
        if status == HTTPStatus.UNAUTHORIZED:
            self.revoked.set()
        if (
            status == HTTPStatus.CONFLICT
            and time.monotonic() > self._conflict_logged + _REMINDER_SECONDS
        ):
            self._conflict_logged = time.monotonic()
            log.error(
                "Another instance is polling with this token (409 Conflict): stop one of them"
            )
        return status, body

    def _set_down(self, is_down: bool) -> None:
        if is_down != self.is_down:
            log.warning("Telegram is unreachable: retrying" if is_down else "Telegram is back")
        self.is_down = is_down
