"""Runs NumPy and Polars work on all cores, without reading far ahead of it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
# Past this the thread that feeds them is the bottleneck, and more would only take memory.
_WORKERS = min(os.cpu_count() or 1, 8)


def in_threads(
    work: Callable[[_Item], _Result], items: Iterable[_Item], workers: int = _WORKERS
) -> Iterator[_Result]:
    """Like `map`. Unlike `Executor.map`, it holds only a few items at a time."""
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[_Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def read_ahead(items: Iterator[_Item]) -> Iterator[_Item]:
    """Fetch the next item in another thread, so that decompression overlaps the other work."""
    with ThreadPoolExecutor(1) as pool:
        following = pool.submit(next, items, None)
        while (item := following.result()) is not None:
            following = pool.submit(next, items, None)
            yield item
