"""Accuracy, precision, recall and F1 in percent, with metaphorical as the positive class."""

import numpy as np

METRICS = ("accuracy", "precision", "recall", "f1")

# A score at or above this is metaphorical.
THRESHOLD = 0.5


def measure(
    scores: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None
) -> dict[str, np.ndarray]:
    """Metrics over the last axis of `scores`. `weights` (examples, draws) adds an axis of resampled sets."""
    if weights is None:
        weights = np.ones(len(labels))
    predicted, gold = scores >= THRESHOLD, labels == 1
    hits, claimed, actual = (predicted & gold) @ weights, predicted @ weights, gold @ weights
    return {
        "accuracy": 100 * ((predicted == gold) @ weights) / np.maximum(weights.sum(axis=0), 1),
        "precision": 100 * hits / np.maximum(claimed, 1),
        "recall": 100 * hits / np.maximum(actual, 1),
        "f1": 200 * hits / np.maximum(claimed + actual, 1),
    }


def spread(values: np.ndarray) -> float:
    """The sample standard deviation; 0 for a single value."""
    return float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
