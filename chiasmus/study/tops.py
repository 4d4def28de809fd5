"""Ranking a whole corpus with several rankers, and drawing their precision against recall."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chiasmus.candidates import Candidates
from chiasmus.features import FEATURES
from chiasmus.stages import rank_figures
from chiasmus.study.judged_texts import Corpus
from chiasmus.study.judgments import Verdict
from chiasmus.study.measures import counted, interpolated_precision
from rhetoric.ranking.scorer import best_first, score
from rhetoric.ranking.weights import Ranker
from rhetoric.runs.results import Row


@dataclass(frozen=True)
class Top:
    """The top of one ranking."""

    candidates: Candidates
    scores: NDArray[np.float32]
    verdicts: NDArray[np.int8]


def rank_merged(corpus: Corpus, ranker: Ranker, *, top: int, window: int, workers: int = 1) -> Top:
    """The list that `chiasmus find` gives."""
    ranking = rank_figures(corpus.analysis, ranker, top=top, window=window, workers=workers)
    candidates = ranking.candidates[:, :top]
    return Top(candidates, ranking.scores[:top], corpus.verdicts(candidates))


def rank_unmerged(corpus: Corpus, rankers: Mapping[str, Ranker], *, top: int, window: int) -> dict[str, Top]:
    """Every candidate by itself, as in the paper. The corpus must be parsed. Rankers share their features."""
    tops = {}
    for match in {ranker.match for ranker in rankers.values()}:
        alike = {name: ranker for name, ranker in rankers.items() if ranker.match == match}
        features = [name for name in FEATURES if any(ranker.weights.get(name) for ranker in alike.values())]
        candidates = corpus.analysis.candidates(match, window)
        matrix = corpus.analysis.features(features, match, candidates)
        for name, ranker in alike.items():
            scores = score(ranker.vector(features), matrix)
            best = best_first(scores, top)
            tops[name] = Top(candidates[:, best], scores[best], corpus.verdicts(candidates[:, best]))
    return tops


def listing(corpus: Corpus, tops: Mapping[str, Top]) -> list[Row]:
    """Each system's top as rows, with the four words in brackets."""
    normal, words = corpus.analysis.normal, corpus.analysis.words
    rows = []
    for system, top in tops.items():
        for index, tokens in enumerate(top.candidates.T):
            starts, ends = words.start[tokens].tolist(), words.end[tokens].tolist()
            pieces = zip(starts, ends, [*starts[1:], ends[-1]], strict=True)
            figure = "".join(
                f"[{normal[start:end]}]{normal[end:following]}" for start, end, following in pieces
            )
            verdict = Verdict(top.verdicts[index]).name.lower()
            row = {"system": system, "rank": index + 1, "score": round(float(top.scores[index]), 3)}
            rows.append(row | {"verdict": verdict, "figure": " ".join(figure.split())})
    return rows


def precision_curves(corpus: Corpus, tops: Mapping[str, Top]) -> dict[str, list[float]]:
    metric = "ap_judged" if corpus.pooled else "ap_strict"
    return {
        name: interpolated_precision(counted(top.verdicts, metric), corpus.gold).tolist()
        for name, top in tops.items()
    }


def plot_precision(corpus: Corpus, curves: Mapping[str, list[float]], path: Path) -> None:
    from rhetoric.render.plots import figure, save_figure

    canvas, axes = figure()
    recall = 100 * np.arange(corpus.gold + 1) / corpus.gold
    styles = [(0, (1, 1.5)), (0, (4, 1.5)), (0, (4, 1.5, 1, 1.5)), (0, (2, 1)), (0, (7, 2))]
    for index, (name, precision) in enumerate(curves.items()):
        is_last = index == len(curves) - 1
        style = "-" if is_last else styles[index % len(styles)]
        axes.step(
            recall, [precision[0], *precision], where="pre", label=name, linestyle=style, zorder=2 - is_last
        )
    among = ", judged only" if corpus.pooled else ""
    axes.set(xlabel=f"Recall of {corpus.gold} figures (%)", ylabel=f"Interpolated precision{among} (%)")
    axes.set(xlim=(0, 100.5), ylim=(-1, 103))
    axes.legend(loc="lower left")
    save_figure(canvas, path)
