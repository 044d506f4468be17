"""The async solver: reads a knowledge database and answers games."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from knowledge import PAPER_THRESHOLD
from knowledge.database import Reader, Summary
from knowledge.errors import KnowledgeError
from knowledge.examples import Hidden, quote
from knowledge.records import FIRST_PHRASE, Kind
from knowledge.solver import paper
from knowledge.solver.clues import Clue, read_clue
from knowledge.solver.model import FULL_GAME, Model
from knowledge.solver.paper import Pick, StoredPairs, paper_words
from knowledge.solver.results import Candidate, Link, Method, Solution
from knowledge.solver.shortlist import Shortlist, shortlist
from knowledge.vocabulary import Vocabulary
from knowledge.words import content_words, key, phrase_keys, plain, spell

MAX_CLUE_LENGTH = 60
_PHRASES_COMPARED = 200
_CLUES_KEPT = 4096


class Solver:
    """Open one with `async with await Solver.open(path) as solver`. Tasks can share it."""

    def __init__(
        self, reader: Reader, vocabulary: Vocabulary, hidden: Hidden, model: Model
    ) -> None:
        self._reader = reader
        self._hidden = hidden
        self.vocabulary = vocabulary
        self.model = model
        self._read_clue = lru_cache(_CLUES_KEPT)(partial(read_clue, vocabulary=vocabulary))

    @classmethod
    async def open(cls, path: Path, model: Model | None = None) -> Self:
        reader = await Reader.open(path)
        try:
            hidden = Hidden(
                await reader.array("hidden_phrases"), await reader.array("hidden_text_pairs")
            )
            model = model or Model.load(with_lexicon=reader.summary.has_lexicon)
            return cls(reader, await Vocabulary.load(reader), hidden, model)
        except BaseException:
            await reader.close()
            raise

    async def close(self) -> None:
        await self._reader.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        await self.close()

    @property
    def summary(self) -> Summary:
        return self._reader.summary

    async def solve(
        self,
        clues: Sequence[str],
        *,
        method: Method | str = Method.RANKED,
        threshold: int = PAPER_THRESHOLD,
        top: int = 5,
        tally: bool = True,
    ) -> Solution:
        """Find the word linked to up to five clues.

        `threshold` caps the paper's occurrences; 0 does not. Without `tally` the ranked method
        leaves out the paper's match and frequency, which it does not need.
        """
        if top < 1 or threshold < 0:
            raise KnowledgeError("top must be at least 1, and threshold at least 0")
        read = self.read(clues)
        known = [clue for clue in read if clue.forms]
        picks: list[Pick] = []
        chance_of: dict[int, float] = {}
        if found := await self.shortlist(known):
            scores = self.model.scores(*found.features(known, self.vocabulary))
            chances = self.model.probabilities(scores, len(known))
            picks = found.picks((-chances).argsort(kind="stable")[:top])
            chance_of = dict(zip(found.words.tolist(), chances.tolist(), strict=True))
        counts = None
        if Method(method) is Method.PAPER:
            known = [c for c in read if self.vocabulary.paired[paper_words(c)].any()]
            stored = [await self._stored_pairs(paper_words(clue)) for clue in known]
            picks, counts = paper.rank(known, stored, self.vocabulary, threshold, top)
        elif tally and picks:
            rows = await self._reader.occurrences.get(w for c in known for w in paper_words(c))
            counts = paper.occurrences_with([pick.word for pick in picks], known, rows)
        tallies = (
            [(None, None)] * len(picks)
            if counts is None
            else zip(*(column.tolist() for column in paper.tally(counts, threshold)), strict=True)
        )
        phrases = await self.phrases(
            [example[2] for pick in picks for example in pick.examples if example]
        )

        def candidate(pick: Pick, match: int | None, frequency: int | None) -> Candidate:
            shown = {
                clue.text: self._wording(phrases, *example)
                for clue, example in zip(known, pick.examples, strict=True)
                if example
            }
            links = tuple([Link(clue.text, shown.get(clue.text)) for clue in read])
            word = spell(self.vocabulary.text(pick.word))
            return Candidate(word, chance_of.get(pick.word, 0.0), match, frequency, links)

        return Solution(
            tuple([clue.text for clue in read]),
            tuple([clue.text for clue in read if clue not in known]),
            {clue.mistyped: clue.text for clue in read if clue.mistyped},
            tuple(
                [candidate(pick, *counted) for pick, counted in zip(picks, tallies, strict=True)]
            ),
        )

    def read(self, clues: Sequence[str]) -> list[Clue]:
        """Look the clues up, each once."""
        if isinstance(clues, str) or not 1 <= len(clues) <= FULL_GAME:
            raise KnowledgeError(f"a game is a list of one to {FULL_GAME} clues")
        if any(len(clue) > MAX_CLUE_LENGTH for clue in clues):
            raise KnowledgeError(f"a clue has at most {MAX_CLUE_LENGTH} characters")
        distinct = dict.fromkeys(clue.strip().lower() for clue in clues)
        return [self._read_clue(clue) for clue in distinct]

    async def shortlist(self, known: list[Clue]) -> Shortlist | None:
        """The first pass over clues that have links."""
        forms = [word for clue in known for word in clue.forms]
        return shortlist(known, await self.links(forms), self.vocabulary) if known else None

    async def links(self, words: list[int]) -> dict[int, bytes]:
        """Each word's row of LINK records, among others that were asked for meanwhile."""
        return await self._reader.links.get(words)

    async def phrases(self, ids: list[int]) -> dict[int, str]:
        found = await self._reader.phrases.get(ids)
        return {number: found[number].decode() for number in ids if number in found}

    async def explain(self, clues: Sequence[str], word: str) -> tuple[Link, ...]:
        """The phrases that link the clues to a given word, whether or not it is a candidate."""
        answers = self.vocabulary.find(key(word))
        links = []
        for clue in self.read(clues):
            stored = await self._stored_pairs(paper_words(clue))
            shown = paper.examples(answers, stored)
            example = next(filter(None, map(shown.get, answers)), None)
            phrase = example and self._wording(await self.phrases([example[2]]), *example)
            links.append(Link(clue.mistyped or clue.text, phrase))
        return tuple(links)

    def _wording(self, phrases: dict[int, str], word: int, answer: int, example: int) -> str:
        if example >= FIRST_PHRASE:
            return phrases[example]
        return quote(self.vocabulary.text(word), self.vocabulary.text(answer), example)

    async def _stored_pairs(self, words: list[int]) -> StoredPairs:
        return [
            (kind, self._hidden.removed_from(kind, pairs))
            for word in words
            for kind, pairs in (await self._reader.pairs(word)).items()
        ]

    async def familiarity(self, expression: str) -> int:
        """How surely some words are one clue: 3 a name, 2 a phrase, 1 part of one, 0 unknown."""
        found = [self.vocabulary.find(word) for word in content_words(expression)]
        if len(found) < 2 or not all(found):
            return 0
        rarest, *others = sorted((part[0] for part in found), key=self.vocabulary.popularity)
        ids = [
            pairs["phrase"][pairs["other"] == others[0]]
            for kind, pairs in await self._stored_pairs([rarest])
            if kind is not Kind.TEXT
        ]
        numbers = np.concatenate([np.zeros(0, np.uint32), *ids])[:_PHRASES_COMPARED].tolist()
        phrases = await self.phrases(numbers)
        wanted = plain(expression)
        return max((_familiarity(wanted, phrase) for phrase in phrases.values()), default=0)


def _familiarity(wanted: str, phrase: str) -> int:
    if f" {wanted} " not in f" {plain(phrase)} ":
        return 0
    names = " ".join(
        plain(word) if word.lstrip("(")[:1].isupper() else "." for word in phrase.split()
    )
    if f" {wanted} " in f" {names} ":
        return 3
    return 2 if wanted in phrase_keys(phrase) else 1
