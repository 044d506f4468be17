"""Finds the board among a picture's lines: capitals of one size, evenly spaced in a column.

Points are complex numbers, so dividing by a direction turns a tilted picture upright.
"""

import re
from dataclasses import dataclass
from itertools import permutations
from typing import Self

from knowledge.solver.model import FULL_GAME
from knowledge.words import plain, spell, words

_AMOUNT = re.compile(r"\W*(?:\d{1,3}(?:[.,' ]\s?[\dO]{3})+|\d{5,})\W*(?:EURO)?|.*€.*")
_SHOW_NAMES = re.compile(r"(?:l ?)?eredita|(?:la ?)?ghigliottina|rai ?(?:1|uno|play|hd| )*")
_MAX_CLUE_LENGTH = 30


@dataclass(frozen=True)
class Line:
    """`left` and `right` are the middles of its ends."""

    text: str
    left: complex
    right: complex
    height: float

    @classmethod
    def of(cls, text: str, corners: list[complex]) -> Self:
        top_left, top_right, bottom_right, bottom_left = corners
        left, right = (top_left + bottom_left) / 2, (top_right + bottom_right) / 2
        return cls(text.strip(), left, right, max(abs(bottom_left - top_left), 1))

    @property
    def centre(self) -> complex:
        return (self.left + self.right) / 2

    @property
    def is_amount(self) -> bool:
        return bool(_AMOUNT.fullmatch(self.text))

    @property
    def could_be_on_the_board(self) -> bool:
        letters = [letter for letter in self.text if letter.isalpha()]
        return (
            bool(re.search("[A-Z0-9]", self.text))
            and len(self.text) <= _MAX_CLUE_LENGTH
            and 3 * sum(map(str.isupper, letters)) >= 2 * len(letters)
            and not _SHOW_NAMES.fullmatch(plain(self.text))
        )


def find_clues(lines: list[Line]) -> list[str]:
    """The clues from top to bottom, or none if nothing looks like a board."""
    lines = _joined([line for line in lines if line.could_be_on_the_board])
    columns = [_column(top, below, lines) for top, below in permutations(lines, 2)]
    _, best = max(filter(None, columns), key=lambda column: column[0], default=(0, []))
    return [_clue(line.text) for line in best]


def _clue(text: str) -> str:
    if sum(map(str.isalpha, text)) > sum(map(str.isdigit, text)):
        text = re.sub(r"(?<=[A-Z])0|0(?=[A-Z])", "O", text)
    return " ".join(map(spell, words(re.sub(r"(?<=\d)\.(?=\d)", "", text)))).replace("' ", "'")


def _joined(lines: list[Line]) -> list[Line]:
    """Put back together the words of one clue that were found apart."""
    joined: list[Line] = []
    for line in sorted(lines, key=lambda line: line.left.real):
        for at, before in enumerate(joined):
            gap = (line.left - before.right) / _direction([before, line]) / before.height
            if abs(gap.imag) < 0.3 and abs(gap.real) < 0.7 and _are_alike(before, line):
                joined[at] = Line(
                    f"{before.text} {line.text}", before.left, line.right, before.height
                )
                break
        else:
            joined.append(line)
    return joined


def _direction(lines: list[Line]) -> complex:
    along = sum(line.right - line.left for line in lines)
    return along / abs(along) if along else 1


def _are_alike(one: Line, other: Line) -> bool:
    return 0.6 < one.height / other.height < 1 / 0.6


def _column(top: Line, second: Line, lines: list[Line]) -> tuple[float, list[Line]] | None:
    """The clues of the column that two lines begin, and how much it looks like the board."""
    direction = _direction([top, second])

    def offset(upper: Line, lower: Line) -> complex:
        """Sideways and down. Clues are centred, or on some boards aligned to the left."""
        both = [(lower.centre - upper.centre) / direction, (lower.left - upper.left) / direction]
        return min(both, key=lambda step: abs(step.real))

    def is_below(upper: Line, lower: Line, least: float, most: float) -> bool:
        step = offset(upper, lower)
        return least < step.imag < most and abs(step.real) < 0.6 * top.height + 0.2 * step.imag

    if top.is_amount and second.is_amount:
        return None
    if second.is_amount and is_below(top, second, 0, 16 * top.height) and len(lines) == 2:
        return 1, [top]
    if not _are_alike(top, second) or not is_below(top, second, 0.8 * top.height, 5 * top.height):
        return None
    pitch = offset(top, second).imag
    column, unevenness = [top, second], abs(offset(top, second).real) / pitch
    for _ in range(FULL_GAME - 2):
        # Glare may hide a row, so the next line can be two rows down.
        fits = [
            (rows, abs(offset(column[-1], line) - 1j * rows * pitch) / pitch, line)
            for rows in (1, 2)
            for line in lines
            if _are_alike(column[-1], line)
            and is_below(column[-1], line, (rows - 0.25) * pitch, (rows + 0.25) * pitch)
        ]
        if not fits:
            break
        rows, error, line = min(fits, key=lambda fit: fit[:2])
        column.append(line)
        unevenness += error + 0.6 * (rows - 1)
    while column and column[-1].is_amount:
        column.pop()
    prizes = [
        line
        for line in lines
        if column and line.is_amount and is_below(column[-1], line, 0, 6 * pitch)
    ]
    if len(column) < 2 or (len(column) == 2 and not prizes and pitch < 1.3 * top.height):
        return None
    ends_at_prize = any(offset(column[-1], prize).imag < 1.9 * pitch for prize in prizes)
    return len(column) + 0.5 * bool(prizes) + 0.4 * ends_at_prize - 0.5 * unevenness, column
