"""Makes games from the lexicon's best-known phrases."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from knowledge.errors import KnowledgeError
from knowledge.records import EVIDENCE, LINK, PROFILE, Array
from knowledge.solver import Link, Solver
from knowledge.solver.model import FULL_GAME
from knowledge.solver.results import links_as_json
from knowledge.taste import is_tasteful
from knowledge.vocabulary import Vocabulary
from knowledge.words import content_words, key, spell

SENSES_FILE = Path(__file__).with_name("senses.txt")
_ATTEMPTS = 200
_STARRED_ODDS = 15
_SHAKE = 0.7
_SAME_SENSE_COST = 2
_MAX_LIKENESS = 0.48
_MIN_CONFIDENCE = 0.7
_MAX_RIVAL = 0.12
_STEM = 4
_DECOYS_DRAWN = 60
_LEXICON_COUNT = PROFILE.index("lexicon_count")


class NoMorePuzzlesError(KnowledgeError):
    pass


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@dataclass(frozen=True)
class _Recipe:
    """The share of solutions to draw from, the most familiar first, and what to favour in clues.

    A rare clue points at its partner, while a common one could go with anything.
    """

    solutions: float
    fame: float
    common_clue: float


_RECIPES = {
    Level.EASY: _Recipe(solutions=0.5, fame=3, common_clue=-0.02),
    Level.MEDIUM: _Recipe(solutions=1, fame=2.5, common_clue=0),
    Level.HARD: _Recipe(solutions=1, fame=2, common_clue=0.05),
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


@dataclass(frozen=True)
class Material:
    """A solution's clues by sense, the best known first, and its odds of being drawn."""

    senses: list[list[str]]
    odds: int


def read_senses() -> dict[str, Material]:
    lines = (line.partition(":") for line in SENSES_FILE.read_text("utf-8").splitlines() if line)
    return {
        solution.rstrip("*"): Material(
            [sense.replace(",", " ").split() for sense in senses.split("|")],
            _STARRED_ODDS if solution.endswith("*") else 1,
        )
        for solution, _, senses in lines
    }


class PuzzleMaker:
    def __init__(self, solver: Solver) -> None:
        self._solver, self._vocabulary = solver, solver.vocabulary
        self._material = read_senses() if solver.summary.has_lexicon else {}
        found = {text: self._vocabulary.find_exact(key(text)) for text in self._material}
        self._words = {
            text: word for text, word in found.items() if word and self._vocabulary.group[word]
        }
        self._solutions = sorted(self._words, key=lambda text: -self._commonness(self._words[text]))

    def _commonness(self, word: int) -> int:
        return int(self._vocabulary.profiles.item(word, _LEXICON_COUNT))

    async def make(
        self,
        random: Random,
        level: Level = Level.MEDIUM,
        allowed: Callable[[str], bool] = lambda _: True,
    ) -> Puzzle:
        """A puzzle whose solution is `allowed`, and which the solver confirms has one answer."""
        if not self._solutions:
            raise KnowledgeError("puzzles need the lexicon: run `ghigliottina ingest` to add it")
        recipe = _RECIPES[level]
        familiar = self._solutions[: int(recipe.solutions * len(self._solutions))]
        for pool in (familiar, self._solutions):
            options = list(filter(allowed, pool))
            odds = [self._material[solution].odds for solution in options]
            for solution in random.choices(options, odds, k=_ATTEMPTS) if options else ():
                if puzzle := await self._attempt(solution, recipe, random):
                    return puzzle
        raise NoMorePuzzlesError("there are no more puzzles with a new solution")

    async def _attempt(self, solution: str, recipe: _Recipe, random: Random) -> Puzzle | None:
        word = self._words[solution]
        links = np.frombuffer((await self._solver.links([word])).get(word, b""), LINK)
        examples = dict(zip(links["answer"].tolist(), links["example"].tolist(), strict=True))
        offered = self._offered(solution, links, recipe, random)
        phrases = await self._solver.phrases([examples[clue] for clue in offered])
        chosen = self._first_five(solution, {clue: phrases.get(examples[clue]) for clue in offered})
        random.shuffle(chosen)
        if len(chosen) < FULL_GAME or not await self._stands_clear(solution, chosen):
            return None
        family = self._vocabulary.family
        linked = {family.item(word), *family[links["answer"]].tolist()}
        drawn = random.sample(self._solutions, min(_DECOYS_DRAWN, len(self._solutions)))
        decoys = [text for text in drawn if family.item(self._words[text]) not in linked][
            :FULL_GAME
        ]
        if len(decoys) < FULL_GAME:
            return None
        return Puzzle(
            solution, tuple(chosen), other_forms(solution, self._vocabulary), tuple(decoys)
        )

    def _offered(self, solution: str, links: Array, recipe: _Recipe, random: Random) -> list[int]:
        """Well-known links from different senses first, shaken so that puzzles vary."""
        evidence = dict(zip(EVIDENCE, links["evidence"].T / 255, strict=True))
        # High on the solution's first line, and early in the clue's own entry.
        fame = (evidence["clue_line"] == 1) * evidence["clue_column"] + evidence["answer_line"]
        fame_of = dict(zip(links["answer"].tolist(), fame.tolist(), strict=True))

        def merit(clue: int) -> float:
            favour = recipe.fame * fame_of[clue] + recipe.common_clue * self._commonness(clue)
            return random.gauss(favour, _SHAKE)

        offers = []
        for sense in self._material[solution].senses:
            found = (self._vocabulary.find_exact(key(clue)) for clue in sense)
            merits = sorted(((merit(c), c) for c in found if c and c in fame_of), reverse=True)
            offers += [(value - _SAME_SENSE_COST * at, c) for at, (value, c) in enumerate(merits)]
        return [clue for _, clue in sorted(offers, reverse=True)]

    def _first_five(self, solution: str, phrases: dict[int, str | None]) -> list[Link]:
        """The first clues that are unlike each other, and that give nothing away."""
        vectors = self._vocabulary.vectors_of(list(phrases))
        likeness = vectors @ vectors.T
        chosen: dict[int, Link] = {}
        used = {solution}
        for at, (word, phrase) in enumerate(phrases.items()):
            clue = spell(self._vocabulary.text(word))
            if (
                phrase
                and len(chosen) < FULL_GAME
                and not any(share_a_stem(clue, other) for other in used)
                and all(likeness[at, other] < _MAX_LIKENESS for other in chosen)
                and is_tasteful(phrase)
            ):
                chosen[at] = Link(clue, phrase)
                used |= {clue, *map(spell, content_words(phrase))}
        return list(chosen.values())

    async def _stands_clear(self, solution: str, links: list[Link]) -> bool:
        solved = await self._solver.solve([link.clue for link in links], top=2, tally=False)
        chances = {candidate.word: candidate.confidence for candidate in solved.candidates}
        return chances.pop(solution, 0) >= _MIN_CONFIDENCE and sum(chances.values()) <= _MAX_RIVAL


def other_forms(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    found = vocabulary.find(key(word))[:1]
    forms = (spell(vocabulary.text(form)) for same in found for form in vocabulary.relatives(same))
    return tuple(form for form in forms if form != word)


def share_a_stem(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    stem = shorter[:-1] if len(shorter) > 3 else shorter
    return longer.startswith(stem[:_STEM]) or (len(stem) >= _STEM and stem in longer)
