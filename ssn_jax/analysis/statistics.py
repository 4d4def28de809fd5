"""How sure a mean F1 is, and whether two systems differ, given both the seeds and a small test set."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri, stdtrit

from ssn_jax.analysis.metrics import measure, spread
from ssn_jax.analysis.predictions import Predictions

DRAWS = 10_000

# Resampled test sets are made this many cells at a time, which bounds memory on large ones.
_BLOCK_CELLS = 4_000_000
_LEAST_P = 1e-4


@dataclass(frozen=True)
class Estimate:
    """A system's mean F1, or one system's less another's, with what makes it uncertain.

    Attributes:
        draws: The mean again on each resampled test set.
        seeds: Each seed's F1, for each system that draws at random.
    """

    mean: float
    draws: np.ndarray
    seeds: tuple[np.ndarray, ...]

    @classmethod
    def of(cls, predictions: Predictions, *, is_random: bool = True, draws: int = DRAWS) -> "Estimate":
        """Systems with the same test set get the same draws of pairs, which is what pairs a comparison."""
        size, random, means = len(predictions.labels), np.random.default_rng(0), []
        for block in np.array_split(np.arange(draws), min(draws, -(-draws * size // _BLOCK_CELLS))):
            counts = random.multinomial(size, np.full(size, 1 / size), len(block)).T.astype(np.float32)
            means.append(measure(predictions.scores, predictions.labels, counts)["f1"].mean(axis=0))
        f1 = predictions.metrics["f1"]
        return cls(float(f1.mean()), np.concatenate(means), (f1,) * is_random)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.mean - other.mean, self.draws - other.draws, self.seeds + other.seeds)

    @property
    def is_testable(self) -> bool:
        """One seed says nothing of how far another would differ."""
        return all(len(f1) > 1 for f1 in self.seeds)

    def margin(self, level: float) -> float:
        """Half the interval that misses with at most this chance.

        Each source of error is stretched by its own quantile before they are added (Banerjee 1961). Unlike a
        bootstrap over seeds, or Welch's degrees of freedom, that holds for two seeds too.
        """
        return float(
            np.hypot.reduce(
                [ndtri(1 - level / 2) * self.draws.std(), *(_over_seeds(f1, level) for f1 in self.seeds)]
            )
        )

    def interval(self) -> tuple[float, float] | tuple[None, None]:
        return (
            (self.mean - self.margin(0.05), self.mean + self.margin(0.05))
            if self.is_testable
            else (None, None)
        )

    def p(self) -> float:
        """Two-sided, against a true value of zero."""
        if self.margin(_LEAST_P) < abs(self.mean):
            return _LEAST_P
        return (
            brentq(lambda level: self.margin(level) - abs(self.mean), _LEAST_P, 1)
            if abs(self.mean) > 1e-9
            else 1.0
        )


def seed_interval(values: np.ndarray) -> tuple[float, float] | tuple[None, None]:
    """Student's 95% interval for the mean over seeds, on this test set."""
    if len(values) < 2:
        return None, None
    return float(values.mean() - _over_seeds(values, 0.05)), float(values.mean() + _over_seeds(values, 0.05))


def _over_seeds(values: np.ndarray, level: float) -> float:
    return stdtrit(len(values) - 1, 1 - level / 2) * spread(values) / np.sqrt(len(values))


def holm(p_values: list[float]) -> list[float]:
    """Holm's correction for making several comparisons."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).tolist()
