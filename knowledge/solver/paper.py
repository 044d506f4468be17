"""The rule of Coffrini, Monica and Bergenti (2021), over the stored occurrences."""

from dataclasses import dataclass

import numpy as np

from knowledge.examples import EXAMPLE_MASK, occurrences, ranked_examples
from knowledge.records import OCCURRENCE, Array, Kind
from knowledge.solver.clues import Clue, forbidden_labels
from knowledge.vocabulary import Vocabulary
from knowledge.words import Role

StoredPairs = list[tuple[Kind, Array]]


@dataclass(frozen=True, slots=True)
class Pick:
    """A chosen word. Each clue's example is (clue word, linked word, example), if it has one."""

    word: int
    examples: list[tuple[int, int, int] | None]


def paper_words(clue: Clue) -> list[int]:
    """The paper knows no inflection: only the likeliest reading of each word counts."""
    return [part[0] for part in clue.parts]


def tally(counts: Array, threshold: int) -> tuple[Array, Array]:
    """Match and frequency, from occurrences by clue and candidate. Threshold 0 caps nothing."""
    capped = np.minimum(counts, threshold) if threshold else counts
    return (counts > 0).sum(axis=0), capped.sum(axis=0)


def rank(
    clues: list[Clue], stored: list[StoredPairs], vocabulary: Vocabulary, threshold: int, top: int
) -> tuple[list[Pick], Array]:
    """The best candidates, with their occurrences. Ties go to the first in the alphabet."""
    others = [pairs["other"] for of_clue in stored for _, pairs in of_clue]
    words = np.unique(np.concatenate([np.zeros(0, np.uint32), *others]))
    counts = np.zeros((len(clues), len(words)), np.int64)
    for row, of_clue in zip(counts, stored, strict=True):
        for kind, pairs in of_clue:
            np.add.at(
                row, words.searchsorted(pairs["other"]), occurrences(kind, pairs).astype(np.int64)
            )
    families, verbs = forbidden_labels(clues, vocabulary)
    allowed = np.flatnonzero(
        (vocabulary.role[words] == Role.ANSWER)
        & ~np.isin(vocabulary.family[words], list(families))
        & ~np.isin(vocabulary.verb[words], list(verbs))
    )
    words, counts = words[allowed], counts[:, allowed]
    match, frequency = tally(counts, threshold)
    score = match << 48 | frequency
    floor = np.partition(score, -top)[-top] if len(score) > top else 0
    best = sorted(
        np.flatnonzero(score >= floor).tolist(),
        key=lambda at: (-score.item(at), vocabulary.text(words.item(at))),
    )[:top]
    picks = [Pick(w, [example(w, of_clue) for of_clue in stored]) for w in words[best].tolist()]
    return picks, counts[:, best]


def example(answer: int, stored: StoredPairs) -> tuple[int, int, int] | None:
    found = []
    for kind, pairs in stored:
        shared = pairs.compress(pairs["other"] == answer)
        if len(shared):
            found.append((int(ranked_examples(kind, shared).max()), int(shared["word"][0])))
    if not found:
        return None
    best, word = max(found)
    return word, answer, best & EXAMPLE_MASK


def occurrences_with(answers: list[int], clues: list[Clue], rows: dict[int, bytes]) -> Array:
    """Occurrences by clue and answer, from the index's sums for each clue word."""
    wanted = np.array(answers, np.uint32)
    counts = np.zeros((len(clues), len(answers)), np.int64)
    for row, clue in zip(counts, clues, strict=True):
        for word in paper_words(clue):
            if word in rows:
                totals = np.frombuffer(rows[word], OCCURRENCE)
                found = totals.take(totals["answer"].searchsorted(wanted), mode="clip")
                row += found["count"] * (found["answer"] == wanted)
    return counts
