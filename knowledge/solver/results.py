"""What the solver returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Method(StrEnum):
    RANKED = "ranked"
    PAPER = "paper"


@dataclass(frozen=True, slots=True)
class Link:
    """The phrase that joins a clue to a word, or None if there is none."""

    clue: str
    phrase: str | None


@dataclass(frozen=True, slots=True)
class Candidate:
    """`confidence` is the chance that it is the answer; `match` and `frequency` are the paper's."""

    word: str
    confidence: float
    match: int | None
    frequency: int | None
    links: tuple[Link, ...]


@dataclass(frozen=True, slots=True)
class Solution:
    """The clues as read, and the candidates from the best down. `corrections` maps typos."""

    clues: tuple[str, ...]
    unknown: tuple[str, ...]
    corrections: dict[str, str]
    candidates: tuple[Candidate, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "clues": self.clues,
            "unknown": self.unknown,
            "corrections": self.corrections,
            "candidates": [
                {
                    "word": candidate.word,
                    "confidence": round(candidate.confidence, 4),
                    "match": candidate.match,
                    "frequency": candidate.frequency,
                    "links": links_as_json(candidate.links),
                }
                for candidate in self.candidates
            ],
        }


def links_as_json(links: tuple[Link, ...]) -> list[dict[str, str | None]]:
    return [{"clue": link.clue, "phrase": link.phrase} for link in links]
