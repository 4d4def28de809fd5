"""Fits the cosine baseline, whose one parameter is a threshold."""

from collections.abc import Sequence

import numpy as np

from ssn_jax.analysis.metrics import THRESHOLD
from ssn_jax.data.splits import Fold
from ssn_jax.network.module import Network
from ssn_jax.network.training import Trained
from ssn_jax.settings import NetworkSettings
from ssn_jax.views import Sides, take


def best_cut(values: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The cut with the best F1 when values above it are called positive, and that F1 in percent."""
    distinct, place = np.unique(-values, return_inverse=True)
    f1 = 200 * np.bincount(place, labels).cumsum() / (np.bincount(place).cumsum() + labels.sum())
    edges = np.append(-distinct, -distinct[-1] - 1e-3)
    return float(edges[f1.argmax()] + edges[f1.argmax() + 1]) / 2, float(f1.max())


def fit_cosine(settings: NetworkSettings, inputs: Sequence[Sides], labels: np.ndarray, fold: Fold) -> Trained:
    def params(threshold: float) -> dict:
        return {"params": {"view0": {"threshold": np.array(threshold, np.float32)}}}

    def score(threshold: float, examples: np.ndarray) -> np.ndarray:
        return np.asarray(Network(settings).apply(params(threshold), take(inputs, examples)))

    cut, f1 = best_cut(score(0.0, fold.dev), labels[fold.dev])
    threshold = 4 * (THRESHOLD - cut)
    return Trained(params(threshold), 0, score(threshold, fold.dev), score(threshold, fold.test), [f1], [0.0])
