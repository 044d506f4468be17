"""A message as typed → its clues."""

import re
import unicodedata
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from knowledge.solver.model import FULL_GAME
from knowledge.solver.solver import MAX_CLUE_LENGTH
from knowledge.words import ARTICLES, GLUE_CODES, fold, spell, tokens, words

MAX_MESSAGE_LENGTH = 500
_MAX_WORDS = 24
_MAX_PIECES = 12
_MAX_SPAN = 4

# 0 for words that are not known together, or else one of the grades below.
Familiarity = Callable[[str], Awaitable[int]]
_IN_A_PHRASE, _PHRASE, _NAME = 1, 2, 3

_LABEL = r"(?:indizio|parola|clue|word)"
_HEADING_WORD = r"(?:indizi|parole|ghigliottina|clues|words)"
_HEADING = re.compile(
    rf"^[^:\n]*\b{_HEADING_WORD}\b[^:\n]{{0,30}}:"
    rf"|^\W*(?:(?:ecco|gli|la|the|[5]|cinque)\s+)*(?:indizi|clues|ghigliottina(?=.*\n))\b(?!,)"
    r"(?:\s+(?:sono|are|di\s+(?:oggi|stasera)|del\s+[\d/.-]+))*"
)
_GREETINGS = "ciao salve buongiorno buonasera hi hello".split()
# What may surround five clues. Any of it can be a clue too, so it goes only if five remain.
_OPENING = rf"(?:{'|'.join(_GREETINGS)}|bot|aiuto|aiutami|risolvi|solve|ecco|le parole(?: sono)?)"
_WRAPPING = re.compile(
    rf"\A.*\b(?:{_HEADING_WORD}|{_OPENING}|oggi|stasera|today|tonight)\b.*\n(?=\s*(?:.+\n+){{4}}.)"
    rf"|\A(?:\W*{_OPENING}\b)+"
    r"|(?:\b(?:grazie(?: mille)?|per favore|thanks|please)|€ ?[\d.]+|\b[\d.]+ ?€)\W*\Z",
    re.IGNORECASE,
)
_LETTERED = re.compile(r"(?<![\w.'])[a-e][.)](?!\w\.)")
# How a clue that follows earlier ones may start: "4. occhio", "e occhio".
_CONTINUATION = re.compile(r"\A\W*(?:[1-5][.)] *|ed? (?=\S+\Z))(?=[^\W\d][\w' ]*\Z)")
_NUMBERED_LABEL = re.compile(rf"\b{_LABEL}\s*[1-5]\s*[:.)-]")
_KEYCAP = re.compile(r"\d\ufe0f?\u20e3")
_QUOTED = re.compile(r"(?<![\w'])'([^'\n]+(?:'\w[^'\n]*)*)'(?!\w)")
_PIECE = re.compile(r"[^\W_]+(?:['-][^\W_]+)*'?|[^\w ]|_")
_APOSTROPHES = str.maketrans("’‘`´ʼ\t\xa0", "'''''\n ")
_CONJUNCTIONS = {"e", "ed", "and"}
_SAINTS = {"san", "sant'"}
_MODIFIERS = {"non", "senza", "più", "piu"}
_COURTESIES = {*_GREETINGS, "grazie", "ok", "thanks"}
_SMALL_TALK = _COURTESIES | set(
    "tutti mille va come cosa perchè chi sei stai sai funziona how what who you".split()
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
    clues = await _unwrapped(text, familiarity) or await _read(_groups(text), familiarity)
    if any(len(clue) > MAX_CLUE_LENGTH for clue in clues):
        raise CluesError(Problem.TOO_LONG)
    clues = list(dict.fromkeys(clues))
    if len(clues) < fewest or _is_small_talk(clues):
        raise CluesError(Problem.NO_CLUES)
    return clues


async def _unwrapped(text: str, familiarity: Familiarity) -> list[str] | None:
    """The five clues that are left without a greeting, a title line, thanks or the prize."""
    bare = _WRAPPING.sub("", text)
    if bare == text:
        return None
    groups = _groups(bare)
    if len(groups) < FULL_GAME == len(_groups(text)):
        return None
    clues = await _five(groups, familiarity)
    # With a name read as one clue, what seemed a greeting may be the fifth.
    joined = [c for c in await _five(_groups(text), familiarity) if " " in c and c not in clues]
    if joined and all([await familiarity(clue) == _NAME for clue in joined]):
        return None
    return clues or None


async def _five(groups: list[list[str]], familiarity: Familiarity) -> list[str]:
    with suppress(CluesError):
        if len(clues := await _read(groups, familiarity)) == FULL_GAME:
            return clues
    return []


async def _read(groups: list[list[str]], familiarity: Familiarity) -> list[str]:
    if len(groups) > FULL_GAME:
        raise CluesError(Problem.UNCLEAR)
    if len(groups) == FULL_GAME:
        return [_clue(group) for group in groups]
    return await _Grouping(groups, familiarity).clues()


def _is_small_talk(clues: list[str]) -> bool:
    typed = words(" ".join(clues))
    # By itself, "mille" or "sei" is likelier the next clue.
    chat = _SMALL_TALK if len(typed) > 1 else _COURTESIES
    return len(clues) < FULL_GAME and 2 * sum(word in chat for word in typed) > len(typed)


def _groups(text: str) -> list[list[str]]:
    """The words between separators, without heading, numbering or a closing "e"."""
    text = unicodedata.normalize("NFC", text.translate(_APOSTROPHES)).lower()
    text = re.sub("[\u00ad\u200b-\u200f\ufeff]", "", text)
    text = re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", text)
    text = _HEADING.sub("", _NUMBERED_LABEL.sub(",", _KEYCAP.sub(",", text)), count=1)
    if text.count(":") == 1 and len(text.partition(":")[2].split()) >= FULL_GAME:
        text = text.partition(":")[2]
    if "".join(mark[0] for mark in _LETTERED.findall(text)) in ("ab", "abc", "abcd", "abcde"):
        text = _LETTERED.sub(",", text)
    text = _QUOTED.sub(r",\1,", _CONTINUATION.sub("", text))
    text = re.sub(r"(?<![\w.])s\. ?(?=[aeiou]\w{2})", "sant'", text)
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
    """Each word, with the articles, prepositions or "san" before it. An "e" only parts them."""
    pieces: list[_Piece] = []
    is_open = False
    for at, word in enumerate(group):
        is_inside = at + 1 < len(group)
        if is_open:
            pieces[-1] = _Piece(number, pieces[-1].start, at + 1)
        elif word in _CONJUNCTIONS and pieces and is_inside:
            continue
        else:
            pieces.append(_Piece(number, at, at + 1))
        is_open = word in GLUE_CODES or word in _SAINTS
    return pieces


class _Grouping:
    """Makes up to five clues out of fewer than five groups."""

    def __init__(self, groups: list[list[str]], familiarity: Familiarity) -> None:
        self._groups = groups
        self._familiarity = familiarity

    async def clues(self) -> list[str]:
        if sum(map(len, self._groups)) > _MAX_WORDS:
            raise CluesError(Problem.UNCLEAR)
        pieces = await self._joined(await self._first_pieces(), self._is_set_phrase)
        if len(pieces) < FULL_GAME:
            if await self._has_small_word_as_clue(pieces):
                return [_clue([word]) for word in self._groups[0]]
            pieces = await self._joined(pieces, self._is_likely_one)
        elif len(pieces) > FULL_GAME:
            pieces = await self._best_five(pieces)
        return [self._text([piece]) for piece in pieces]

    def _text(self, run: list[_Piece]) -> str:
        return _clue(self._groups[run[0].group][run[0].start : run[-1].end])

    async def _grade(self, run: list[_Piece]) -> int:
        return await self._familiarity(self._text(run))

    async def _first_pieces(self) -> list[_Piece]:
        pieces: list[_Piece] = []
        for number, group in enumerate(self._groups):
            whole = [_Piece(number, 0, len(group))]
            # A separator hints that a group is one clue; a message of two words needs more proof.
            alone = _NAME if len(group) == 2 else _PHRASE
            needed = _IN_A_PHRASE if len(self._groups) > 1 else alone
            is_one = 1 < len(group) <= _MAX_SPAN and await self._grade(whole) >= needed
            pieces += whole if is_one else _pieces(number, group)
        return pieces

    def _is_chained(self, run: list[_Piece]) -> bool:
        """Whether a preposition leads to each piece after the first: "carta", "di credito"."""
        for piece in run[1:]:
            first, *rest = tokens(" ".join(self._groups[piece.group][piece.start : piece.end]))
            if not rest or first not in GLUE_CODES or first in (*ARTICLES, "c'"):
                return False
        return True

    async def _is_set_phrase(self, run: list[_Piece]) -> bool:
        return self._is_chained(run) and await self._grade(run) >= _PHRASE

    async def _is_likely_one(self, run: list[_Piece]) -> bool:
        return await self._grade(run) >= (_IN_A_PHRASE if self._is_chained(run) else _NAME)

    async def _joined(
        self, pieces: list[_Piece], is_one: Callable[[list[_Piece]], Awaitable[bool]]
    ) -> list[_Piece]:
        """With each run of pieces that passes the test made one, the longest first."""
        pieces = list(pieces)
        start = 0
        while start < len(pieces):
            for end in reversed(_run_ends(pieces, start)):
                if await is_one(pieces[start:end]):
                    pieces[start:end] = [_spanning(pieces[start:end])]
                    break
            start += 1
        return pieces

    async def _has_small_word_as_clue(self, pieces: list[_Piece]) -> bool:
        """Among just five words, one that is part of nothing known is a clue itself."""
        if [len(group) for group in self._groups] != [FULL_GAME]:
            return False
        bound = [[piece] for piece in pieces if " " in self._text([piece])]
        chains = [list(pair) for pair in pairwise(pieces) if self._is_chained(list(pair))]
        return bool(bound) and not any([await self._grade(run) for run in bound + chains])

    async def _grade_with_grammar(self, run: list[_Piece]) -> int:
        """A chain, "non" and its word, or a word said twice count as a phrase, known or not."""
        first, *rest = (self._text([piece]) for piece in run)
        is_bound = self._is_chained(run) or (len(rest) == 1 and first in (*_MODIFIERS, *rest))
        return max(await self._grade(run), _PHRASE if is_bound else 0)

    async def _best_five(self, pieces: list[_Piece]) -> list[_Piece]:
        """The one reading whose least familiar clue is the most familiar."""
        if len(pieces) > _MAX_PIECES:
            raise CluesError(Problem.UNCLEAR)
        known = {
            (start, end): await self._grade_with_grammar(pieces[start:end])
            for start in range(len(pieces))
            for end in _run_ends(pieces, start)
        }
        readings = sorted(
            (sorted(known[span] for span in pairwise(cuts) if span in known), cuts)
            for cuts in _cuts((0,), len(pieces), known)
        )
        if not readings or (len(readings) > 1 and readings[-1][0] == readings[-2][0]):
            raise CluesError(Problem.UNCLEAR)
        return [_spanning(pieces[start:end]) for start, end in pairwise(readings[-1][1])]


def _run_ends(pieces: list[_Piece], start: int) -> list[int]:
    """Where a clue of several pieces can end."""
    ends = range(start + 2, min(start + _MAX_SPAN, len(pieces)) + 1)
    return [end for end in ends if pieces[end - 1].group == pieces[start].group]


def _spanning(run: list[_Piece]) -> _Piece:
    return _Piece(run[0].group, run[0].start, run[-1].end)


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
