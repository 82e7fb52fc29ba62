"""The learned model: for each block, the chance that it is main content.

Two rounds of gradient-boosted trees, trained by benchmarks/main_text_training.py.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from netres.web.article.context import context_features
from netres.web.article.features import page_features
from netres.web.article.outline import Outline
from netres.web.article.vocabulary import bags_of, vocabulary_features
from netres.web.article.wording import Floats

LEAVES = 16
WEIGHT_UNIT = 0.02  # the vocabulary's weights are stored as whole numbers of this
_CHUNK = 256  # blocks at a time, to stay within the processor's cache


class Forest:
    """Trees of LEAVES leaves, run on all blocks at once (Lucchese et al., "QuickScorer").

    A test that sends a block to the right rules out the leaves on its left, the bits of its mask.
    The leftmost leaf that no test rules out is the one that the block reaches.
    """

    def __init__(self, trees: list[dict[str, list[float]]]) -> None:
        def table(key: str, kind: type) -> Any:
            return np.array([tree[key] for tree in trees], kind)

        self._features = table("features", int).T
        self._thresholds = table("thresholds", np.float32).T[..., None]
        self._masks = table("masks", np.uint16).T[..., None]
        self._leaves = table("leaves", np.float32).ravel()
        self._first_leaf = np.arange(0, len(self._leaves), LEAVES)[:, None]

    def chances(self, features: Floats) -> Floats:
        chunks = range(0, features.shape[1], _CHUNK)
        sums = np.concatenate([self._sums(features[:, at : at + _CHUNK]) for at in chunks])
        chances: Floats = 1 / (1 + np.exp(-sums))
        return chances

    def _sums(self, features: Floats) -> Floats:
        values = features.astype(np.float32)
        out = np.zeros((len(self._first_leaf), values.shape[1]), np.uint16)
        for feature, threshold, mask in zip(
            self._features, self._thresholds, self._masks, strict=True
        ):
            out |= (values.take(feature, axis=0) > threshold) * mask
        leaf = np.bitwise_count(out & ~(out + 1))
        sums: Floats = self._leaves.take(self._first_leaf + leaf).sum(axis=0, dtype=float)
        return sums


def score_blocks(outline: Outline, title: str, description: str) -> Floats:
    weights, first, second = _model()
    vocabulary = list(vocabulary_features(outline, bags_of(outline), weights))
    features = np.concatenate([page_features(outline, title, description), vocabulary])
    context = context_features(outline, first.chances(features))
    return second.chances(np.concatenate([features, context]))


@cache
def _model() -> tuple[Floats, Forest, Forest]:
    model = json.loads(files(__package__).joinpath("model.json").read_bytes())
    weights = np.array(model["vocabulary"]) * WEIGHT_UNIT
    return weights, Forest(model["first"]), Forest(model["second"])
