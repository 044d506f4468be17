"""Games as the model sees them."""

from dataclasses import dataclass

import numpy as np

from knowledge.evaluation import Outcome
from knowledge.games import Game
from knowledge.records import Array
from knowledge.solver import Solver
from knowledge.solver.model import Model
from knowledge.words import plain


@dataclass
class Case:
    """A game's shortlist. `target` is the solution's position in it, or None."""

    game: Game
    guesses: list[str]
    target: int | None
    link_features: Array
    word_features: Array

    @property
    def clues(self) -> int:
        return int(self.link_features.shape[1])

    def scores(self, model: Model) -> Array:
        return model.scores(self.link_features, self.word_features)

    def outcome(self, scores: Array, model: Model) -> Outcome:
        chances = model.probabilities(scores, self.clues)
        order = np.argsort(-chances, kind="stable")
        return Outcome.of([self.guesses[at] for at in order], self.game.solution, chances.max())


async def case_of(game: Game, solver: Solver, revealed: int) -> Case | None:
    """The game with its first few clues. None if they lead to no word at all."""
    known = [clue for clue in solver.read(game.clues[:revealed]) if clue.forms]
    found = await solver.shortlist(known)
    if found is None:
        return None
    guesses = [plain(solver.vocabulary.text(word)) for word in found.words.tolist()]
    target = guesses.index(plain(game.solution)) if plain(game.solution) in guesses else None
    return Case(game, guesses, target, *found.features(known, solver.vocabulary))
