"""From a text to its best figures, parsing only the passages that could hold one.

A score is a shallow part, known from the tokens alone, plus a syntactic part that cannot exceed a known
amount. So each candidate has a ceiling before any parsing. Candidates are parsed from the highest ceiling
down, until no ceiling reaches the threshold or the last hit that was asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chiasmus.analysis import Analysis
from chiasmus.candidates import Candidates
from chiasmus.features import FEATURES
from rhetoric.ranking.scorer import DECIMALS, best_first, score
from rhetoric.ranking.weights import Ranker
from rhetoric.text.arrays import Indices

# A word pairs with this many of its next occurrences. One that recurs four times inside is no figure.
REACH = 4

_SCORED_AT_ONCE = 1 << 16
_MERGED_AT_ONCE = 1 << 12
_FIRST_ROUND_PER_HIT = 10
_ROUND_GROWTH = 3


@dataclass(frozen=True)
class Ranking:
    """Figures, best first, with an analysis in which all of them are parsed."""

    analysis: Analysis
    candidates: Candidates
    scores: NDArray[np.float32]


def rank_figures(
    analysis: Analysis, ranker: Ranker, *, top: int, window: int, workers: int = 1, exhaustive: bool = False
) -> Ranking:
    """The `top` best figures and all that reach the threshold, with overlapping candidates merged."""
    if analysis.syntax is None and (exhaustive or ranker.match == "lemma"):
        analysis = analysis.parsed(workers=workers)
    candidates = analysis.candidates(ranker.match, window, reach=REACH)
    shallow = [name for name in ranker.features if FEATURES[name].parsed_up_to is None]
    if analysis.syntax is not None or shallow == ranker.features:
        return _best(analysis, ranker, candidates, score_candidates(analysis, ranker, candidates), top)

    ceiling = score_candidates(analysis, ranker, candidates, shallow) + syntactic_gain(ranker)
    descending = -np.sort(-ceiling)
    scores = np.full(len(ceiling), -np.inf, np.float32)
    ranking = Ranking(analysis, candidates[:, :0], scores[:0])
    taken = 0
    while True:
        enough = len(ranking.scores) >= top
        bar = min([ranker.threshold, *ranking.scores[top - 1 : top]]) if enough else -np.inf
        needed = int(np.count_nonzero(ceiling >= bar))
        if needed <= taken:
            return ranking
        step = max(
            taken * _ROUND_GROWTH,
            top * _FIRST_ROUND_PER_HIT,
            int(np.count_nonzero(ceiling >= ranker.threshold)),
        )
        chosen = np.flatnonzero(ceiling >= descending[min(needed, step) - 1])
        new, taken = chosen[np.isinf(scores[chosen])], len(chosen)
        analysis = analysis.parsed(workers=workers, around=candidates[:, chosen])
        scores[new] = score_candidates(analysis, ranker, candidates[:, new])
        ranking = _best(analysis, ranker, candidates[:, chosen], scores[chosen], top)


def syntactic_gain(ranker: Ranker) -> float:
    """The most that the parse can add to a score, with room for rounding."""
    gains = (max(weight, 0) * (FEATURES[name].parsed_up_to or 0) for name, weight in ranker.weights.items())
    return sum(gains) + 2 * 10**-DECIMALS


def score_candidates(
    analysis: Analysis, ranker: Ranker, candidates: Candidates, features: Sequence[str] | None = None
) -> NDArray[np.float32]:
    """Scores from these features, or all of the ranker's, without holding every feature value at once."""
    features = ranker.features if features is None else features
    scores = np.empty(candidates.shape[1], np.float32)
    for start in range(0, len(scores), _SCORED_AT_ONCE):
        batch = slice(start, start + _SCORED_AT_ONCE)
        scores[batch] = score(
            ranker.vector(features), analysis.features(features, ranker.match, candidates[:, batch])
        )
    return scores


def merge(
    candidates: Candidates, scores: NDArray[np.floating], top: int, threshold: float = np.inf
) -> Indices:
    """Going down the ranking, the candidates that overlap no better one that was kept.

    Stops after `top` of them, or at the threshold if that comes later.
    """
    taken = np.zeros(int(candidates[3].max(initial=0)) + 1, bool)
    kept: list[int] = []
    seen = 0
    while seen < len(scores):
        order = best_first(scores, max(_MERGED_AT_ONCE, seen * 8))
        for batch in np.split(order[seen:], range(_MERGED_AT_ONCE, len(order) - seen, _MERGED_AT_ONCE)):
            batch = batch[~(taken[candidates[0, batch]] | taken[candidates[3, batch]])]
            for index, first, last in zip(batch.tolist(), *candidates[::3, batch].tolist(), strict=True):
                if len(kept) >= top and round(float(scores[index]), DECIMALS) < threshold:
                    return np.array(kept, np.intp)
                if not taken[first : last + 1].any():
                    taken[first : last + 1] = True
                    kept.append(index)
        seen = len(order)
    return np.array(kept, np.intp)


def _best(
    analysis: Analysis, ranker: Ranker, candidates: Candidates, scores: NDArray[np.float32], top: int
) -> Ranking:
    kept = merge(candidates, scores, top, ranker.threshold)
    return Ranking(analysis, candidates[:, kept], scores[kept])
