"""The linear model of Dubremetz and Nivre, f(r) = sum of x_i * w_i."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetoric.text.arrays import Indices

DECIMALS = 3


def weighted_sum(xp: Any, weights: Any, matrix: Any) -> Any:
    """The score of each column. Rounding makes equal sums tie, in whatever order their terms were added.

    A search over weights compiles this with `jax.numpy`. One ranker takes less time in NumPy than JAX takes
    to load.
    """
    return xp.round(xp.einsum("f,fc->c", weights, matrix), DECIMALS)


def score(weights: NDArray[np.float32], matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scores from a weight for each feature and a matrix shaped (features, candidates)."""
    return weighted_sum(np, weights.astype(float), matrix).astype(np.float32)


def best_first(scores: NDArray[np.floating], top: int) -> Indices:
    """The indices of the `top` highest scores. Of equal scores, the earliest in the text comes first."""
    bar = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    high = np.flatnonzero(scores >= bar)
    return high[np.argsort(-scores[high], kind="stable")[:top]]
