"""The packed arrays that the database stores. Changing one changes the format version."""

from collections.abc import Iterable
from enum import IntFlag, StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_NO_ID = 0xFFFFFFFF


class Kind(StrEnum):
    """What a source holds, which decides how its words are linked and how far they are trusted."""

    TEXT = "text"
    TITLES = "titles"
    PHRASES = "phrases"
    TAUGHT = "taught"
    LEXICON = "lexicon"


class Trait(IntFlag):
    """How two words stand in a phrase."""

    WORD_IS_HEAD = 1
    OTHER_IS_HEAD = 2
    NEIGHBOURS = 4
    COMPOUND = 8
    CREDIT = 16
    TITLE = 32
    WORD_FIRST = 64


# A pair from running text. `gap` is what most often stood between the two words:
# nothing, a glue word's code or LONG_GAP, plus REVERSED when `other` came first.
TEXT_PAIR = np.dtype([("word", "<u4"), ("other", "<u4"), ("count", "<u4"), ("gap", "u1")])
LONG_GAP = 127
REVERSED = 128

# One occurrence of a pair in a phrase, so that hiding the phrase removes exactly its pairs.
PHRASE_PAIR = np.dtype(
    [
        ("word", "<u4"),
        ("other", "<u4"),
        ("phrase", "<u4"),
        ("line", "u1"),
        ("column", "u1"),
        ("length", "u1"),
        ("traits", "u1"),
    ]
)
# Examples below this are the gaps of text pairs; from here on they are phrase ids.
FIRST_PHRASE = 256

# A clue's occurrences with one possible answer, summed over the sources.
OCCURRENCE = np.dtype([("answer", "<u4"), ("count", "<u4")])

# What all the sources say about one clue and one possible answer. Each byte is 0 where there is
# no such evidence and grows with its weight: the first line of an entry is 255, the second 127.
EVIDENCE = (
    "strength", "answer_line", "answer_column", "clue_line", "clue_column", "direct",
    "incidental", "brevity", "traits", "listed", "titled", "title_pmi", "seen", "text_pmi",
)  # fmt: skip
LINK = np.dtype([("answer", "<u4"), ("example", "<u4"), ("evidence", "u1", (len(EVIDENCE),))])
PMI_STEPS = 12
COUNT_STEPS = 16

# `family` joins a word's inflections, `verb` the forms of a verb (0 if none). `group` numbers
# the families that can be answers (0 if not), and `vector` is the family's row of vectors.
WORD = np.dtype(
    [
        ("family", "<u4"),
        ("verb", "<u4"),
        ("group", "<u4"),
        ("vector", "<u4"),
        ("role", "u1"),
        ("feminine", "u1"),
        ("paired", "u1"),
    ]
)

# What the ranking knows about a word by itself, as one row of small numbers.
PROFILE = (
    "headword", "family_headword", "lexicon_count", "family_lexicon_count", "corpus_count",
    "family_corpus_count", "entry_size", "frequency", "infinitive", "verb_form", "name",
    "feminine", "plural", "adjective",
)  # fmt: skip


def pair_type(kind: Kind) -> np.dtype[Any]:
    return TEXT_PAIR if kind is Kind.TEXT else PHRASE_PAIR


def pair_keys(pairs: Array) -> Array:
    """One sortable number per pair."""
    keys: Array = pairs["word"].astype(np.uint64) << np.uint64(32) | pairs["other"]
    return keys


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values begins in a sorted array."""
    changes = np.empty(len(ordered), bool)
    changes[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:])
    return changes.nonzero()[0]


def is_among(ids: Array, wanted: Iterable[int]) -> Array:
    """Like `np.isin`, which takes many times longer on short arrays."""
    ordered = np.array([*sorted(wanted), _NO_ID], np.uint32)
    found: Array = ordered.take(ordered.searchsorted(ids)) == ids
    return found


def ragged_range(starts: Array, lengths: Array) -> Array:
    """range(start, start + length) for each start and length, end to end."""
    ends = np.cumsum(lengths, dtype=lengths.dtype)
    ranges: Array = np.repeat(starts - (ends - lengths), lengths)
    ranges += np.arange(len(ranges), dtype=ranges.dtype)
    return ranges


def stable_order(values: Array) -> Array:
    """A stable argsort of ids: sorting them with their positions packed in is much faster."""
    packed = values.astype(np.int64) << 32 | np.arange(len(values))
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed
