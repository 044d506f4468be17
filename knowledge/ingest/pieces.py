"""Cuts text at its spaces, and remembers the tokens of the pieces that it has met.

The token pattern is far slower than a split, and a few thousand pieces make up most of any text.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from knowledge.records import Array, ragged_range
from knowledge.words import TOKEN_PATTERN

_SLOT_BITS = 20
_MAX_TOKENS_HELD = 1 << 23
# Where a piece's tokens start among those held, and how many they are.
_SLOT = np.dtype([("hash", "u8"), ("start", "i4"), ("length", "i4")])


@dataclass(frozen=True)
class Pieces:
    texts: pl.Series
    hashes: Array
    slots: Array


def split(block: str) -> Pieces:
    """Blank lines end a sentence, and other line ends are spaces. Runs without the GIL."""
    text = pl.Series([block], dtype=pl.String).str.replace_all(r"\n\s*\n", " . ")
    if text.str.contains("-\n", literal=True).any():
        text = text.str.replace_all(r"-\n[ \t]*(\p{Ll})", "$1")
    texts = (
        text.str.replace_all("\n", " ", literal=True).str.split(" ").explode(empty_as_null=False)
    )
    hashes = texts.hash().to_numpy() | np.uint64(1)
    return Pieces(texts, hashes, (hashes >> np.uint64(64 - _SLOT_BITS)).astype(np.intp))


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
        found = self._slots.take(pieces.slots)
        missed = np.flatnonzero(found["hash"] != pieces.hashes)
        if len(missed):
            _, first, which = np.unique(
                pieces.hashes[missed], return_index=True, return_inverse=True
            )
            fresh = self._cut(pieces, missed[first])
            self._slots[pieces.slots[missed[first]]] = fresh
            found[missed] = fresh.take(which)
        tokens = self._tokens
        return lambda: tokens.take(ragged_range(found["start"], found["length"]))

    def _cut(self, pieces: Pieces, positions: Array) -> Array:
        # Soft hyphens and zero-width marks hide inside words. A dash that joins none is a stop.
        texts = pieces.texts.gather(positions).str.replace_all("[\u00ad\u200b-\u200d\ufeff]", "")
        tokens = (
            texts.str.replace_all(r"\B-|-\B", ".").str.to_lowercase().str.extract_all(TOKEN_PATTERN)
        )
        slots = np.empty(len(positions), _SLOT)
        slots["hash"], slots["length"] = pieces.hashes[positions], tokens.list.len().to_numpy()
        slots["start"] = len(self._tokens) + np.cumsum(slots["length"]) - slots["length"]
        ids = self._ids_of(tokens.explode(empty_as_null=False))
        self._tokens = np.concatenate([self._tokens, ids])
        return slots
