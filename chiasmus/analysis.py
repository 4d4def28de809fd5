"""A text made ready for ranking: its tokens, as much of its parse as is known, and its candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from chiasmus.candidates import Candidates, find_candidates
from chiasmus.features import feature_matrix
from chiasmus.syntax import Syntax, lay_over
from rhetoric.parse.cached import parse
from rhetoric.text.arrays import Indices
from rhetoric.text.document import Document
from rhetoric.text.word_classes import Kind
from rhetoric.text.words import Words, words_of


@dataclass(frozen=True)
class Analysis:
    """`normal` is a document's normal form. `match`, wherever it is asked for, is a `Ranker.match`."""

    normal: str
    words: Words
    syntax: Syntax | None = None

    @classmethod
    def of(cls, document: Document) -> "Analysis":
        return cls(document.normal, words_of(document))

    def parsed(self, *, workers: int = 1, around: Candidates | None = None) -> "Analysis":
        """With the parse of the whole text, or of the passages that hold these candidates."""
        spans = (
            None if around is None else np.stack([self.words.start[around[0]], self.words.end[around[3]]], 1)
        )
        return replace(self, syntax=lay_over(self.words, parse(self.normal, workers=workers, spans=spans)))

    def keys(self, match: str) -> Indices:
        if match == "root":
            return self.words.root.ids
        assert self.syntax is not None, "lemmas come from the parse"
        return self.syntax.lemma

    def candidate_batches(self, match: str, window: int, *, reach: int | None = None) -> Iterator[Candidates]:
        keys = self.keys(match)
        # A word on the other side of a divider is another word.
        keys = keys + np.cumsum(self.words.has(Kind.OUTSIDE)) * (keys.max(initial=0) + 1)
        return find_candidates(np.where(self.words.has(Kind.WORD), keys, -1), window, reach=reach)

    def candidates(self, match: str, window: int, *, reach: int | None = None) -> Candidates:
        return np.hstack([np.empty((4, 0), np.int32), *self.candidate_batches(match, window, reach=reach)])

    def features(self, names: Sequence[str], match: str, candidates: Candidates) -> NDArray[np.float32]:
        return feature_matrix(names, self.words, self.keys(match), self.syntax, candidates)
