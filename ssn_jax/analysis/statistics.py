"""How sure a mean F1 is, and whether two systems differ, given both the seeds and a small test set."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from ssn_jax.analysis.metrics import measure, spread
from ssn_jax.analysis.predictions import Predictions

DRAWS = 10_000

# Resampled test sets are made this many cells at a time, which bounds memory on large ones.
_BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Difference:
    """Mean F1 of one system minus another's, with a 95% interval and a two-sided p-value."""

    mean: float
    low: float
    high: float
    p: float


def seed_interval(values: np.ndarray) -> tuple[float, float] | tuple[None, None]:
    """Student's 95% interval for the mean over seeds, on this test set."""
    if len(values) < 2:
        return None, None
    half = stats.t.ppf(0.975, len(values) - 1) * spread(values) / np.sqrt(len(values))
    return float(values.mean() - half), float(values.mean() + half)


def resampled_f1(predictions: Predictions, *, stream: int) -> np.ndarray:
    """Mean F1 with both the seeds and the test pairs drawn again with replacement, DRAWS times.

    Systems with the same test set get the same draws of pairs, which is what pairs a comparison. They
    get their own draws of seeds from `stream`: seed 3 of one network has nothing in common with seed 3 of
    another.
    """
    seeds, size = predictions.scores.shape
    pairs_random, seeds_random = np.random.default_rng(0), np.random.default_rng([1, stream])
    means = []
    for block in np.array_split(np.arange(DRAWS), min(DRAWS, -(-DRAWS * size // _BLOCK_CELLS))):
        pair_counts = pairs_random.multinomial(size, np.full(size, 1 / size), len(block)).T.astype(np.float32)
        seed_counts = seeds_random.multinomial(seeds, np.full(seeds, 1 / seeds), len(block)).T
        f1 = measure(predictions.scores, predictions.labels, pair_counts)["f1"]
        means.append((f1 * seed_counts).sum(axis=0) / seeds)
    return np.concatenate(means)


def difference(observed: float, draws: np.ndarray) -> Difference:
    """Summarise the differences between two systems' `resampled_f1`."""
    low, high = np.percentile(draws, [2.5, 97.5])
    smaller_side = min(np.sum(draws <= 0), np.sum(draws >= 0))
    return Difference(
        observed, float(low), float(high), float(min(1, 2 * (smaller_side + 1) / (len(draws) + 1)))
    )


def holm(p_values: list[float]) -> list[float]:
    """Holm's correction for making several comparisons."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).tolist()
