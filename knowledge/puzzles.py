"""Makes games from the lexicon's best-known phrases."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import Any

import numpy as np

from knowledge.errors import KnowledgeError
from knowledge.records import EVIDENCE, LINK, PROFILE, Array, Trait
from knowledge.solver import Link, Solver
from knowledge.solver.model import FULL_GAME
from knowledge.solver.results import links_as_json
from knowledge.taste import is_tasteful
from knowledge.vocabulary import Vocabulary
from knowledge.words import content_words, key, spell

_ATTEMPTS = 200
_CHOICES = 32
_MIN_ENTRY_SIZE = 36
_MAX_LIKENESS = 0.45
_MIN_CONFIDENCE = 0.7
_MAX_RIVAL = 0.12
_STEM = 4
_LETTER_COST = 10
_SOLUTION_LENGTHS = range(3, 13)
# They make compounds with almost anything, so they say nothing.
_PREFIXES = set("anti arci extra iper maxi mega micro mini multi neo pre semi super ultra".split())


class NoMorePuzzlesError(KnowledgeError):
    pass


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@dataclass(frozen=True)
class _Recipe:
    """Among how many of the most familiar solutions to draw, and how to favour clues."""

    solutions: int
    first_line: float
    ambiguity: float


# A rare clue points at its partner, while a common one could go with anything.
_RECIPES = {
    Level.EASY: _Recipe(solutions=1200, first_line=3.0, ambiguity=-0.5),
    Level.MEDIUM: _Recipe(solutions=2800, first_line=2.5, ambiguity=1.0),
    Level.HARD: _Recipe(solutions=2800, first_line=1.2, ambiguity=3.5),
}


@dataclass(frozen=True)
class Puzzle:
    """`forms` are the solution's other inflections; `decoys` are words with no link to it."""

    solution: str
    links: tuple[Link, ...]
    forms: tuple[str, ...] = ()
    decoys: tuple[str, ...] = ()

    @property
    def clues(self) -> list[str]:
        return [link.clue for link in self.links]

    def as_json(self) -> dict[str, Any]:
        return {"clues": self.clues, "solution": self.solution, "links": links_as_json(self.links)}


class PuzzleMaker:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._vocabulary = vocabulary = solver.vocabulary
        self._profile = profile = dict(zip(PROFILE, vocabulary.profiles.T, strict=True))
        is_fit = (profile["headword"] > 0) & (vocabulary.group > 0) & (profile["name"] == 0)
        fit = np.flatnonzero(
            is_fit & (profile["infinitive"] == 0) & (profile["entry_size"] >= _MIN_ENTRY_SIZE)
        )
        familiarity = 3 * profile["lexicon_count"][fit].astype(int) + profile["frequency"][fit] // 2
        # Short words have more senses, and long ones tend to be dry and abstract.
        ranked = sorted(
            (_LETTER_COST * max(len(text), 6) - known, text, word)
            for known, text, word in zip(
                familiarity.tolist(), map(self._text, fit.tolist()), fit.tolist(), strict=True
            )
        )
        self._solutions = [
            (text, word) for _, text, word in ranked if self._could_be_a_solution(text, word)
        ]

    def _could_be_a_solution(self, text: str, word: int) -> bool:
        """A noun or an adjective: adverbs have no other forms, and participles feel unfair."""
        inflects = len(self._vocabulary.relatives(word)) > 1 or text.endswith("à")
        is_participle = self._profile["verb_form"][word] and self._profile["adjective"][word] > 64
        is_participle = is_participle and text.endswith(("ato", "uto", "ito", "tto", "eso"))
        return (
            len(text) in _SOLUTION_LENGTHS and inflects and not is_participle and is_tasteful(text)
        )

    def _text(self, word: int) -> str:
        return spell(self._vocabulary.text(word))

    async def make(
        self,
        random: Random,
        level: Level = Level.MEDIUM,
        allowed: Callable[[str], bool] = lambda _: True,
    ) -> Puzzle:
        """A puzzle whose solution is `allowed`, and which the solver confirms has one answer."""
        recipe = _RECIPES[level]
        familiar = self._solutions[: recipe.solutions]
        for pool in (familiar, self._solutions):
            options = [(text, word) for text, word in pool if allowed(text)]
            for text, word in random.choices(options, k=_ATTEMPTS) if options else ():
                if puzzle := await self._attempt(text, word, recipe, random):
                    return puzzle
        if not self._solutions:
            raise KnowledgeError("puzzles need the lexicon: run `ghigliottina ingest` to add it")
        raise NoMorePuzzlesError("there are no more puzzles with a new solution")

    async def _attempt(
        self, solution: str, word: int, recipe: _Recipe, random: Random
    ) -> Puzzle | None:
        links = np.frombuffer((await self._solver.links([word])).get(word, b""), LINK)
        chosen = await self._choose_links(solution, self._favoured(links, recipe, random))
        if len(chosen) < FULL_GAME:
            return None
        random.shuffle(chosen)
        best, *rivals = (
            await self._solver.solve([link.clue for link in chosen], top=2, tally=False)
        ).candidates or [None]
        if not best or best.word != solution or best.confidence < _MIN_CONFIDENCE:
            return None
        if any(rival and rival.confidence > _MAX_RIVAL for rival in rivals):
            return None
        forms = other_forms(solution, self._vocabulary)
        return Puzzle(solution, tuple(chosen), forms, self._decoys(word, links, random))

    def _favoured(self, links: Array, recipe: _Recipe, random: Random) -> Array:
        """The solution's best-known links in order of preference, shaken so that puzzles vary."""
        evidence = dict(zip(EVIDENCE, links["evidence"].T / 255, strict=True))
        traits = links["evidence"][:, EVIDENCE.index("traits")]
        profile = {name: column[links["answer"]] / 255 for name, column in self._profile.items()}
        on_first_line, both_list_it = evidence["clue_line"] == 1, evidence["answer_line"] > 0
        is_fair = (
            (evidence["clue_line"] > 0)
            & (on_first_line | (evidence["answer_line"] >= 0.49))
            & (evidence["brevity"] >= 0.33)
            & (traits & Trait.CREDIT != 0)
            & (profile["frequency"] >= 0.1)
        )
        merit = (
            recipe.first_line
            * (on_first_line * (0.5 + evidence["clue_column"] / 2) + evidence["answer_line"] / 2)
            + 0.5 * both_list_it
            + 6 * evidence["brevity"]
            + recipe.ambiguity * 3 * profile["lexicon_count"].clip(max=0.33)
            - 0.8 * profile["infinitive"]
            + np.random.default_rng(random.getrandbits(32)).gumbel(0, 0.45, len(links))
        )
        fair = np.flatnonzero(is_fair)
        return links.take(fair[np.argsort(-merit[fair])[:_CHOICES]])

    async def _choose_links(self, solution: str, links: Array) -> list[Link]:
        """The first five that are unlike each other, and that give nothing away."""
        phrases = await self._solver.phrases(links["example"].tolist())
        vectors = self._vocabulary.vectors_of(links["answer"])
        likeness = vectors @ vectors.T
        chosen: dict[int, Link] = {}
        used = {solution}
        verbs = 0
        for at, (word, example) in enumerate(
            zip(links["answer"].tolist(), links["example"].tolist(), strict=True)
        ):
            clue, phrase = self._text(word), phrases.get(example, "")
            is_verb = bool(self._profile["infinitive"][word])
            if (
                len(clue) > 2
                and clue not in _PREFIXES
                and verbs + is_verb <= 2
                and not any(_share_a_stem(clue, other) for other in used)
                and all(likeness[at, other] < _MAX_LIKENESS for other in chosen)
                and is_tasteful(phrase)
            ):
                chosen[at] = Link(clue, phrase)
                used |= {clue, *map(spell, content_words(phrase))}
                verbs += is_verb
            if len(chosen) == FULL_GAME:
                break
        return list(chosen.values())

    def _decoys(self, word: int, links: Array, random: Random) -> tuple[str, ...]:
        family = self._vocabulary.family
        linked = {family.item(word), *family[links["answer"]].tolist()}
        drawn = random.sample(self._solutions[:2000], min(60, len(self._solutions)))
        return tuple(text for text, other in drawn if family.item(other) not in linked)[:FULL_GAME]


def other_forms(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    found = vocabulary.find(key(word))[:1]
    forms = (spell(vocabulary.text(form)) for same in found for form in vocabulary.relatives(same))
    return tuple(form for form in forms if form != word)


def _share_a_stem(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    stem = shorter[:-1] if len(shorter) > 3 else shorter
    return longer.startswith(stem[:_STEM]) or (len(stem) >= _STEM and stem in longer)
