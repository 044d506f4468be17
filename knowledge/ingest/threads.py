"""Runs NumPy and Polars work on all cores, without reading far ahead of it."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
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


def read_ahead(items: Iterator[_Item], depth: int = 1) -> Generator[_Item, None, None]:
    """Fetch the next items in another thread. Once this is closed, `items` is no longer in use."""
    pool = ThreadPoolExecutor(1)
    try:
        following = deque(pool.submit(next, items, None) for _ in range(depth))
        while (item := following.popleft().result()) is not None:
            following.append(pool.submit(next, items, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
