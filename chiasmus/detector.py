"""The chiasmus detector behind `chiasmus find`, the Python functions and the spaCy component."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from chiasmus.analysis import Analysis
from chiasmus.candidates import DEFAULT_WINDOW, TooManyCandidates, check_window
from chiasmus.features import FEATURES
from chiasmus.ranker import Ranker, load_ranker
from rhetoric.document import Document
from rhetoric.errors import UserError
from rhetoric.hits import Hit, Reason, check_top, make_hit
from rhetoric.parsing import PARSER_KEY
from rhetoric.passages import split_passages
from rhetoric.readers import document_from_text
from rhetoric.storage import digest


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

    def __post_init__(self) -> None:
        check_window(self.window)

    @property
    def name(self) -> str:
        return "chiasmus"

    @property
    def threshold(self) -> float:
        return self.ranker.threshold

    @property
    def key(self) -> str:
        settings = self.ranker.match, sorted(self.ranker.weights.items()), self.window, self.exhaustive
        return digest(PARSER_KEY, settings)

    def find(self, document: Document, *, top: int, workers: int = 1) -> list[Hit]:
        """The `top` best figures and all that reach the threshold, best first."""
        from chiasmus.ranking import rank_figures
        from chiasmus.scorer import DECIMALS

        ranker, analysis = self.ranker, Analysis.of(document.normal)
        words = analysis.words
        try:
            ranking = rank_figures(
                analysis, ranker, top=top, window=self.window, workers=workers, exhaustive=self.exhaustive
            )
        except TooManyCandidates as error:
            start, _ = document.to_text(words.start[error.token], words.end[error.token])
            raise UserError(f"{document.source}, line {document.locate(start)['line']}: {error}") from None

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
            reasons = self._reasons(values[index], words.spelling[tokens[0]], words.spelling[tokens[1]])
            score = round(float(ranking.scores[index]), DECIMALS)
            hits.append(
                make_hit(
                    document, score, spans, (passages[first[index], 0], passages[last[index], 1]), reasons
                )
            )
        return hits

    def _reasons(self, values: list[float], a: str, b: str) -> list[Reason]:
        reasons = [
            Reason(
                name,
                FEATURES[name].text.format(A=f"“{a}”", B=f"“{b}”"),
                round(value, 4),
                round(value * self.ranker.weights[name], 4),
            )
            for name, value in zip(self.ranker.features, values, strict=True)
            if value
        ]
        return sorted(reasons, key=lambda reason: -reason.contribution)


def find(
    paths: str | Path | Iterable[str | Path],
    *,
    model: str | Path = "default",
    top: int | None = 20,
    window: int = DEFAULT_WINDOW,
    exhaustive: bool = False,
    **options: Any,
) -> list[Hit]:
    """The best figures in files and folders, as `chiasmus find` lists them.

    `top=None` gives all that reach the ranker's threshold. `options` go to `rhetoric.corpus.find_in_files`;
    call that with a `ChiasmusDetector` for the table of works, or to go on past a file that cannot be read.
    """
    from rhetoric.corpus import find_in_files

    findings = find_in_files(
        paths, ChiasmusDetector(load_ranker(model), window, exhaustive), top=top, **options
    )
    if findings.skipped:
        raise UserError(findings.skipped[0].reason)
    return findings.hits


def find_in_text(
    text: str, *, model: str | Path = "default", top: int | None = 20, window: int = DEFAULT_WINDOW
) -> list[Hit]:
    """The best figures in a string. Offsets point into it. `top=None` gives all that reach the threshold."""
    hits = ChiasmusDetector(load_ranker(model), window).find(
        document_from_text(text), top=check_top(top) or 0
    )
    return [replace(hit, rank=rank) for rank, hit in enumerate(hits[:top], 1)]
