"""Which phrase best shows a link, how a pair from running text is quoted, and what is hidden."""

from dataclasses import dataclass

import numpy as np

from knowledge.records import LONG_GAP, REVERSED, Array, Kind, Trait, pair_keys
from knowledge.words import GLUE, spell

EXAMPLE_MASK = 0xFFFFFFFF
_TRUST = {Kind.TAUGHT: 4000, Kind.LEXICON: 3000, Kind.PHRASES: 3000, Kind.TITLES: 2000}


@dataclass(frozen=True)
class Hidden:
    """The ids of hidden phrases, and the keys of the text pairs that would quote one."""

    phrases: Array
    text_pairs: Array

    def removed_from(self, kind: Kind, pairs: Array) -> Array:
        if kind is Kind.TEXT and len(self.text_pairs):
            return pairs.compress(~np.isin(pair_keys(pairs), self.text_pairs))
        if kind is not Kind.TEXT and len(self.phrases):
            return pairs.compress(~np.isin(pairs["phrase"], self.phrases))
        return pairs


def occurrences(kind: Kind, pairs: Array) -> Array:
    return pairs["count"] if kind is Kind.TEXT else np.ones(len(pairs), np.uint32)


def ranked_examples(kind: Kind, pairs: Array) -> Array:
    """Each pair's example under its merit, so that the maximum picks the best."""
    if kind is Kind.TEXT:
        quotable = pairs["gap"] & LONG_GAP != LONG_GAP
        merit = 1 + quotable * np.minimum(pairs["count"], 999).astype(np.int64)
        return np.asarray(merit << 32 | pairs["gap"])
    traits = pairs["traits"]
    merit = _TRUST[kind] - 12 * pairs["length"].clip(max=20).astype(np.int64)
    merit += 20 * (traits & Trait.NEIGHBOURS != 0)
    if kind is Kind.LEXICON:
        merit += 100 * (traits & (Trait.WORD_IS_HEAD | Trait.OTHER_IS_HEAD) != 0)
        merit += 30 * (pairs["line"] == 1) - pairs["line"].clip(max=10) - pairs["column"] // 4
    return np.asarray(merit << 32 | pairs["phrase"])


def quote(word: str, other: str, gap: int) -> str:
    """Two words as running text had them. An ellipsis stands for any longer stretch."""
    first, second = (other, word) if gap & REVERSED else (word, other)
    code = gap & LONG_GAP
    between = "…" if code == LONG_GAP else GLUE[code - 1] if code else ""
    if between == "-":
        return f"{spell(first)}-{spell(second)}"
    tight = not between or between.endswith("'")
    return f"{spell(first)} {between}{'' if tight else ' '}{spell(second)}"
