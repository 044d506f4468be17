"""How often each word is paired, and so which are in the ranking's index."""

from dataclasses import dataclass

import numpy as np

from knowledge.database import Writer
from knowledge.records import COUNT_STEPS, Array, Kind
from knowledge.words import Role

# The ranking's index leaves out the long tail of corpora. The paper's rule sees every word.
_TEXT_CLUES = 60_000
_LIST_CLUES = 150_000
_CORPUS_ANSWERS = 30_000
_MIN_LEXICON_PAIRS = 3


def log_steps(counts: Array) -> Array:
    """Counts on a logarithmic scale that fits a byte."""
    steps: Array = (np.log2(1 + counts.astype(np.float32)) * COUNT_STEPS / 2).clip(max=255)
    return steps.astype(np.uint8)


@dataclass(frozen=True)
class Census:
    """How often each word is paired: by kind of source, in the curated ones, and in the rest."""

    totals: dict[Kind, Array]
    curated: Array
    corpus: Array
    is_clue: Array
    is_answer: Array


def take_census(roles: Array, writer: Writer) -> Census:
    totals = {kind: np.zeros(len(roles), np.float32) for kind in Kind}
    for kind, paired, counts in writer.totals():
        totals[kind][paired] += counts
    listed = totals[Kind.TITLES] + totals[Kind.PHRASES]
    curated, corpus = totals[Kind.LEXICON] + totals[Kind.TAUGHT], totals[Kind.TEXT] + listed
    is_clue = (
        (curated > 0) | _commonest(totals[Kind.TEXT], _TEXT_CLUES) | _commonest(listed, _LIST_CLUES)
    )
    is_answer = (roles == Role.ANSWER) & (
        (totals[Kind.LEXICON] >= _MIN_LEXICON_PAIRS)
        | (totals[Kind.TAUGHT] > 0)
        | _commonest(corpus, _CORPUS_ANSWERS)
    )
    return Census(totals, curated, corpus, is_clue, is_answer)


def _commonest(counts: Array, most: int) -> Array:
    floor = np.partition(counts, -most - 1)[-most - 1] if len(counts) > most else 0
    common: Array = counts > floor
    return common
