"""Cuts text at its spaces, and remembers the tokens of the pieces that it has met.

The token pattern is far slower than a split, and a few thousand pieces make up most of any text.
So a piece is known by its hash alone, and becomes a string only when it is new.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from knowledge.records import Array, ragged_range
from knowledge.words import TOKEN_PATTERN

_BLANK_LINE = re.compile(rb"\n(?:\s|\xc2\xa0)*\n")
# Before a lower-case letter, plain or accented.
_WRAPPED_WORD = re.compile(rb"-\n[ \t]*(?=[a-z]|\xc3[\xa0-\xbf])")
_SPACE = ord(" ")
_ODD = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 20
_MAX_TOKENS_HELD = 1 << 23
# Where a piece's tokens start among those held, and how many they are.
_SLOT = np.dtype([("hash", "u8"), ("start", "i4"), ("length", "i4")])


@dataclass(frozen=True)
class Pieces:
    """Piece n lies between `spaces` n and n + 1 of the UTF-8 `text`."""

    text: Array
    spaces: Array
    hashes: Array

    def strings(self, positions: Array) -> pl.Series:
        starts = self.spaces.take(positions)
        spaced = self.text.take(ragged_range(starts, self.spaces.take(positions + 1) - starts))
        joined = pl.Series([spaced[1:].clip(min=_SPACE).tobytes()]).cast(pl.String)
        return joined.str.split(" ").explode(empty_as_null=False)


def split(block: str) -> Pieces:
    """Blank lines end a sentence, and other line ends are spaces."""
    unwrapped = _WRAPPED_WORD.sub(b"", _BLANK_LINE.sub(b" . ", block.encode(errors="replace")))
    padded = b" %b        " % unwrapped
    text = np.frombuffer(padded, np.uint8)
    spaces = np.flatnonzero(text[:-7] <= _SPACE)
    return Pieces(text, spaces, _hashes(padded, spaces))


def _hashes(text: bytes, spaces: Array) -> Array:
    """Most pieces fit in eight bytes, and nearly all in their first and last eight."""
    eight_after = np.ndarray(len(text) - 8, "<u8", text, offset=1, strides=(1,))
    lengths = np.diff(spaces)
    lengths -= 1
    hashes: Array = eight_after[spaces[:-1]]
    hashes <<= ((8 - lengths.clip(max=8)) << 3).view(np.uint64)
    hashes *= _ODD
    long = np.flatnonzero(lengths > 8)
    lengths, ends = lengths.take(long), spaces.take(long + 1)
    head = _stirred(hashes.take(long) + lengths.view(np.uint64))
    hashes[long] = _stirred(head ^ eight_after[ends - 9])
    longest = np.flatnonzero(lengths > 16)
    bounds = zip(lengths[longest].tolist(), ends[longest].tolist(), strict=True)
    hashes.view(np.int64)[long[longest]] = [hash(text[end - size : end]) for size, end in bounds]
    return hashes


def _stirred(numbers: Array) -> Array:
    """Every bit comes to depend on every other."""
    for _ in range(2):
        numbers ^= numbers >> np.uint64(32)
        numbers *= _ODD
    return numbers


class PieceCache:
    """A direct-mapped cache by 64-bit hash: a piece that has lost its slot is just cut again."""

    def __init__(self, ids_of: Callable[[pl.Series], Array]) -> None:
        self._ids_of = ids_of
        self._slots = np.zeros(1 << _SLOT_BITS, _SLOT)
        self._tokens = np.zeros(0, np.uint32)

    def look_up(self, pieces: Pieces) -> Callable[[], Array]:
        """Numbers any new words, and returns the rest of the work, which any thread can do."""
        if len(self._tokens) > _MAX_TOKENS_HELD:
            self._slots.fill(0)
            self._tokens = self._tokens[:0]
        slots = (pieces.hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        found = self._slots.take(slots)
        missed = np.flatnonzero(found["hash"] != pieces.hashes)
        if len(missed):
            # In the text's order, so that words are numbered alike whatever their hashes.
            hashes = pl.Series(pieces.hashes.take(missed))
            firsts = missed.take(hashes.arg_unique().to_numpy())
            fresh = self._cut(pieces, firsts)
            self._slots.put(slots.take(firsts), fresh)
            which = hashes.replace_strict(fresh["hash"], np.arange(len(fresh)))
            found.put(missed, fresh.take(which.to_numpy()))
        tokens = self._tokens
        return lambda: tokens.take(ragged_range(found["start"], found["length"]))

    def _cut(self, pieces: Pieces, positions: Array) -> Array:
        # Soft hyphens and zero-width marks hide inside words. A dash that joins none is a stop.
        texts = pieces.strings(positions).str.replace_all("[\u00ad\u200b-\u200d\ufeff]", "")
        tokens = (
            texts.str.replace_all(r"\B-|-\B", ".").str.to_lowercase().str.extract_all(TOKEN_PATTERN)
        )
        slots = np.empty(len(positions), _SLOT)
        slots["hash"], slots["length"] = pieces.hashes[positions], tokens.list.len().to_numpy()
        slots["start"] = len(self._tokens) + np.cumsum(slots["length"]) - slots["length"]
        ids = self._ids_of(tokens.explode(empty_as_null=False))
        self._tokens = np.concatenate([self._tokens, ids])
        return slots
