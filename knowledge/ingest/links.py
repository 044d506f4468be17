"""Merges every source's pairs into the ranking's index, a range of words at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from knowledge.database import Writer
from knowledge.examples import EXAMPLE_MASK, Hidden, occurrences, ranked_examples
from knowledge.ingest.census import Census, log_steps
from knowledge.ingest.threads import in_threads
from knowledge.records import (
    EVIDENCE,
    LINK,
    OCCURRENCE,
    PMI_STEPS,
    Array,
    Kind,
    Trait,
    pair_keys,
)

_RANGE_PAIRS = 1_000_000
# A word keeps about this many links that only running text supports, at the most.
_TEXT_LINKS = 1500
_WELL_KNOWN = 60
_STRONG_PMI = 3
_STRONG_COUNT = 3
_HEADS = Trait.WORD_IS_HEAD | Trait.OTHER_IS_HEAD


@dataclass
class Merged:
    """One range's rows: `links` and `occurrences`, each with the clue word of every item."""

    link_words: Array
    links: Array
    occurrence_words: Array
    occurrences: Array


def merged_ranges(writer: Writer, census: Census, hidden: Hidden) -> Iterator[tuple[Merged, float]]:
    """Each range of the index, with the fraction of the work that is done."""
    load = np.cumsum(census.curated + census.corpus, dtype=np.float64)
    cuts = np.unique(np.searchsorted(load, np.arange(0, load[-1], _RANGE_PAIRS))).tolist()
    ranges = list(zip(cuts, [*cuts[1:], len(load)], strict=False))
    sums = {kind: float(totals.sum(dtype=np.float64)) for kind, totals in census.totals.items()}

    def merge(stored: dict[Kind, Array]) -> Merged:
        wanted = {
            kind: hidden.removed_from(
                kind,
                pairs.compress(
                    census.is_clue.take(pairs["word"]) & census.is_answer.take(pairs["other"])
                ),
            )
            for kind, pairs in stored.items()
        }
        return _Range(wanted, census, sums).merged()

    pages = (writer.pairs(first, end) for first, end in ranges)
    for done, merged in enumerate(in_threads(merge, filter(None, pages)), start=1):
        yield merged, done / len(ranges)


class _Range:
    """The distinct pairs of a range of words, and the evidence gathered for each."""

    def __init__(self, pairs: dict[Kind, Array], census: Census, sums: dict[Kind, float]) -> None:
        self._pairs, self._census, self._sums = pairs, census, sums
        keys = np.concatenate([pair_keys(part) for part in pairs.values()])
        # The runs are sorted already, which a stable sort turns into a merge.
        order = np.argsort(keys, kind="stable")
        keys = keys.take(order)
        is_new = np.ones(len(keys), bool)
        is_new[1:] = keys[1:] != keys[:-1]
        rows = np.empty(len(keys), np.int64)
        rows[order] = np.cumsum(is_new) - 1
        ends = np.cumsum([len(part) for part in pairs.values()])
        self._rows = dict(zip(pairs, np.split(rows, ends[:-1]), strict=True))
        keys = keys.compress(is_new)
        self._words, self._answers = (keys >> 32).astype(np.uint32), keys.astype(np.uint32)
        # Evidence that no source gives stays a single zero, which costs nothing to work with.
        self._evidence: dict[str, Any] = dict.fromkeys(EVIDENCE, np.uint8(0))

    def merged(self) -> Merged:
        size, evidence = len(self._words), self._evidence
        counts = {}
        examples = np.zeros(size, np.int64)
        for kind, pairs in self._pairs.items():
            rows = self._rows[kind]
            counts[kind] = np.bincount(rows, occurrences(kind, pairs), size).astype(np.float32)
            np.maximum.at(examples, rows, ranked_examples(kind, pairs))
            if kind is Kind.TEXT:
                evidence["seen"] = log_steps(counts[kind] ** 2)
                evidence["text_pmi"] = self._pmi(kind, counts[kind])
            else:
                self._add_phrases(kind, pairs, rows, counts[kind])
        evidence["strength"] = _strength(evidence)

        totals = np.empty(size, OCCURRENCE)
        totals["answer"], totals["count"] = self._answers, sum(counts.values())
        kept = np.flatnonzero(self._is_worth_keeping(counts.get(Kind.TEXT, 0)))
        links = np.zeros(len(kept), LINK)
        links["answer"], links["example"] = (
            self._answers.take(kept),
            examples.take(kept) & EXAMPLE_MASK,
        )
        for column, name in enumerate(EVIDENCE):
            if evidence[name].ndim:
                links["evidence"][:, column] = evidence[name].take(kept)
        return Merged(self._words.take(kept), links, self._words, totals)

    def _is_worth_keeping(self, seen: Array | int) -> Array:
        """Between words that the lexicon knows well, only a strong corpus link adds anything."""
        evidence, totals = self._evidence, self._census.totals
        known = totals[Kind.LEXICON]
        is_well_known = (
            np.minimum(known.take(self._words), known.take(self._answers)) >= _WELL_KNOWN
        )
        is_frequent = seen * _TEXT_LINKS >= totals[Kind.TEXT].take(self._words)
        is_curated = (evidence["direct"] | evidence["incidental"] | evidence["listed"]) > 0
        is_strong = (evidence["text_pmi"] >= _STRONG_PMI * PMI_STEPS) & (seen >= _STRONG_COUNT)
        is_any = (evidence["brevity"] > 0) | (is_frequent & (evidence["text_pmi"] > 0))
        worth: Array = np.where(is_well_known, is_curated | is_strong, is_any)
        return worth

    def _add_phrases(self, kind: Kind, pairs: Array, rows: Array, counts: Array) -> None:
        evidence, traits = self._evidence, pairs["traits"]
        np.maximum.at(self._column("brevity"), rows, 255 // pairs["length"].clip(2, 255))
        if kind is Kind.PHRASES:
            evidence["listed"] = _few(counts)
            return
        if kind is Kind.TITLES:
            evidence["titled"], evidence["title_pmi"] = _few(counts), self._pmi(kind, counts)
            return
        line, column = 255 // pairs["line"].clip(min=1), 255 - 8 * pairs["column"].clip(max=31)
        if kind is Kind.TAUGHT:
            # An admin's phrase counts as the first of both its words' entries.
            traits = traits | np.uint8(_HEADS)
        for side, head in (("answer", Trait.OTHER_IS_HEAD), ("clue", Trait.WORD_IS_HEAD)):
            place = np.zeros(len(self._words), np.uint16)
            np.maximum.at(
                place, rows, (line.astype(np.uint16) << 8 | column) * (traits & head != 0)
            )
            better = place >> 8 > evidence[f"{side}_line"]
            self._column(f"{side}_line")[better] = place[better] >> 8
            self._column(f"{side}_column")[better] = place[better] & 255
        is_direct = traits & _HEADS != 0
        for name, counted in (("direct", is_direct), ("incidental", ~is_direct)):
            count = _few(np.bincount(rows, counted, len(self._words)))
            evidence[name] = np.maximum(evidence[name], count)
        # Inverted, the last two say that some phrase is no title and has the link outside credits.
        inverted = traits ^ np.uint8(Trait.CREDIT | Trait.TITLE)
        np.bitwise_or.at(self._column("traits"), rows, inverted)

    def _column(self, name: str) -> Array:
        """A kind of evidence as an array that can be written to."""
        column: Array = self._evidence[name] + np.zeros(len(self._words), np.uint8)
        self._evidence[name] = column
        return column

    def _pmi(self, kind: Kind, counts: Array) -> Array:
        totals = self._census.totals[kind]
        expected = (
            totals.take(self._words) * totals.take(self._answers) / np.float32(self._sums[kind])
        )
        # The added constants keep a single meeting of two rare words from looking strong.
        ratio = (counts + np.float32(0.01)) / (expected + np.float32(0.01))
        steps: Array = (np.log2(ratio) * PMI_STEPS).clip(0, 255).astype(np.uint8)
        return steps


def _few(counts: Array) -> Array:
    """Small counts in a byte, each doubling worth less than the last."""
    steps: Array = (255 * counts / (counts + 2)).astype(np.uint8)
    return steps


def _strength(evidence: dict[str, Array]) -> Array:
    """A rough weight for the first pass, which need only keep the answer on the shortlist."""
    value = {name: column.astype(np.float32) / 255 for name, column in evidence.items()}
    lexicon = np.where(
        evidence["direct"] > 0,
        0.35 + 0.2 * value["direct"] + 0.3 * value["brevity"]
        + 0.15 * value["answer_line"] + 0.08 * value["clue_line"],
        (evidence["incidental"] > 0) * (0.1 + 0.2 * value["incidental"] + 0.3 * value["brevity"]),
    )  # fmt: skip
    corpora = (
        (evidence["listed"] > 0) * (0.2 + 0.4 * value["brevity"])
        + np.sqrt(value["titled"] * value["title_pmi"]) * 0.5
        + np.sqrt(value["seen"] * value["text_pmi"])
    ).clip(max=0.6)
    combined = np.maximum(lexicon, corpora) + 0.2 * np.minimum(lexicon, corpora)
    strength: Array = (combined * 255).clip(1, 255).astype(np.uint8)
    return strength
