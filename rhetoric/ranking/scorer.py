"""The linear model of Dubremetz and Nivre, f(r) = sum of x_i * w_i, compiled once for every ranker."""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from rhetoric.system.accelerator import enable_compilation_cache
from rhetoric.text.arrays import Indices

# Candidates are scored in batches of one size, so that one compilation serves every text.
_BATCH_CANDIDATES = 1 << 13
DECIMALS = 3


def weighted_sum(weights: jax.Array, matrix: jax.Array) -> jax.Array:
    """The score of each column. Rounding makes equal sums tie, in whatever order their terms were added."""
    return jnp.round(jnp.dot(weights, matrix, precision="highest"), DECIMALS)


@functools.cache
def _compiled() -> Callable[[NDArray, NDArray], jax.Array]:
    enable_compilation_cache()
    return jax.jit(weighted_sum)


def score(weights: NDArray[np.float32], matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scores from a weight for each feature and a matrix shaped (features, candidates)."""
    scores = np.empty(matrix.shape[1], np.float32)
    for start in range(0, len(scores), _BATCH_CANDIDATES):
        batch = matrix[:, start : start + _BATCH_CANDIDATES]
        size = batch.shape[1]
        padded = np.pad(batch, ((0, 0), (0, _BATCH_CANDIDATES - size)))
        scores[start : start + size] = np.asarray(_compiled()(weights, padded))[:size]
    return scores


def best_first(scores: NDArray[np.floating], top: int) -> Indices:
    """The indices of the `top` highest scores. Of equal scores, the earliest in the text comes first."""
    bar = np.partition(scores, -top)[-top] if top < len(scores) else -np.inf
    high = np.flatnonzero(scores >= bar)
    return high[np.argsort(-scores[high], kind="stable")[:top]]
