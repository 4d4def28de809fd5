"""Learning a ranker from labelled passages, and measuring it on works that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from repetition.detector import best_apart
from repetition.pattern import Pattern
from repetition.runs import Runs
from repetition.speech import speech_of
from rhetoric.ranking.learning import Rows, fit_weights
from rhetoric.ranking.scorer import score
from rhetoric.ranking.weights import Ranker
from rhetoric.text.arrays import Indices
from rhetoric.text.document import Document

# The threshold is the one that comes nearest to both.
WANTED_PRECISION, WANTED_RECALL = 80, 85
# A hit finds a figure if what they share is at least this much of the two together.
LEAST_OVERLAP = 0.3
_FULL_OVERLAP = 0.8


@dataclass(frozen=True)
class Pool:
    """A work's candidates for one figure. `overlaps` is shaped (candidates, labelled figures)."""

    runs: Runs
    values: NDArray[np.float32]
    overlaps: NDArray[np.floating]
    words: int

    @classmethod
    def of(cls, pattern: Pattern, document: Document, figures: Indices) -> "Pool":
        runs = pattern.candidates(speech := speech_of(document))
        ends = np.stack([runs.first, runs.stop - 1])
        start, end = runs.speech.start[ends].min(axis=0)[:, None], runs.speech.end[ends].max(axis=0)[:, None]
        first, last = np.reshape(figures, (-1, 2)).T
        shared = (np.minimum(end, last) - np.maximum(start, first)).clip(0)
        overlaps = shared / (np.maximum(end, last) - np.minimum(start, first))
        return cls(runs, pattern.values(runs, list(pattern.features)), overlaps, int((speech.key >= 0).sum()))

    @property
    def rows(self) -> Rows:
        """A candidate that is part of a figure, or more than one, is partly right."""
        target = (self.overlaps.max(axis=1, initial=0) / _FULL_OVERLAP).clip(max=1)
        return Rows(self.values.T, target, np.ones(len(target)))

    def judge(self, weights: NDArray[np.floating]) -> "Judged":
        """A figure is found once: a second hit on it is false."""
        scores = score(weights.astype(np.float32), self.values)
        hits, free = np.fromiter(best_apart(self.runs, scores), int), np.ones(self.overlaps.shape[1])
        right = np.zeros(len(hits), bool)
        for rank in np.flatnonzero(self.overlaps[hits].any(axis=1)):
            if (overlaps := self.overlaps[hits[rank]] * free).max() >= LEAST_OVERLAP:
                right[rank], free[overlaps.argmax()] = True, 0
        return Judged(scores[hits], right, len(free), self.words)


@dataclass(frozen=True)
class Judged:
    """Hits' scores, and whether each is right, among so many labelled figures and words."""

    scores: NDArray[np.floating]
    right: NDArray[np.bool_]
    figures: int
    words: int

    @classmethod
    def join(cls, parts: Sequence["Judged"]) -> "Judged":
        scores, right = np.hstack([one.scores for one in parts]), np.hstack([one.right for one in parts])
        order = np.argsort(-scores, kind="stable")
        return cls(
            scores[order], right[order], sum(one.figures for one in parts), sum(one.words for one in parts)
        )

    def best_threshold(self) -> float:
        found = np.cumsum(self.right)
        precision, recall = found / np.arange(1, len(found) + 1), found / self.figures
        best = np.minimum(precision / WANTED_PRECISION, recall / WANTED_RECALL).argmax()
        return round(float(self.scores[best]), 2)

    def measures(self, threshold: float) -> dict[str, float]:
        counted, places = self.scores >= threshold, np.flatnonzero(self.right) + 1
        found, figures = int(self.right[counted].sum()), max(self.figures, 1)
        return {
            "figures": self.figures,
            "precision": 100 * found / max(int(counted.sum()), 1),
            "recall": 100 * found / figures,
            "average_precision": float(100 * (np.arange(1, len(places) + 1) / places).sum() / figures),
            "reachable": 100 * len(places) / figures,
            "hits_per_1000_words": 1000 * int(counted.sum()) / max(self.words, 1),
        }


def learn(pattern: Pattern, groups: Sequence[Sequence[Pool]], strength: float) -> tuple[Ranker, Judged]:
    """Weights from all the groups. The threshold and the hits come from leaving each out in turn."""
    features = list(pattern.features.values())
    prior = np.array([pattern.prior.get(name, 0) for name in pattern.features], float)

    def fit(left_out: int | None) -> NDArray[np.float64]:
        rows = [pool.rows for index, group in enumerate(groups) if index != left_out for pool in group]
        return fit_weights(rows, features, prior, strength)

    folds = [(fit(index), group) for index, group in enumerate(groups)]
    crossed = Judged.join([pool.judge(weights) for weights, group in folds for pool in group])
    ranker = Ranker(pattern.family, "default", "spelling", crossed.best_threshold(), {})
    return ranker.with_vector(pattern.features, fit(None)), crossed


def adapt(
    pattern: Pattern, start: Ranker, pools: Sequence[Pool], verdicts: Sequence[NDArray], strength: float
) -> Ranker:
    """Move a ranker towards a reader's verdicts, 1 or 0, each on the candidate that fits its figure best.

    A reader mostly labels hits. So that this does not draw everything up, the other candidates that were
    below the threshold are held to their scores.
    """
    rows, before = [], start.vector(pattern.features)
    for pool, own in zip(pools, verdicts, strict=True):
        if len(pool.runs):
            fits = pool.overlaps.max(axis=0) >= _FULL_OVERLAP
            rows.append(
                Rows(pool.values.T[pool.overlaps.argmax(axis=0)[fits]], own[fits], np.ones(fits.sum()))
            )
            scores = before @ pool.values
            held = (scores < start.threshold) & ~pool.overlaps.any(axis=1)
            rows.append(Rows(pool.values.T[held], expit(scores[held]), np.ones(held.sum())))
    weights = fit_weights(rows, list(pattern.features.values()), before, strength)
    return replace(start.with_vector(pattern.features, weights), name="tuned")
