"""Learning a ranker's weights: logistic regression, drawn towards a starting ranker.

    loss(w) = sum_i cost_i * cross_entropy(target_i, sigmoid(w . x_i))  +  strength / 2 * |w - prior|^2

plus a small L1 term on the weights that the start lacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits

from rhetoric.ranking.features import Feature

# The L1 cost of a weight that the start lacks. It keeps idle features out of the explanations.
_TOLL = 0.5


@dataclass(frozen=True)
class Rows:
    values: NDArray[np.float32]  # (rows, features)
    target: NDArray[np.float64]
    cost: NDArray[np.float64]


def fit_weights(
    parts: Sequence[Rows], features: Sequence[Feature], prior: NDArray[np.floating], strength: float
) -> NDArray[np.float64]:
    """Weights that keep each feature's sign."""
    values = np.vstack([rows.values for rows in parts], dtype=np.float64)
    target, cost = np.hstack([rows.target for rows in parts]), np.hstack([rows.cost for rows in parts])
    # The base score sets the odds of a figure, of which a ranker made only to rank knows nothing.
    pull = np.array(
        [
            strength / 100 if (one.name, start) == ("base", 0) else strength
            for one, start in zip(features, prior, strict=True)
        ]
    )
    # The search moves in steps of about one standard deviation of each feature, and so ends much sooner.
    unit = 1 / np.maximum(values[target > 0].std(axis=0), 0.3) if target.any() else np.ones(len(features))

    def loss(steps: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = steps * unit
        logits, away = values @ weights, weights - prior
        value = cost @ (np.logaddexp(0, logits) - target * logits) + pull @ away**2 / 2 + toll @ weights
        return value, ((cost * (expit(logits) - target)) @ values + pull * away + toll) * unit

    # A weight that a user has set against its feature's sign is left free.
    signs = [one.sign if one.sign * start >= 0 else 0 for one, start in zip(features, prior, strict=True)]
    toll = _TOLL * np.array(signs) * (prior == 0)
    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    options = {"maxiter": 1000, "maxcor": 40, "ftol": 1e-9}
    with threadpool_limits(1):  # On products this small, threads only wait for each other.
        found = minimize(loss, prior / unit, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return found.x * unit
