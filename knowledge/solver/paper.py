"""The rule of Coffrini, Monica and Bergenti (2021), over the stored occurrences."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from knowledge.examples import EXAMPLE_MASK, occurrences, ranked_examples
from knowledge.records import Array, Kind, is_among, run_starts
from knowledge.solver.clues import Clue, forbidden_labels
from knowledge.vocabulary import Vocabulary
from knowledge.words import Role

StoredPairs = list[tuple[Kind, Array]]
# The clue's word, the word that it is linked to, and the phrase or gap that shows it.
Example = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Pick:
    """A chosen word, with an example for each clue that it is linked to."""

    word: int
    examples: list[Example | None]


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
    words, counts = _occurrence_table(stored)
    match, frequency = tally(counts, threshold)
    score = (match << 48 | frequency) * (vocabulary.role.take(words) == Role.ANSWER)
    families, verbs = forbidden_labels(clues)
    for labels, forbidden in ((vocabulary.family, families), (vocabulary.verb, verbs)):
        score[is_among(labels.take(words), forbidden)] = 0
    floor = np.partition(score, -top)[-top] if len(score) > top else 0
    best = sorted(
        np.flatnonzero(score >= max(floor, 1)).tolist(),
        key=lambda at: (-score.item(at), vocabulary.text(words.item(at))),
    )[:top]
    answers = words[best].tolist()
    shown = [examples(answers, of_clue) for of_clue in stored]
    return [Pick(word, [of_clue.get(word) for of_clue in shown]) for word in answers], counts[
        :, best
    ]


def _occurrence_table(stored: list[StoredPairs]) -> tuple[Array, Array]:
    """The words that are paired with any clue, and the occurrences by clue and word."""
    parts = [(at, *part) for at, of_clue in enumerate(stored) for part in of_clue]
    others = np.concatenate([np.zeros(0, np.uint32), *(pairs["other"] for *_, pairs in parts)])
    words = np.sort(others)
    words = words.take(run_starts(words))
    columns = np.empty(others.max(initial=0) + 1, np.int32)
    columns[words] = np.arange(len(words))
    counts = np.zeros((len(stored), len(words)), np.int64)
    for at, kind, pairs in parts:
        np.add.at(
            counts[at], columns.take(pairs["other"]), occurrences(kind, pairs).astype(np.int64)
        )
    return words, counts


def examples(answers: list[int], stored: StoredPairs) -> dict[int, Example]:
    """The best example of each answer's link with one clue."""
    found: list[tuple[int, int, int]] = []
    for kind, pairs in stored:
        shared = pairs.compress(is_among(pairs["other"], answers))
        if len(shared):
            columns = ranked_examples(kind, shared), shared["word"], shared["other"]
            found += zip(*(column.tolist() for column in columns), strict=True)
    return {answer: (word, answer, ranked & EXAMPLE_MASK) for ranked, word, answer in sorted(found)}


def occurrences_with(answers: list[int], clues: list[Clue], rows: dict[int, bytes]) -> Array:
    """Occurrences by clue and answer, from the index's sums for each clue word."""
    counts = [[0] * len(answers) for _ in clues]
    for row, clue in zip(counts, clues, strict=True):
        for word in paper_words(clue):
            # OCCURRENCE records, searched in place: for a few answers, NumPy takes longer to start.
            numbers = memoryview(rows.get(word, b"")).cast("I")
            stored = numbers[::2]
            for column, answer in enumerate(answers):
                at = bisect_left(stored, answer)
                if at < len(stored) and stored[at] == answer:
                    row[column] += numbers[2 * at + 1]
    return np.array(counts)
