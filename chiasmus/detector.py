"""The chiasmus detector behind `chiasmus find`, the Python functions and the spaCy component."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from chiasmus.analysis import Analysis
from chiasmus.candidates import DEFAULT_WINDOW, TooManyCandidates, check_window
from chiasmus.features import FEATURES
from chiasmus.ranker import load_ranker
from rhetoric.corpus import Paths, hits_in_files, hits_in_text
from rhetoric.errors import WorkError
from rhetoric.figures import Figure
from rhetoric.hits import Hit, make_hit
from rhetoric.parse.cached import PARSER_KEY
from rhetoric.ranking.weights import Ranker
from rhetoric.system.storage import digest
from rhetoric.text.document import Document
from rhetoric.text.passages import split_passages

CHIASMUS = Figure("chiasmus", roles=("A", "B", "B'", "A'"), size=4)


@dataclass(frozen=True)
class ChiasmusDetector:
    """
    Attributes:
        window: The most tokens that a figure may span, punctuation included.
        exhaustive: Parse the whole text, not only the passages that could hold a hit.
    """

    ranker: Ranker
    window: int = DEFAULT_WINDOW
    exhaustive: bool = False
    is_local: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_window(self.window)

    @property
    def figure(self) -> Figure:
        return CHIASMUS

    @property
    def threshold(self) -> float:
        return self.ranker.threshold

    @property
    def key(self) -> str:
        settings = self.ranker.match, sorted(self.ranker.weights.items()), self.window, self.exhaustive
        return digest(PARSER_KEY, settings)

    def find(self, document: Document, *, top: int, workers: int = 1) -> list[Hit]:
        """The `top` best figures and all that reach the threshold, best first."""
        from chiasmus.stages import rank_figures
        from rhetoric.ranking.scorer import DECIMALS

        ranker, analysis = self.ranker, Analysis.of(document)
        words = analysis.words
        try:
            ranking = rank_figures(
                analysis, ranker, top=top, window=self.window, workers=workers, exhaustive=self.exhaustive
            )
        except TooManyCandidates as error:
            start, _ = document.to_text(words.start[error.token], words.end[error.token])
            raise WorkError(f"{document.source}, line {document.locate(start)['line']}: {error}") from None

        in_text_order = np.argsort(ranking.candidates[0])
        values = ranking.analysis.features(
            ranker.features, ranker.match, ranking.candidates[:, in_text_order]
        )
        values = values[:, np.argsort(in_text_order)].T.tolist()
        passages = split_passages(document.normal)
        first, last = np.searchsorted(passages[:, 0], words.start[ranking.candidates[::3]], side="right") - 1
        hits = []
        for index, tokens in enumerate(ranking.candidates.T):
            spans = list(zip(words.start[tokens].tolist(), words.end[tokens].tolist(), strict=True))
            named = dict(zip(ranker.features, values[index], strict=True))
            reasons = FEATURES.explain(
                named, ranker.weights, A=words.spelling[tokens[0]], B=words.spelling[tokens[1]]
            )
            score = round(float(ranking.scores[index]), DECIMALS)
            passage = passages[first[index], 0], passages[last[index], 1]
            hits.append(make_hit(document, CHIASMUS.name, score, spans, CHIASMUS.roles, passage, reasons))
        return hits


def load_detector(
    model: str | Path = "default",
    threshold: float | None = None,
    *,
    window: int | None = None,
    exhaustive: bool = False,
) -> ChiasmusDetector:
    ranker = load_ranker(model).with_threshold(threshold)
    return ChiasmusDetector(ranker, DEFAULT_WINDOW if window is None else window, exhaustive)


def find(
    paths: Paths,
    *,
    model: str | Path = "default",
    top: int | None = 20,
    threshold: float | None = None,
    window: int = DEFAULT_WINDOW,
    exhaustive: bool = False,
    **options: Any,
) -> list[Hit]:
    """`rhetoric.find` for chiasmus alone, with its own options."""
    detector = load_detector(model, threshold, window=window, exhaustive=exhaustive)
    return hits_in_files(paths, [detector], top=top, **options)


def find_in_text(
    text: str,
    *,
    model: str | Path = "default",
    top: int | None = 20,
    threshold: float | None = None,
    window: int = DEFAULT_WINDOW,
) -> list[Hit]:
    """The best figures in a string. Offsets point into it. `top=None` gives all that reach the threshold."""
    return hits_in_text(text, [load_detector(model, threshold, window=window)], top=top)
