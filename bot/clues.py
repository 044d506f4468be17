"""A message as typed → its clues."""

import re
import unicodedata
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from knowledge.solver.model import FULL_GAME
from knowledge.solver.solver import MAX_CLUE_LENGTH
from knowledge.words import ARTICLES, GLUE_CODES, fold, spell, tokens, words

MAX_MESSAGE_LENGTH = 500
_MAX_PIECES = 12
_MAX_SPAN = 4
_PHRASE = 2

# 0 for words that are not known together, up to 3 for a name.
Familiarity = Callable[[str], Awaitable[int]]

_LABEL = r"(?:indizio|parola|clue|word)"
_HEADING_WORD = r"(?:indizi|parole|ghigliottina|clues|words)"
_HEADING = re.compile(
    rf"^[^:\n]*\b{_HEADING_WORD}\b[^:\n]{{0,30}}:"
    rf"|^\W*(?:(?:ecco|gli|la|the|[5]|cinque)\s+)*(?:indizi|clues|ghigliottina(?=.*\n))\b"
    r"(?:\s+(?:sono|are|di\s+(?:oggi|stasera)|del\s+[\d/.-]+))*"
)
_NUMBERED_LABEL = re.compile(rf"\b{_LABEL}\s*[1-5]\s*[:.)-]")
_KEYCAP = re.compile(r"\d\ufe0f?\u20e3")
_QUOTED = re.compile(r"(?<![\w'])'([^'\n]+(?:'\w[^'\n]*)*)'(?!\w)")
_PIECE = re.compile(r"[^\W_]+(?:['-][^\W_]+)*'?|[^\w ]|_")
_APOSTROPHES = str.maketrans("’‘`´ʼ\t\xa0", "'''''\n ")
_CONJUNCTIONS = {"e", "ed", "and"}
_SAINTS = {"san", "sant'"}
_SMALL_TALK = set(
    "ciao salve tutti mille va buongiorno buonasera grazie come cosa perchè chi sei stai funziona "
    "hi hello thanks how what who you".split()
)


class Problem(Enum):
    NO_CLUES = auto()
    TOO_LONG = auto()
    UNCLEAR = auto()


class CluesError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.name)
        self.problem = problem


@dataclass(frozen=True)
class _Piece:
    """Words that are surely one clue or in one, from `start` to `end` of a group's words."""

    group: int
    start: int
    end: int


async def parse_clues(text: str, familiarity: Familiarity, *, fewest: int = 2) -> list[str]:
    """The clues in a message. Where only spaces part them, known expressions stay together."""
    if len(text) > MAX_MESSAGE_LENGTH:
        raise CluesError(Problem.TOO_LONG)
    groups = _groups(text)
    if len(groups) == FULL_GAME:
        clues = [_clue(group) for group in groups]
    elif len(groups) > FULL_GAME:
        raise CluesError(Problem.UNCLEAR)
    else:
        clues = await _regroup(groups, familiarity)
    if any(len(clue) > MAX_CLUE_LENGTH for clue in clues):
        raise CluesError(Problem.TOO_LONG)
    clues = list(dict.fromkeys(clues))
    if len(clues) < fewest or _is_small_talk(clues):
        raise CluesError(Problem.NO_CLUES)
    return clues


def _is_small_talk(clues: list[str]) -> bool:
    typed = words(" ".join(clues))
    return len(clues) < FULL_GAME and 2 * sum(word in _SMALL_TALK for word in typed) > len(typed)


def _groups(text: str) -> list[list[str]]:
    """The words between separators, without heading, numbering or a closing "e"."""
    text = unicodedata.normalize("NFC", text.translate(_APOSTROPHES)).lower()
    text = re.sub("[\u00ad\u200b-\u200f\ufeff]", "", text)
    text = re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", text)
    text = _HEADING.sub("", _NUMBERED_LABEL.sub(",", _KEYCAP.sub(",", text)), count=1)
    if text.count(":") == 1 and len(text.partition(":")[2].split()) >= FULL_GAME:
        text = text.partition(":")[2]
    text = _QUOTED.sub(r",\1,", text)
    text = re.sub(r"(?<![\w.])s\. ?(?=\w{3})", "san ", text)
    for separator in "\n;,":
        parts = [part for part in text.split(separator) if re.search(r"[^\W_]", part)]
        if len(parts) == FULL_GAME:
            # One separator makes five clues by itself, so other marks lie inside them.
            text = ",".join(re.sub(r"[^\w'-]|_| -|- ", " ", part) for part in parts)
            break
    if len(re.findall(r"\w-\w", text)) > 2 or not re.search(r"[^\w'-]", text.strip()):
        text = text.replace("-", " " if text.count("-") == 1 else ",")
    groups: list[list[str]] = [[]]
    for piece in _without_numbering(_PIECE.findall(text)):
        if piece[0].isalnum():
            groups[-1].append(piece)
        elif groups[-1]:
            groups.append([])
    groups = [group for group in groups if group]
    if len(groups) > 1 and len(groups[-1]) > 1 and groups[-1][0] in _CONJUNCTIONS:
        del groups[-1][0]
    if len(groups) > 2 and len(groups) != FULL_GAME and set(groups[-2]) <= _CONJUNCTIONS:
        del groups[-2]
    return groups


def _without_numbering(pieces: list[str]) -> list[str]:
    """Drop 1, 2, 3… when they open the list and each has a word before the next."""
    marks: list[int] = []
    has_word = True
    for at, piece in enumerate(pieces):
        if (
            has_word
            and piece.rstrip("º") == str(len(marks) + 1)
            and pieces[at + 1 : at + 2] != [","]
        ):
            marks.append(at)
            has_word = False
        elif piece[0].isalnum():
            if not marks:
                break
            has_word = True
    if len(marks) < 2 or not has_word:
        return pieces
    return ["," if at in marks else piece for at, piece in enumerate(pieces)]


def _clue(typed: list[str]) -> str:
    """The words as one clue, with typed accents put right and no article before a lone word."""
    text = " ".join(typed).replace("' ", "'") if _ends_in_elision(typed) else " ".join(typed)
    folded = words(text)
    if len(folded) == 2 and folded[0] in ARTICLES:
        return spell(folded[1])
    return re.sub(r"\w+[aeiou]'(?!\w)", lambda word: _accented(word[0]), text)


def _ends_in_elision(typed: list[str]) -> bool:
    return any(word.endswith("'") and word[-2] not in "aeiou" for word in typed[:-1])


def _accented(word: str) -> str:
    folded = fold(word)
    return word if folded.isascii() else spell(folded)


def _pieces(number: int, group: list[str]) -> list[_Piece]:
    """Bind what grammar binds: an article or "san" to the next word, a preposition to both."""
    pieces: list[_Piece] = []
    is_open = False
    for at, word in enumerate(group):
        is_inside = at + 1 < len(group)
        if word in _CONJUNCTIONS and pieces and is_inside and not is_open:
            continue
        first = tokens(word)[0]
        is_glue = word in GLUE_CODES and is_inside
        is_preposition = first in GLUE_CODES and first not in ARTICLES and first != "c'"
        if pieces and (is_open or (is_preposition and (is_glue or "'" in word[:-1]))):
            pieces[-1] = _Piece(number, pieces[-1].start, at + 1)
        else:
            pieces.append(_Piece(number, at, at + 1))
        is_open = is_glue or word in _SAINTS
    return pieces


async def _regroup(groups: list[list[str]], familiarity: Familiarity) -> list[str]:
    """Make up to five clues out of fewer than five groups."""

    def text(first: _Piece, last: _Piece) -> str:
        return _clue(groups[first.group][first.start : last.end])

    if sum(map(len, groups)) > _MAX_PIECES * 2:
        raise CluesError(Problem.UNCLEAR)
    pieces: list[_Piece] = []
    for number, group in enumerate(groups):
        whole = _Piece(number, 0, len(group))
        # A separator hints that a group is one clue; a message of two words needs more proof.
        needed = 1 if len(groups) > 1 else _PHRASE + (len(group) == 2)
        is_one = 1 < len(group) <= _MAX_SPAN and await familiarity(text(whole, whole)) >= needed
        pieces += [whole] if is_one else _pieces(number, group)

    if len(pieces) < FULL_GAME and len(groups) == 1 and len(groups[0]) == FULL_GAME:
        # A small word that binds nothing known is itself one of five clues.
        bound = [text(piece, piece) for piece in pieces if " " in text(piece, piece)]
        if bound and not any([await familiarity(clue) for clue in bound]):
            return [_clue([word]) for word in groups[0]]
    if len(pieces) <= FULL_GAME:
        return [text(piece, piece) for piece in pieces]
    if len(pieces) > _MAX_PIECES:
        raise CluesError(Problem.UNCLEAR)

    known = {
        (start, end): await familiarity(text(pieces[start], pieces[end - 1]))
        for start in range(len(pieces))
        for end in range(start + 2, min(start + _MAX_SPAN, len(pieces)) + 1)
        if pieces[start].group == pieces[end - 1].group
    }
    readings = sorted(
        (sorted(known[span] for span in pairwise(cuts) if span in known), cuts)
        for cuts in _cuts((0,), len(pieces), known)
    )
    if not readings or (len(readings) > 1 and readings[-1][0] == readings[-2][0]):
        raise CluesError(Problem.UNCLEAR)
    return [text(pieces[start], pieces[end - 1]) for start, end in pairwise(readings[-1][1])]


def _cuts(
    so_far: tuple[int, ...], size: int, known: dict[tuple[int, int], int]
) -> Iterator[tuple[int, ...]]:
    """Every way to cut the pieces into five clues, each a single piece or a known expression."""
    start = so_far[-1]
    if len(so_far) > FULL_GAME:
        if start == size:
            yield so_far
        return
    for end in range(start + 1, size + 1):
        if end == start + 1 or known.get((start, end)):
            yield from _cuts((*so_far, end), size, known)
