"""The learned model: for each block, the chance that it is main content.

It is the mean of gradient-boosted trees and a small neural network, which err on different pages.
benchmarks/main_text_training.py trains both.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from netres.extract.article.features import as_table, page_features
from netres.extract.article.outline import Outline
from netres.extract.article.vocabulary import bags_of, vocabulary_features
from netres.extract.article.wording import Floats, numbered

LEAVES = 16
WEIGHT_UNIT = 0.02  # the vocabulary's weights are stored as whole numbers of this
_SURE = 3  # log odds: a chance under 0.05 or over 0.95
_BLAS_BLOCKS = 16
_CHUNK = 256  # blocks at a time, to stay within the processor's cache


class Forest:
    """Trees of LEAVES leaves, run on all blocks at once (Lucchese et al., "QuickScorer").

    A test that sends a block to the right rules out the leaves on its left, the bits of its mask.
    The leftmost leaf that no test rules out is the one that the block reaches.
    """

    def __init__(self, trees: list[dict[str, list[float]]]) -> None:
        def table(key: str, kind: type) -> Any:
            return np.array([tree[key] for tree in trees], kind)

        # The trees have many tests in common, and each is made once.
        features, thresholds = (
            table(key, float).T.ravel().tolist() for key in ("features", "thresholds")
        )
        tests, places = numbered(zip(features, thresholds, strict=True))
        self._features = np.array([feature for feature, _ in tests], int)
        self._thresholds = np.array([[threshold] for _, threshold in tests], np.float32)
        self._tests = places.reshape(-1, len(trees))
        self._masks = table("masks", np.uint16).T[..., None].copy()
        self._leaves = table("leaves", np.float32).ravel().astype(float)
        self._first_leaf = np.arange(0, len(self._leaves), LEAVES)[:, None]

    def log_odds(self, values: Floats) -> Floats:
        is_right = values.take(self._features, axis=0) > self._thresholds
        masks = is_right.astype(np.uint16).take(self._tests, axis=0)
        masks *= self._masks
        out = np.bitwise_or.reduce(masks)
        leaf = np.bitwise_count(out & ~(out + 1))
        sums: Floats = self._leaves.take(self._first_leaf + leaf).sum(axis=0)
        return sums


class Network:
    """One hidden layer of rectified linear units."""

    def __init__(self, layers: dict[str, list[Any]]) -> None:
        self._layers = {name: np.array(values, np.float32) for name, values in layers.items()}

    def log_odds(self, values: Floats) -> Floats:
        # For a larger product BLAS starts threads, which then spin on every core.
        layers, count = self._layers, values.shape[1]
        padded = np.zeros((len(values), count + -count % _BLAS_BLOCKS), np.float32)
        padded[:, :count] = compress(values)
        units = layers["hidden"] @ padded.reshape(len(values), -1, _BLAS_BLOCKS).swapaxes(0, 1)
        units += layers["hidden_bias"][:, None]
        np.maximum(units, 0, out=units)
        sums: Floats = (layers["output"] @ units).ravel()[:count] + layers["output_bias"]
        return sums


def compress(values: Floats) -> Floats:
    """Brings counts in the thousands and shares below one to about the same scale."""
    sizes: Floats = np.abs(values)
    sizes *= 4
    return np.copysign(np.log1p(sizes, out=sizes), values, out=sizes)


def mean_chances(features: Floats, forest: Forest, network: Network) -> Floats:
    """The trees cost the most, and are asked only where the network is in doubt."""
    log_odds = np.array([_in_chunks(network, features)] * 2, float)
    if len(doubtful := (np.abs(log_odds[0]) < _SURE).nonzero()[0]):
        log_odds[1, doubtful] = _in_chunks(forest, features.take(doubtful, axis=1))
    halves = 0.5 / (1 + np.exp(-np.maximum(log_odds, -30)))
    chances: Floats = halves[0] + halves[1]
    return chances


def _in_chunks(model: Forest | Network, features: Floats) -> Floats:
    starts = range(0, features.shape[1], _CHUNK)
    return np.concatenate([model.log_odds(features[:, at : at + _CHUNK]) for at in starts])


def score_blocks(outline: Outline) -> Floats:
    weights, forest, network = _model()
    rows = page_features(outline)
    rows += vocabulary_features(outline, bags_of(outline), weights)
    return mean_chances(as_table(rows), forest, network)


@cache
def _model() -> tuple[Floats, Forest, Network]:
    model = json.loads(files(__package__).joinpath("model.json").read_bytes())
    weights = np.array(model["vocabulary"]) * WEIGHT_UNIT
    return weights, Forest(model["trees"]), Network(model["network"])
