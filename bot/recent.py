"""The last few thousand answers, in memory only, for edits, added clues, buttons and flags."""

import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Literal

from bot.messages import Language
from knowledge.solver.model import FULL_GAME

_KEYS_KEPT = 15_000
_FOLLOW_UP_SECONDS = 600

# An answer is found by the message that asked, the one that answered, or the user who asked.
Way = Literal["question", "answer", "user"]


@dataclass(frozen=True, slots=True)
class Answered:
    """`earlier` counts the clues that came before the message that asked."""

    clues: tuple[str, ...]
    words: tuple[str, ...]
    message: int
    language: Language
    earlier: int = 0
    at: float = field(default_factory=time.monotonic)

    @property
    def awaits_clues(self) -> bool:
        return 0 < len(self.clues) < FULL_GAME and time.monotonic() - self.at < _FOLLOW_UP_SECONDS


class RecentAnswers:
    def __init__(self) -> None:
        self._answers: OrderedDict[tuple[int, Way, int], Answered] = OrderedDict()

    def add(self, chat: int, question: int, user: int | None, answered: Answered) -> None:
        ways: dict[Way, int] = {"question": question, "answer": answered.message}
        if user:
            ways["user"] = user
        for way, number in ways.items():
            self._answers[chat, way, number] = answered
            self._answers.move_to_end((chat, way, number))
        while len(self._answers) > _KEYS_KEPT:
            self._answers.popitem(last=False)

    def find(self, chat: int, way: Way, number: int) -> Answered | None:
        return self._answers.get((chat, way, number))

    def forget(self, user: int) -> None:
        for chat, way, number in list(self._answers):
            if chat == user or (way == "user" and number == user):
                del self._answers[chat, way, number]
