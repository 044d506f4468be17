"""Scores a solver on games whose solutions are known."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from knowledge import PAPER_THRESHOLD
from knowledge.games import Game
from knowledge.solver import Method, Solver
from knowledge.words import plain

_DEPTH = 100
_CALIBRATION_BINS = 10
_Z_95 = 1.96


@dataclass(frozen=True)
class Outcome:
    """The solution's place among the candidates, from 1, and the first guess's confidence."""

    rank: int | None
    confidence: float
    guess: str | None = None
    seconds: float = 0

    @classmethod
    def of(
        cls, guesses: Sequence[str], solution: str, confidence: float, seconds: float = 0
    ) -> Self:
        wanted = plain(solution)
        ranks = (rank for rank, guess in enumerate(guesses, start=1) if plain(guess) == wanted)
        return cls(next(ranks, None), confidence, guesses[0] if guesses else None, seconds)


@dataclass(frozen=True)
class Report:
    games: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    top5: float
    top100: float
    mrr: float
    calibration_error: float
    ms_per_game: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        ranks = np.array([outcome.rank or math.inf for outcome in outcomes])
        confidences = np.array([outcome.confidence for outcome in outcomes])
        bins = np.minimum(confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        gaps = np.bincount(bins, confidences - (ranks == 1))
        accuracy = float(np.mean(ranks == 1))
        return cls(
            games=len(ranks),
            accuracy=accuracy,
            accuracy_interval=_wilson_interval(accuracy, len(ranks)),
            top5=float(np.mean(ranks <= 5)),
            top100=float(np.mean(ranks <= _DEPTH)),
            mrr=float(np.mean(1 / ranks)),
            calibration_error=float(np.abs(gaps).sum() / len(ranks)),
            ms_per_game=1000 * float(np.mean([outcome.seconds for outcome in outcomes])),
        )


def _wilson_interval(share: float, trials: int) -> tuple[float, float]:
    spread = _Z_95**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return centre - half, centre + half


async def play(
    solver: Solver,
    games: Sequence[Game],
    method: Method = Method.RANKED,
    threshold: int = PAPER_THRESHOLD,
) -> list[Outcome]:
    outcomes = []
    for game in games:
        start = time.perf_counter()
        solution = await solver.solve(
            game.clues, method=method, threshold=threshold, top=_DEPTH, tally=False
        )
        seconds = time.perf_counter() - start
        guesses = [candidate.word for candidate in solution.candidates]
        confidence = solution.candidates[0].confidence if guesses else 0
        outcomes.append(Outcome.of(guesses, game.solution, confidence, seconds))
    return outcomes
