"""What the chiasmus ranker learns from, and cross-validation.

Two kinds of row enter the loss of `rhetoric.ranking.learning`. One says whether a candidate is a figure. The
other is the difference between a true figure and a candidate that overlaps it, and says that the right four
words should come first: since overlapping candidates merge, that is all that matters about a duplicate.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from chiasmus.candidates import Candidates
from chiasmus.features import FEATURES
from chiasmus.stages import REACH, merge, score_candidates
from chiasmus.study.judged_texts import Corpus
from chiasmus.study.judgments import Verdict
from chiasmus.study.measures import average_precision
from rhetoric.ranking.learning import Rows, fit_weights
from rhetoric.ranking.scorer import best_first
from rhetoric.ranking.weights import Ranker
from rhetoric.review.stand_off import author_of
from rhetoric.runs.results import Row
from rhetoric.text.arrays import Indices, Mask

# Of a large corpus, learning sees the judged candidates, this many of the best by each ranker tried so far,
# and a sample of this size that stands for the rest.
_HARD_CANDIDATES = 30_000
_SAMPLED_CANDIDATES = 20_000
# Each of a figure's n rivals counts for this over sqrt(n), so that a long figure does not drown the rest.
_RIVAL_COST = 2
# Held-out stretches are this long, so that a figure and its duplicates nearly always stay together.
_FOLD_TOKENS = 2000


@dataclass(frozen=True)
class Costs:
    """How much each kind of row counts. A judged candidate counts 1."""

    example: float = 1.0  # a model-labelled figure
    example_false: float = 1.0  # a false candidate in those examples
    unjudged: float = 1.0  # nearly always false
    borderline_target: float = 0.5


@dataclass(frozen=True)
class Pool:
    """The candidates of one corpus that learning sees. `stands_for` is above 1 in the sampled rest."""

    corpus: Corpus
    candidates: Candidates
    matrix: NDArray[np.float32]
    verdicts: NDArray[np.int8]
    stands_for: NDArray[np.float64]
    figure: Indices  # the true or borderline candidate that each one overlaps, or -1

    def folds(self, count: int) -> Indices:
        """Whole authors are held out where they are known, and otherwise stretches of text."""
        if self.corpus.works:
            return (
                np.unique(self.corpus.describe(self.candidates[0], author_of), return_inverse=True)[1] % count
            )
        anchor = self.candidates[0, np.where(self.figure < 0, np.arange(len(self.figure)), self.figure)]
        return anchor // _FOLD_TOKENS % count


def make_pool(corpus: Corpus, features: Sequence[str], rankers: Sequence[Ranker], window: int) -> Pool:
    """The corpus must be parsed, and the rankers must match words alike."""
    analysis, match = corpus.analysis, rankers[0].match
    candidates = analysis.candidates(match, window, reach=REACH)
    verdicts = corpus.verdicts(candidates)
    scores = [score_candidates(analysis, ranker, candidates) for ranker in rankers]
    stands_for = np.ones(len(verdicts))
    if len(verdicts) > _HARD_CANDIDATES + _SAMPLED_CANDIDATES:
        rate = _SAMPLED_CANDIDATES / len(verdicts)
        stands_for = (np.random.default_rng(0).random(len(verdicts)) < rate) / rate
        stands_for[verdicts != Verdict.UNJUDGED] = 1
        for ranked in scores:
            stands_for[best_first(ranked, _HARD_CANDIDATES)] = 1
    if corpus.by_reader:
        # A reader may have stopped part of the way down a list of good hits. The rest are not thereby false.
        stands_for[(verdicts == Verdict.UNJUDGED) & (scores[0] >= rankers[0].threshold)] = 0
    seen = stands_for > 0
    candidates, verdicts = candidates[:, seen], verdicts[seen]
    figure = np.full(len(verdicts), -1)
    for verdict in (Verdict.BORDERLINE, Verdict.TRUE):
        own = np.flatnonzero(verdicts == verdict)
        for index in own:
            figure[(candidates[0] <= candidates[3, index]) & (candidates[3] >= candidates[0, index])] = index
        figure[own] = own
    return Pool(
        corpus, candidates, analysis.features(features, match, candidates), verdicts, stands_for[seen], figure
    )


def _rows(pool: Pool, costs: Costs, use: Mask) -> list[Rows]:
    own = np.arange(len(pool.verdicts))
    is_true, is_rival = pool.verdicts == Verdict.TRUE, (pool.figure >= 0) & (pool.figure != own)
    target = np.select([is_true, pool.verdicts == Verdict.BORDERLINE], [1, costs.borderline_target])
    if pool.corpus.complete:
        cost = np.where(is_true, costs.example, costs.example_false)
    else:
        cost = np.where(pool.verdicts == Verdict.UNJUDGED, costs.unjudged * pool.stands_for, 1)
    plain = use & ~is_rival & (pool.verdicts != Verdict.DUPLICATE)
    rivals = np.flatnonzero(use & is_rival & is_true[pool.figure])
    figures = pool.figure[rivals]
    share = np.minimum(1, _RIVAL_COST / np.sqrt(np.bincount(figures)[figures]))
    return [
        Rows(pool.matrix[:, plain].T, target[plain], cost[plain]),
        Rows(
            (pool.matrix[:, figures] - pool.matrix[:, rivals]).T, np.ones(len(rivals)), cost[figures] * share
        ),
    ]


def fit(
    pools: Sequence[Pool],
    features: Sequence[str],
    prior: NDArray[np.floating],
    strength: float,
    costs: Costs,
    use: Sequence[Mask] | None = None,
) -> NDArray[np.float64]:
    """Weights that keep each feature's sign. `use` picks the candidates of each pool to learn from."""
    use = use or [np.ones(len(pool.verdicts), bool) for pool in pools]
    # Each corpus was judged by its own standard, so all but the first get a base score of their own.
    offsets = np.eye(len(pools), dtype=np.float32)[:, 1:]
    parts = []
    for pool, mask, offset in zip(pools, use, offsets, strict=True):
        for rows, added in zip(_rows(pool, costs, mask), (offset, 0 * offset), strict=True):
            parts.append(
                replace(rows, values=np.hstack([rows.values, np.tile(added, (len(rows.values), 1))]))
            )
    named = [FEATURES[name] for name in (*features, *["base"] * (len(pools) - 1))]
    return fit_weights(parts, named, np.pad(prior, (0, len(pools) - 1)), strength)[: len(features)]


def held_out_scores(
    pools: Sequence[Pool],
    features: Sequence[str],
    prior: NDArray[np.floating],
    strength: float,
    costs: Costs,
    folds: int,
) -> list[NDArray[np.float64]]:
    """Each candidate's score from weights that were learned without its stretch of text."""
    fold_of = [pool.folds(folds) for pool in pools]
    scores = [np.zeros(len(pool.verdicts)) for pool in pools]
    for fold in range(folds):
        weights = fit(pools, features, prior, strength, costs, [own != fold for own in fold_of])
        for pool, own, out in zip(pools, fold_of, scores, strict=True):
            out[own == fold] = weights @ pool.matrix[:, own == fold]
    return scores


def merged_top(pool: Pool, scores: NDArray[np.floating], top: int) -> Indices:
    """The list that `find` would give. It is made long enough to hold every figure twice over."""
    return merge(pool.candidates, scores, max(top, 2 * pool.corpus.gold))


def strict_precision(pool: Pool, scores: NDArray[np.floating], top: int) -> float:
    return average_precision(pool.verdicts[merged_top(pool, scores, top)] == Verdict.TRUE, pool.corpus.gold)


def choose_threshold(pool: Pool, scores: NDArray[np.floating], top: int, precision: float) -> float | None:
    """The lowest score, to one decimal, from which that share of the hits, less borderline ones, are true."""
    listed = merged_top(pool, scores, top)
    listed = listed[pool.verdicts[listed] != Verdict.BORDERLINE]
    for threshold in np.unique(np.floor(scores[listed] * 10) / 10):
        if np.mean(pool.verdicts[listed][scores[listed] >= threshold] == Verdict.TRUE) >= precision:
            return float(threshold)
    return None


@dataclass(frozen=True)
class Learned:
    """`held_out` has each pool's cross-validated scores. `trials` has a row for each strength tried."""

    ranker: Ranker
    strength: float
    pools: list[Pool]
    held_out: list[NDArray[np.float64]]
    trials: list[Row]


def learn(
    corpora: Sequence[Corpus],
    start: Ranker,
    features: Sequence[str],
    costs: Costs,
    *,
    strengths: Sequence[float],
    folds: int,
    top: int,
    window: int,
) -> Learned:
    """Fits with the strength whose cross-validated `ap_strict`, averaged over the corpora, is best."""
    prior, strengths = start.vector(features), sorted(strengths, reverse=True)
    pools = [make_pool(corpus, features, [start], window) for corpus in corpora]
    # What a first fit likes shows which false candidates the start never ranked high.
    first = start.with_vector(features, fit(pools, features, prior, strengths[-1], costs))
    pools = [make_pool(corpus, features, [start, first], window) for corpus in corpora]
    held_out = [held_out_scores(pools, features, prior, strength, costs, folds) for strength in strengths]
    precisions = np.array(
        [list(map(strict_precision, pools, scores, [top] * len(pools))) for scores in held_out]
    )
    best = int(precisions.mean(axis=1).argmax())
    trials = [
        {"strength": strength}
        | {corpus.name: precision for corpus, precision in zip(corpora, row, strict=True)}
        for strength, row in zip(strengths, precisions.tolist(), strict=True)
    ]
    ranker = start.with_vector(features, fit(pools, features, prior, strengths[best], costs))
    return Learned(ranker, strengths[best], pools, held_out[best], trials)
