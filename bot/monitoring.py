"""Logs and running figures. Neither holds the token or anything that users wrote."""

import logging
import time
import traceback
from collections import Counter, deque
from pathlib import Path

from telegram.error import Forbidden

log = logging.getLogger("ghigliottina")
_TIMES_KEPT = 1000


def start_logging() -> None:
    """Only our own lines: the libraries' quote URLs with the token, and whole updates."""
    logging.getLogger().addHandler(logging.NullHandler())
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%F %T"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)


class Stats:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._answer_times: deque[float] = deque(maxlen=_TIMES_KEPT)
        self.solved = 0
        self.errors: Counter[str] = Counter()

    @property
    def uptime(self) -> float:
        return time.monotonic() - self._started

    def count_answer(self, seconds: float) -> None:
        self.solved += 1
        self._answer_times.append(seconds)

    def answer_ms(self, quantile: float) -> float:
        times = sorted(self._answer_times)
        return 1000 * times[int(quantile * (len(times) - 1))] if times else 0

    def count_error(self, error: BaseException) -> None:
        """Logs its type and place, since its text may quote a chat."""
        if isinstance(error, Forbidden):
            log.info("A chat has blocked or removed the bot")
            return
        self.errors[type(error).__name__] += 1
        frames = traceback.extract_tb(error.__traceback__)
        places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
        log.error("%s at %s", type(error).__name__, places)
