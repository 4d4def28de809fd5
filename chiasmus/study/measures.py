"""Average precision of the top of a ranking, when only some candidates have been judged."""

import numpy as np
from numpy.typing import NDArray

from chiasmus.candidates import Candidates
from chiasmus.study.judged_texts import Corpus
from chiasmus.study.judgments import Verdict
from rhetoric.review.stand_off import genre_of
from rhetoric.runs.results import Row
from rhetoric.text.arrays import Mask

_RESAMPLES = 2000


def average_precision(is_true: Mask, gold: int) -> float:
    """In percent: the precision at each true figure's rank, summed, over all `gold` figures, found or not."""
    ranks = np.flatnonzero(is_true) + 1
    return 100 * float((np.arange(1, len(ranks) + 1) / ranks).sum()) / gold


def bootstrap_interval(is_true: Mask, gold: int) -> tuple[float, float]:
    """A 95% interval, resampling the gold figures (the missed ones too) and the false candidates apart."""
    random = np.random.default_rng(0)
    found, false = int(is_true.sum()), int((~is_true).sum())
    copies = np.zeros((_RESAMPLES, len(is_true)), np.int64)
    copies[:, is_true] = random.multinomial(gold, np.full(gold, 1 / gold), _RESAMPLES)[:, :found]
    if false:
        copies[:, ~is_true] = random.multinomial(false, np.full(false, 1 / false), _RESAMPLES)
    low, high = np.percentile(
        [average_precision(np.repeat(is_true, row), gold) for row in copies], [2.5, 97.5]
    )
    return float(low), float(high)


def interpolated_precision(is_true: Mask, gold: int) -> NDArray[np.float64]:
    """At each recall 1/gold, 2/gold, ..., 1: the best precision at that recall or beyond, in percent."""
    ranks = np.flatnonzero(is_true) + 1
    precision = np.zeros(gold)
    precision[: len(ranks)] = 100 * np.arange(1, len(ranks) + 1) / ranks
    return np.maximum.accumulate(precision[::-1])[::-1]


def counted(verdicts: NDArray[np.int8], metric: str) -> Mask:
    """Which are true, down the ranking. `ap_judged` drops the unjudged; `ap_strict` counts them false."""
    return (verdicts[verdicts != Verdict.UNJUDGED] if metric == "ap_judged" else verdicts) == Verdict.TRUE


def measure(verdicts: NDArray[np.int8], gold: int, *, pooled: bool) -> Row:
    """A results row, less its name, from the verdicts on the top of a ranking."""
    row: Row = {}
    for metric in ("ap_judged", "ap_strict"):
        is_true = counted(verdicts, metric)
        if pooled or metric == "ap_strict":
            row[metric] = average_precision(is_true, gold)
            row[f"{metric}_low"], row[f"{metric}_high"] = bootstrap_interval(is_true, gold)
        else:
            row[metric] = None
    judged, found = np.count_nonzero(verdicts), np.count_nonzero(verdicts == Verdict.TRUE)
    return row | {"judged": int(judged), "found": int(found), "gold": gold}


def at_threshold(verdicts: NDArray[np.int8], scores: NDArray[np.floating], threshold: float) -> Row:
    """How many hits reach the threshold, and how many of those are known to be true, borderline and false."""
    reached = verdicts[scores.astype(float).round(3) >= threshold]
    return {
        "hits": len(reached),
        "hits_true": int(np.count_nonzero(reached == Verdict.TRUE)),
        "hits_borderline": int(np.count_nonzero(reached == Verdict.BORDERLINE)),
        "hits_false": int(np.count_nonzero(reached == Verdict.FALSE)),
    }


def by_genre(corpus: Corpus, hits: Candidates, scores: NDArray[np.floating], threshold: float) -> list[Row]:
    """Precision and recall at the threshold in the library, from a merged list, less borderline hits."""
    hits = hits[
        :, (scores.astype(float).round(3) >= threshold) & (corpus.verdicts(hits) != Verdict.BORDERLINE)
    ]
    is_true = corpus.verdicts(hits) == Verdict.TRUE
    of_hits, of_figures = corpus.describe(hits[0], genre_of), corpus.describe(corpus.figures(), genre_of)
    rows: list[Row] = []
    known = sorted(set(map(genre_of, corpus.works)))
    for genres in (known, *([genre] for genre in known)):
        own, figures = np.isin(of_hits, genres), int(np.isin(of_figures, genres).sum())
        found, counted = int(is_true[own].sum()), int(own.sum())
        rows.append(
            {"genre": genres[0] if len(genres) == 1 else "all", "figures": figures, "hits": counted}
            | {"precision": 100 * found / max(counted, 1), "recall": 100 * found / max(figures, 1)}
        )
    return rows


def readable(row: Row) -> Row:
    """A results row with each interval beside its figure."""
    shown = {"name": row["name"]}
    for metric in ("ap_judged", "ap_strict"):
        if row[metric] is not None:
            shown[metric] = f"{row[metric]:.1f} ({row[f'{metric}_low']:.0f} to {row[f'{metric}_high']:.0f})"
    return shown | {
        key: row[key]
        for key in ("published_ap", "judged", "found", "gold", "hits", "hits_true")
        if key in row
    }
