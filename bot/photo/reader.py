"""Reads pictures in a worker process, so that other chats never wait for one."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from bot.photo import PhotoError, PhotoProblem, read_bytes, require_extra

MAX_WAITING = 8


def _prepare_worker() -> None:
    os.nice(10)
    # The bot stops its worker, after the work in hand. If it is killed, the worker follows.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


class PhotoReader:
    """The worker starts with the first picture, since its models take memory."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._waiting = 0

    async def read(self, fetch: Callable[[], Awaitable[bytes]]) -> list[str]:
        """Nothing is fetched that could not be read."""
        require_extra()
        if self._waiting >= MAX_WAITING:
            raise PhotoError(PhotoProblem.BUSY)
        self._waiting += 1
        try:
            picture = await fetch()
            self._pool = self._pool or ProcessPoolExecutor(
                1, multiprocessing.get_context("spawn"), _prepare_worker
            )
            return await asyncio.wrap_future(self._pool.submit(read_bytes, picture))
        except BrokenExecutor as error:
            self._pool = None
            raise PhotoError(PhotoProblem.BROKEN) from error
        finally:
            self._waiting -= 1

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
