"""Average precision for thousands of weight vectors at once.

Of two million candidates, only a few thousand reach the top under any of the vectors. They are found first,
with no loss: any subset's 200th score is a floor for the true one, and what is below it never counts.
"""

import functools
import itertools
import math
from collections.abc import Mapping, Sequence

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from rhetoric.errors import UserError
from rhetoric.ranking.scorer import DECIMALS, best_first, score, weighted_sum
from rhetoric.system.accelerator import prepare_jax
from rhetoric.text.arrays import Mask

MAX_VECTORS = 1_000_000

Floats = NDArray[np.float32]

_VECTORS_AT_ONCE = 128
_SCORES_AT_ONCE = 1 << 24
_SCREENED_AT_ONCE = 4096
_PROBES = 16


def grid_vectors(start: Mapping[str, float], space: Mapping[str, Sequence[float]]) -> Floats:
    """Every combination of the values in `space`, shaped (vectors, features of `start`)."""
    if (size := math.prod(map(len, space.values()))) > MAX_VECTORS:
        raise UserError(f"the grid has {size:,} points, over the limit of {MAX_VECTORS:,}; use method=random")
    return np.array(list(itertools.product(*(space.get(name, [start[name]]) for name in start))), np.float32)


def random_vectors(
    start: Mapping[str, float], space: Mapping[str, Sequence[float]], count: int, seed: int
) -> Floats:
    """Uniform between each feature's least and greatest value, to two decimals. The first is the start."""
    choices = [space.get(name, [start[name]]) for name in start]
    low, high = np.array([list(map(min, choices)), list(map(max, choices))])
    drawn = np.random.default_rng(seed).uniform(low, high, (count, len(start)))
    drawn[0] = list(start.values())
    return drawn.round(2).clip(low, high).astype(np.float32)


def average_precisions(vectors: Floats, matrix: Floats, is_true: Mask, *, gold: int, top: int) -> Floats:
    """`ap_strict` of the unmerged ranking under each vector. `matrix` is (features, candidates)."""
    prepare_jax()
    jax.config.update("jax_default_matmul_precision", "highest")  # A GPU would otherwise round the weights.
    if matrix.shape[1] > top:
        contenders = _contenders(vectors, matrix, top)
        matrix, is_true = matrix[:, contenders], is_true[contenders]
    if not is_true.any():
        return np.zeros(len(vectors), np.float32)
    return 100 * np.asarray(_precision_sums(vectors, matrix, is_true, min(top, len(is_true)))) / gold


def _contenders(vectors: Floats, matrix: Floats, top: int) -> NDArray[np.intp]:
    """The candidates, in order, that could be in the top under some vector."""
    probes = vectors[np.random.default_rng(0).integers(len(vectors), size=_PROBES)]
    sample = np.unique([best_first(score(probe, matrix), 2 * top) for probe in probes])
    floors = np.asarray(_last_scores(vectors, matrix[:, sample], top)) - 2 * 10**-DECIMALS
    # No feature is negative, so no vector scores a candidate higher than the greatest weights do.
    rest = np.flatnonzero(score(vectors.max(axis=0), matrix) >= floors.min())
    padded = np.resize(rest, (-(-len(rest) // _SCREENED_AT_ONCE), _SCREENED_AT_ONCE))
    passed = np.concatenate([_reach_a_floor(vectors, floors, matrix[:, batch]) for batch in padded])
    return rest[passed[: len(rest)]]


@functools.partial(jax.jit, static_argnames="top")
def _last_scores(vectors: jax.Array, matrix: jax.Array, top: int) -> jax.Array:
    def last(weights: jax.Array) -> jax.Array:
        return jax.lax.top_k(weighted_sum(jnp, weights, matrix), top)[0].min()

    return jax.lax.map(last, vectors, batch_size=_VECTORS_AT_ONCE)


@jax.jit
def _reach_a_floor(vectors: jax.Array, floors: jax.Array, matrix: jax.Array) -> jax.Array:
    # With the floor as one more weight, a batch of vectors is one matrix product and one maximum.
    shifted = jnp.concatenate([vectors, -floors[:, None]], axis=1)
    shifted = jnp.pad(shifted, ((0, -len(vectors) % _VECTORS_AT_ONCE), (0, 0)), mode="edge")
    matrix = jnp.pad(matrix, ((0, 1), (0, 0)), constant_values=1)

    def raise_best(best: jax.Array, batch: jax.Array) -> tuple[jax.Array, None]:
        return jnp.maximum(best, (batch @ matrix).max(axis=0)), None

    batches = shifted.reshape(-1, _VECTORS_AT_ONCE, len(matrix))
    return jax.lax.scan(raise_best, jnp.full(matrix.shape[1], -jnp.inf), batches)[0] >= 0


@functools.partial(jax.jit, static_argnames="top")
def _precision_sums(vectors: jax.Array, matrix: jax.Array, is_true: jax.Array, top: int) -> jax.Array:
    def one(weights: jax.Array) -> jax.Array:
        # top_k puts the earlier of equal scores first, as `best_first` does. It ranks -0.0 below 0.0.
        scores = weighted_sum(jnp, weights, matrix)
        found = is_true[jax.lax.top_k(jnp.where(scores == 0, 0, scores), top)[1]]
        return (found * found.cumsum() / jnp.arange(1, top + 1)).sum()

    # This is vmap over each batch of vectors.
    batch_size = min(_VECTORS_AT_ONCE, max(_SCORES_AT_ONCE // len(is_true), 1))
    return jax.lax.map(one, vectors, batch_size=batch_size)
