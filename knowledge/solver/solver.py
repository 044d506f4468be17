"""The async solver: reads a knowledge database and answers games."""

from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from knowledge import PAPER_THRESHOLD
from knowledge.database import Reader, Summary
from knowledge.errors import KnowledgeError
from knowledge.examples import Hidden, quote
from knowledge.records import FIRST_PHRASE, Array, Kind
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


class Solver:
    """Open one with `async with await Solver.open(path) as solver`. Tasks can share it."""

    def __init__(
        self, reader: Reader, vocabulary: Vocabulary, hidden: Hidden, model: Model
    ) -> None:
        self._reader = reader
        self._hidden = hidden
        self.vocabulary = vocabulary
        self.model = model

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
    ) -> Solution:
        """Find the word linked to up to five clues. `threshold` caps occurrences; 0 does not."""
        if top < 1 or threshold < 0:
            raise KnowledgeError("top must be at least 1, and threshold at least 0")
        read = self.read(clues)
        known = [clue for clue in read if clue.forms]
        found = await self.shortlist(known)
        chances = np.zeros(0)
        if found:
            scores = self.model.scores(found.link_features, found.word_features)
            chances = self.model.probabilities(scores, len(known))
        counts = None
        if Method(method) is Method.PAPER:
            known = [c for c in read if self.vocabulary.paired[paper_words(c)].any()]
            stored = [await self._stored_pairs(paper_words(clue)) for clue in known]
            picks, counts = paper.rank(known, stored, self.vocabulary, threshold, top)
        elif found:
            picks = found.picks(np.argsort(-chances, kind="stable")[:top])
        else:
            picks = []
        chance_of = dict(zip(found.words.tolist(), chances.tolist(), strict=True)) if found else {}
        return Solution(
            tuple(clue.text for clue in read),
            tuple(clue.text for clue in read if clue not in known),
            {clue.mistyped: clue.text for clue in read if clue.mistyped},
            await self._candidates(picks, read, known, chance_of, counts, threshold),
        )

    def read(self, clues: Sequence[str]) -> list[Clue]:
        """Look the clues up, each once."""
        if isinstance(clues, str) or not 1 <= len(clues) <= FULL_GAME:
            raise KnowledgeError(f"a game is a list of one to {FULL_GAME} clues")
        if any(len(clue) > MAX_CLUE_LENGTH for clue in clues):
            raise KnowledgeError(f"a clue has at most {MAX_CLUE_LENGTH} characters")
        distinct = dict.fromkeys(clue.strip().lower() for clue in clues)
        return [read_clue(clue, self.vocabulary) for clue in distinct]

    async def shortlist(self, known: list[Clue]) -> Shortlist | None:
        """The first pass over clues that have links."""
        forms = [word for clue in known for word in clue.forms]
        return shortlist(known, await self.links(forms), self.vocabulary) if known else None

    async def links(self, words: list[int]) -> dict[int, bytes]:
        """Each word's row of LINK records."""
        return await self._reader.links(words)

    async def phrases(self, ids: list[int]) -> dict[int, str]:
        return (await self._reader.details(ids, []))[0]

    async def explain(self, clues: Sequence[str], word: str) -> tuple[Link, ...]:
        """The phrases that link the clues to a given word, whether or not it is a candidate."""
        answers = self.vocabulary.find(key(word))
        links = []
        for clue in self.read(clues):
            stored = await self._stored_pairs(paper_words(clue))
            example = next(
                filter(None, (paper.example(answer, stored) for answer in answers)), None
            )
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
            for kind, pairs in await self._reader.pairs(word)
        ]

    async def _candidates(
        self,
        picks: list[Pick],
        read: list[Clue],
        known: list[Clue],
        chance_of: dict[int, float],
        counts: Array | None,
        threshold: int,
    ) -> tuple[Candidate, ...]:
        if not picks:
            return ()
        examples = {example[2] for pick in picks for example in pick.examples if example}
        counted = [word for clue in known for word in paper_words(clue)] if counts is None else []
        phrases, totals = await self._reader.details(list(examples), counted)
        if counts is None:
            counts = paper.occurrences_with([pick.word for pick in picks], known, totals)
        matches, frequencies = (column.tolist() for column in paper.tally(counts, threshold))
        text = self.vocabulary.text

        def links(pick: Pick) -> tuple[Link, ...]:
            shown = {
                c.text: self._wording(phrases, *e)
                for c, e in zip(known, pick.examples, strict=True)
                if e
            }
            return tuple(Link(clue.text, shown.get(clue.text)) for clue in read)

        return tuple(
            Candidate(
                spell(text(pick.word)), chance_of.get(pick.word, 0.0), match, frequency, links(pick)
            )
            for pick, match, frequency in zip(picks, matches, frequencies, strict=True)
        )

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
