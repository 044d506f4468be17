"""Gradient descent for the ranking, and the calibration of its probabilities."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from knowledge.fitting.cases import Case
from knowledge.records import Array
from knowledge.solver.model import FULL_GAME, Model
from knowledge.solver.shortlist import LINK_FEATURES, WORD_FEATURES

NETWORKS = 4
LINK_UNITS = 8
WORD_UNITS = 4
STEPS = 900
BATCH = 32
LEARNING_RATE = 0.02
WEIGHT_DECAY = 0.001
_UNCALIBRATED = np.tile(np.array([1, -50], np.float32), (FULL_GAME, 1))


def train(cases: Sequence[Case]) -> Model:
    """Several small networks, whose mean is steadier than any one, joined into a single model."""
    solvable = [case for case in cases if case.target is not None]
    networks = [_descend(solvable, np.random.default_rng(seed)) for seed in range(NETWORKS)]
    parts = {name: [network[name] for network in networks] for name in networks[0]}
    joined = {name: np.concatenate(arrays, axis=-1) for name, arrays in parts.items()}
    joined["pooled"] = block_diag(*parts["pooled"])
    joined["word_score"] = np.sum(parts["word_score"], axis=0)
    for name in ("hidden_score", "pooled_score", "word_score"):
        joined[name] /= NETWORKS
    return Model(joined, _UNCALIBRATED)


def _descend(cases: list[Case], random: np.random.Generator) -> dict[str, Array]:
    """Adam on the softmax's cross-entropy, with the step falling to zero."""
    shapes = {
        "link": (len(LINK_FEATURES), LINK_UNITS), "link_bias": (LINK_UNITS,),
        "pooled": (LINK_UNITS, WORD_UNITS), "word": (len(WORD_FEATURES), WORD_UNITS),
        "word_bias": (WORD_UNITS,), "hidden_score": (WORD_UNITS,), "pooled_score": (LINK_UNITS,),
        "word_score": (len(WORD_FEATURES),),
    }  # fmt: skip
    weights = {n: random.normal(0, 0.2, shape).astype(np.float32) for n, shape in shapes.items()}
    weights["link_bias"] += 0.5
    weights["word_bias"] += 0.5
    model = Model(weights, _UNCALIBRATED)
    by_clues = defaultdict(list)
    for case in cases:
        by_clues[case.clues].append(case)
    momentum = {name: np.zeros_like(array) for name, array in weights.items()}
    variance = {name: np.zeros_like(array) for name, array in weights.items()}
    for step in range(1, STEPS + 1):
        # A batch's games must have as many clues as each other.
        alike = by_clues[cases[random.integers(len(cases))].clues]
        batch = [alike[at] for at in random.permutation(len(alike))[:BATCH]]
        rate = LEARNING_RATE * (1 - step / STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for name, gradient in gradients(model, batch).items():
            gradient = gradient / BATCH + WEIGHT_DECAY * weights[name] * ("bias" not in name)
            momentum[name] += 0.1 * (gradient - momentum[name])
            variance[name] += 0.01 * (gradient**2 - variance[name])
            weights[name] -= rate * momentum[name] / (np.sqrt(variance[name]) + 1e-6)
    return weights


def gradients(model: Model, batch: list[Case]) -> dict[str, Array]:
    """Of the summed cross-entropy, by backpropagation through `Model.layers`."""
    link_features = np.concatenate([case.link_features for case in batch])
    word_features = np.concatenate([case.word_features for case in batch])
    sizes = np.array([len(case.guesses) for case in batch])
    starts = sizes.cumsum() - sizes
    links, pooled, hidden, scores = model.layers(link_features, word_features)
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
    d_scores = odds / np.add.reduceat(odds, starts).repeat(sizes)
    d_scores[starts + [case.target for case in batch]] -= 1
    weights = model.weights
    d_hidden = np.outer(d_scores, weights["hidden_score"]) * (hidden > 0)
    d_pooled = np.outer(d_scores, weights["pooled_score"]) + d_hidden @ weights["pooled"].T
    d_links = (d_pooled[:, None, :] / links.shape[1] * (links > 0)).reshape(-1, links.shape[2])
    return {
        "link": link_features.reshape(len(d_links), -1).T @ d_links,
        "link_bias": d_links.sum(axis=0),
        "pooled": pooled.T @ d_hidden,
        "word": word_features.T @ d_hidden,
        "word_bias": d_hidden.sum(axis=0),
        "hidden_score": d_scores @ hidden,
        "pooled_score": d_scores @ pooled,
        "word_score": d_scores @ word_features,
    }


def calibrate(scored: Sequence[tuple[Case, Array]]) -> Array:
    """For each number of clues, the scale and the "none" score that make first guesses honest."""
    rows = []
    for clues in range(1, FULL_GAME + 1):
        alike = [(case, scores) for case, scores in scored if case.clues == clues]
        rows.append(_calibrate(alike) if alike else _UNCALIBRATED[0])
    return np.array(rows, np.float32)


def _calibrate(scored: list[tuple[Case, Array]]) -> Array:
    table = np.full((len(scored), max(len(scores) for _, scores in scored)), -1e3)
    for row, (_, scores) in zip(table, scored, strict=True):
        row[: len(scores)] = scores
    best = table.max(axis=1)
    is_right = np.array([case.target == scores.argmax() for case, scores in scored])

    def loss(parameters: Array) -> float:
        scale, none = abs(parameters[0]), parameters[1]
        rivals = np.exp(scale * (table - best[:, None])).sum(axis=1)
        chance = (1 / (rivals + np.exp((none - scale * best).clip(max=50)))).clip(1e-4, 1 - 1e-4)
        return float(-np.log(np.where(is_right, chance, 1 - chance)).mean())

    scale, none = minimize(loss, [1.0, np.median(best) - 2], method="Nelder-Mead").x
    return np.array([abs(scale), none])
