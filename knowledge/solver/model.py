"""The fitted ranking: a small network over each link, summed, then one over the whole word."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from knowledge.records import Array
from knowledge.solver.shortlist import LINK_FEATURES, WORD_FEATURES

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
FULL_GAME = 5
_NAMED_ROWS = {"link": LINK_FEATURES, "word": WORD_FEATURES, "word_score": WORD_FEATURES}


@dataclass
class Model:
    """`calibration` gives, by number of clues, a scale for the scores and the score of "none"."""

    weights: dict[str, Array]
    calibration: Array

    @classmethod
    def load(cls, *, with_lexicon: bool, path: Path = WEIGHTS_FILE) -> Self:
        stored = json.loads(path.read_text("utf-8"))[profile_name(with_lexicon)]
        arrays = {
            name: np.array(
                [rows[row] for row in _NAMED_ROWS[name]] if name in _NAMED_ROWS else rows,
                np.float32,
            )
            for name, rows in stored.items()
        }
        calibration = arrays.pop("calibration")
        return cls(arrays, calibration)

    def as_json(self) -> dict[str, Any]:
        arrays = self.weights | {"calibration": self.calibration}
        rounded = {name: array.astype(float).round(3).tolist() for name, array in arrays.items()}
        return {
            name: dict(zip(_NAMED_ROWS[name], rows, strict=True)) if name in _NAMED_ROWS else rows
            for name, rows in rounded.items()
        }

    def layers(
        self, link_features: Array, word_features: Array
    ) -> tuple[Array, Array, Array, Array]:
        """The activations of links, their mean and the words', and last the words' scores."""
        weights = self.weights
        words, clues, features = link_features.shape
        links = link_features.reshape(-1, features) @ weights["link"]
        links += weights["link_bias"]
        links = np.maximum(links, 0, out=links).reshape(words, clues, -1)
        pooled = np.full(clues, 1 / clues, np.float32) @ links
        hidden = pooled @ weights["pooled"] + word_features @ weights["word"]
        hidden = np.maximum(hidden + weights["word_bias"], 0)
        scores = hidden @ weights["hidden_score"] + pooled @ weights["pooled_score"]
        return links, pooled, hidden, scores + word_features @ weights["word_score"]

    def scores(self, link_features: Array, word_features: Array) -> Array:
        return self.layers(link_features, word_features)[-1]

    def probabilities(self, scores: Array, clues: int) -> Array:
        """The chance of each word. What is left of 1 is the chance that none of them is right."""
        scale, none = self.calibration[min(clues, FULL_GAME) - 1].tolist()
        logits = scores.astype(np.float64) * scale
        odds = np.exp(logits - logits.max())
        chances: Array = odds / (odds.sum() + np.exp(min(none - logits.max(), 50)))
        return chances


def profile_name(with_lexicon: bool) -> str:
    return "with_lexicon" if with_lexicon else "without_lexicon"
