"""The rules of a round, as plain functions with the clock passed in."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import Enum, StrEnum, auto
from functools import cached_property
from zoneinfo import ZoneInfo

from rapidfuzz.distance import OSA

from bot.messages import Language
from knowledge.puzzles import Level, Puzzle
from knowledge.words import content_words, plain, stem, unaccent

ROME = ZoneInfo("Europe/Rome")
PRIZES = {Level.EASY: 80_000, Level.MEDIUM: 160_000, Level.HARD: 240_000}
MAX_GUESSES = 10
MAX_NEAR_REPLIES = 5
MAX_MATCH_ROUNDS = 10
NO_REPEAT_ROUNDS = 500
NO_REPEAT_DAYS = 365
_MAX_HINTS = 3
# Telegram's clock and ours may differ a little.
_CLOCK_SLACK = 3
_HEDGE = re.compile(
    r"^\W*(?:forse|magari|secondo me|per me|(?:io )?(?:dico|direi)|sarà|maybe|is it)\b(?=\W+\w)",
    re.IGNORECASE,
)


class Mode(StrEnum):
    CLASSIC = "classic"
    PAIRS = "pairs"
    DAILY = "daily"
    CUSTOM = "custom"


class Phase(StrEnum):
    """A round is stored as NEW before its puzzle is sent, and as OVER before its result is."""

    NEW = "new"
    PICKING = "picking"
    OPEN = "open"
    OVER = "over"
    DONE = "done"


class Verdict(Enum):
    RIGHT = auto()
    NEAR = auto()
    WRONG = auto()


@dataclass(frozen=True)
class Player:
    id: int
    name: str


@dataclass(frozen=True)
class Match:
    """`number` counts from 1. `first_round` is 0 in the first round itself."""

    rounds: int
    number: int = 1
    first_round: int = 0


@dataclass(frozen=True)
class Round:
    """`thread` is the forum topic, or 0. `trigger` names the update that started the round.

    `setter` is the name on a member's own puzzle, kept only until it is posted.
    """

    chat: int
    thread: int
    trigger: str
    language: Language
    mode: Mode
    level: Level
    puzzle: Puzzle
    starter: int | None
    match: Match | None = None
    day: str | None = None
    setter: str | None = None
    bot_guess: str | None = None
    id: int = 0
    phase: Phase = Phase.NEW
    message: int = 0
    opened: float = 0
    deadline: float = 0
    picks: tuple[bool, ...] = ()
    hints: int = 0
    near_replies: int = 0
    winner: int | None = None
    stopped: bool = False

    @property
    def prize(self) -> int:
        return PRIZES[self.level] >> self.hints + self.picks.count(False)

    @property
    def has_hints_left(self) -> bool:
        """Each hint shows another letter, and one letter always stays hidden."""
        return self.hints < min(_MAX_HINTS, len(self.puzzle.solution) - 1)

    @property
    def is_live(self) -> bool:
        return self.phase in (Phase.PICKING, Phase.OPEN)

    @property
    def is_upcoming(self) -> bool:
        """Nothing of it has been shown yet, as in the pause between a match's rounds."""
        return self.phase is Phase.NEW and not self.opened

    @property
    def match_id(self) -> int:
        return (self.match.first_round or self.id) if self.match else 0

    @cached_property
    def clue_stems(self) -> frozenset[str]:
        """With the decoys while they are on show, or a refusal would tell which is which."""
        is_picking = self.mode is Mode.PAIRS and self.phase is not Phase.OPEN
        return _stems([*self.puzzle.clues, *(self.puzzle.decoys if is_picking else ())])


def _stems(clues: list[str] | tuple[str, ...]) -> frozenset[str]:
    return frozenset(stem(unaccent(word)) for clue in clues for word in content_words(clue))


def started(round_: Round, message: int, now: float, seconds: int) -> Round:
    """The round once its clues, or its pairs, are on show."""
    to_pick = round_.mode is Mode.PAIRS and len(round_.picks) < len(round_.puzzle.links)
    phase = Phase.PICKING if to_pick else Phase.OPEN
    return replace(round_, phase=phase, message=message, opened=now, deadline=now + seconds)


def is_in_time(round_: Round, sent: float) -> bool:
    """Judged by when the message was sent, however late it arrives."""
    return round_.phase is Phase.OPEN and round_.opened - _CLOCK_SLACK <= sent <= round_.deadline


def guessed_word(text: str) -> str | None:
    """The one word that a message offers, without a "forse", an article or punctuation."""
    offered = content_words(_HEDGE.sub("", text))
    return unaccent(offered[0]) if len(set(offered)) == 1 else None


def judge(puzzle: Puzzle, guess: str | None) -> Verdict:
    solution = plain(puzzle.solution)
    if guess is None:
        return Verdict.WRONG
    if guess == solution:
        return Verdict.RIGHT
    is_a_form = stem(guess) == stem(solution) or guess in map(plain, puzzle.forms)
    is_a_slip = OSA.distance(guess, solution, score_cutoff=1) == 1
    return Verdict.NEAR if is_a_form or is_a_slip else Verdict.WRONG


def pair(round_: Round) -> tuple[tuple[str, str], int]:
    """The two words now on offer, in alphabetical order, and which is the true clue."""
    at = len(round_.picks)
    clue = round_.puzzle.clues[at]
    first, second = sorted((clue, round_.puzzle.decoys[at]))
    return (first, second), int(clue == second)


def masked(solution: str, hints: int) -> str:
    """Each hint shows more: the first letter, then the last, then about half."""
    last = len(solution) - 1
    shown = [{0}, {0, last}, {last, *range(0, max(3, last - 1), 2)}][hints - 1]
    return " ".join(letter.upper() if at in shown else "_" for at, letter in enumerate(solution))


def spoils(rounds: list[Round], clues: tuple[str, ...], offered: set[str]) -> bool:
    """Whether answering these clues with the offered words would help someone in a round."""
    asked = _stems(clues)
    for round_ in rounds:
        shared = len(asked & round_.clue_stems)
        if shared >= 3 or (shared == 2 and len(asked) == 2):
            return True
        if shared == 2 and stem(plain(round_.puzzle.solution)) in _stems(list(offered)):
            return True
    return False


def rome(now: float) -> datetime:
    return datetime.fromtimestamp(now, ROME)


def day_of(now: float) -> str:
    return rome(now).date().isoformat()


def day_before(day: str) -> str:
    return (date.fromisoformat(day) - timedelta(days=1)).isoformat()


def week_of(now: float) -> str:
    return rome(now).strftime("%G-W%V")


def minute_of_day(now: float) -> int:
    return rome(now).hour * 60 + rome(now).minute
