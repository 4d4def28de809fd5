"""The detector of any figure of repetition. It needs no parse."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from repetition.alliteration import ALLITERATION
from repetition.anadiplosis import ANADIPLOSIS
from repetition.anaphora import ANAPHORA
from repetition.epistrophe import EPISTROPHE
from repetition.epizeuxis import EPIZEUXIS
from repetition.pattern import ROLE, SYMPLOCE
from repetition.polysyndeton import POLYSYNDETON
from repetition.runs import Runs
from repetition.sounds import OPENINGS
from repetition.speech import speech_of
from rhetoric.figures import Figure
from rhetoric.hits import Hit, make_hit
from rhetoric.ranking.weights import Ranker, load_weights
from rhetoric.system.storage import digest
from rhetoric.text.document import Document
from rhetoric.text.passages import split_passages

PATTERNS = {
    one.name: one for one in (ANAPHORA, EPISTROPHE, ANADIPLOSIS, EPIZEUXIS, POLYSYNDETON, ALLITERATION)
}


@dataclass(frozen=True)
class RepetitionDetector:
    ranker: Ranker
    is_local: ClassVar[bool] = True

    @property
    def figure(self) -> Figure:
        return PATTERNS[self.ranker.family.figure].figure

    @property
    def threshold(self) -> float:
        return self.ranker.threshold

    @property
    def key(self) -> str:
        return digest(sorted(self.ranker.weights.items()), OPENINGS)

    def find(self, document: Document, *, top: int, workers: int = 1) -> list[Hit]:
        from rhetoric.ranking.scorer import DECIMALS, score

        ranker, pattern = self.ranker, PATTERNS[self.figure.name]
        runs, names = pattern.candidates(speech_of(document)), ranker.features
        if not len(runs):
            return []
        values = pattern.values(runs, names)
        scores = score(ranker.vector(names), values).astype(float).round(DECIMALS)
        passages, hits = split_passages(document.normal), list[Hit]()
        both_ends = (
            pattern.values(runs, [SYMPLOCE])[0] > 0.5
            if pattern.figure.relations
            else np.zeros(len(runs), bool)
        )
        openings = passages[:, 0].copy()
        for run in best_apart(runs, scores):
            if len(hits) >= top and scores[run] < self.threshold:
                break
            spans, named = spans_of(runs, run), dict(zip(names, values[:, run].tolist(), strict=True))
            first, last = openings.searchsorted([spans[0][0], spans[-1][0]], "right") - 1
            passage, roles = (passages[first, 0], passages[last, 1]), [ROLE] * len(spans)
            reasons = pattern.features.explain(named, ranker.weights)
            relation = SYMPLOCE if both_ends[run] else None
            hits.append(
                make_hit(document, pattern.name, scores[run], spans, roles, passage, reasons, relation)
            )
        return hits


def best_apart(runs: Runs, scores: NDArray[np.floating]) -> Iterator[int]:
    """Best first, without any run that shares a word with a better one, of which it is another cut."""
    taken = bytearray(len(runs.speech))
    at, stops, edges = runs.at.tolist(), (runs.at + runs.size).tolist(), runs.edges.tolist()
    for run in np.argsort(-scores, kind="stable").tolist():
        parts = [slice(at[part], stops[part]) for part in range(edges[run], edges[run + 1])]
        if not any(any(taken[part]) for part in parts):
            for part in parts:
                taken[part] = b"\1" * (part.stop - part.start)
            yield run


def spans_of(runs: Runs, run: int) -> list[tuple[int, int]]:
    """A run's parts in the document's normal form, in the order of the text, whichever way it was read."""
    parts, speech = slice(*runs.edges[run : run + 2]), runs.speech
    ends = np.stack([runs.at[parts], runs.at[parts] + runs.size[parts] - 1])
    return sorted(
        zip(speech.start[ends].min(axis=0).tolist(), speech.end[ends].max(axis=0).tolist(), strict=True)
    )


def load_detector(
    figure: str, model: str | Path = "default", threshold: float | None = None
) -> RepetitionDetector:
    return RepetitionDetector(load_weights(PATTERNS[figure].family, model).with_threshold(threshold))


# The entry points.
anaphora, epistrophe, anadiplosis, epizeuxis, polysyndeton, alliteration = (
    partial(load_detector, name) for name in PATTERNS
)
