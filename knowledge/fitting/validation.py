"""Cross-validation: no game is scored by a model that was fitted on it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge.evaluation import Outcome
from knowledge.fitting.cases import Case
from knowledge.fitting.training import calibrate, train
from knowledge.games import Game
from knowledge.records import Array
from knowledge.solver.model import FULL_GAME, Model
from knowledge.words import plain

FOLDS = 5
_MIN_TRAINING_CLUES = FULL_GAME - 1


def fold_of(game: Game) -> int:
    """By solution, so that a game repeated in another set stays on the same side."""
    return zlib.crc32(plain(game.solution).encode()) % FOLDS


@dataclass
class Fit:
    """The model fitted on everything, and each case's outcome when it was held out."""

    model: Model
    outcomes: list[Outcome]


def cross_validate(cases: Sequence[Case]) -> Fit:
    training = [case for case in cases if case.clues >= _MIN_TRAINING_CLUES]
    folds = [fold_of(case.game) for case in cases]
    models = [train([c for c in training if fold_of(c.game) != fold]) for fold in range(FOLDS)]
    scored: list[tuple[Case, Array]] = [
        (case, case.scores(models[fold])) for case, fold in zip(cases, folds, strict=True)
    ]
    final = train(training)
    for fold, model in enumerate(models):
        model.calibration = calibrate([s for s, f in zip(scored, folds, strict=True) if f != fold])
    final.calibration = calibrate(scored)
    outcomes = [
        case.outcome(s, models[fold]) for (case, s), fold in zip(scored, folds, strict=True)
    ]
    return Fit(final, outcomes)
