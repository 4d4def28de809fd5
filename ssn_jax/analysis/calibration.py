"""From a network's scores to probabilities, and from probabilities to a threshold."""

import numpy as np

from rhetoric.errors import UserError
from ssn_jax.model import log_odds

_BINS = 5
_FEWEST_HITS = 50


def fit_calibration(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Platt's slope and intercept for the log-odds. The classes weigh the same, so 0.5 is even odds."""
    from sklearn.linear_model import LogisticRegression

    fit = LogisticRegression(class_weight="balanced").fit(log_odds(scores)[:, None], labels)
    return float(fit.coef_[0, 0]), float(fit.intercept_[0])


def reliability(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each fifth of the scale that holds a score: their count, their mean, and the share of metaphors."""
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    counts, score_sums, label_sums = (np.bincount(bins, weights) for weights in (None, scores, labels))
    used = counts > 0
    return counts[used], score_sums[used] / counts[used], label_sums[used] / counts[used]


def calibration_error(scores: np.ndarray, labels: np.ndarray) -> float:
    """The mean gap, in points, between scores and the share of metaphors among pairs that score alike."""
    counts, mean_scores, shares = reliability(scores, labels)
    return 100 * float(np.average(np.abs(mean_scores - shares), weights=counts))


def lowest_threshold(scores: np.ndarray, labels: np.ndarray, *, precision: float) -> float:
    """The lowest of 0.50, 0.51, ... 0.99 from which that share of at least 50 hits is right."""
    for percent in range(50, 100):
        hits = labels[scores >= percent / 100]
        if len(hits) >= _FEWEST_HITS and hits.mean() >= precision:
            return percent / 100
    raise UserError(
        f"no threshold gives a precision of {precision:.0%}; train this model on more data or for longer"
    )
