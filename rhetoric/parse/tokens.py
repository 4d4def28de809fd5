"""Tokens as parallel arrays: the form in which detectors read a parse."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rhetoric.text.arrays import Indices
from rhetoric.text.columns import Column

if TYPE_CHECKING:
    from spacy.tokens import Doc

STRING_FIELDS = ("word", "lemma", "tag", "pos", "dep")


@dataclass(frozen=True)
class Tokens:
    """The tokens of a text, in order. White space is never a token.

    `start` and `end` are character offsets. `head` is a token index, the token's own at a root. `sentence`
    counts up from zero. `tag` is the Penn tag, `pos` the universal one, and `dep` spaCy's English label.
    """

    start: NDArray[np.int32]
    end: NDArray[np.int32]
    word: Column
    lemma: Column
    tag: Column
    pos: Column
    dep: Column
    head: NDArray[np.int32]
    sentence: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.start)

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[int, str, str, str, str, str, int, bool]]) -> Tokens:
        """Builds from (start, word, lemma, tag, pos, dep, head, starts a sentence), and drops white space."""
        start, word, lemma, tag, pos, dep, head, opens = zip(*rows, strict=True) if rows else [()] * 8
        words = Column.of(word)
        starts = np.array(start, np.int32)
        tokens = cls(
            starts,
            starts + words.apply(len, np.int32),
            words,
            Column.of(lemma),
            Column.of(tag),
            Column.of(pos),
            Column.of(dep),
            np.array(head, np.int32),
            np.cumsum(opens, dtype=np.int32),
        )
        return tokens.take(np.flatnonzero(~words.apply(str.isspace)))

    @classmethod
    def from_doc(cls, doc: Doc) -> Tokens:
        """The tokens of a spaCy `Doc`, with offsets into `doc.text`."""
        return cls.from_rows(
            [(t.idx, t.text, t.lemma_, t.tag_, t.pos_, t.dep_, t.head.i, bool(t.is_sent_start)) for t in doc]
        )

    @classmethod
    def join(cls, parts: Sequence[Tokens], shifts: Sequence[int]) -> Tokens:
        """The parts one after another, each with its character offsets moved by its shift."""

        def stack(name: str, moves: Iterable[int]) -> NDArray[np.int32]:
            moved = (getattr(part, name) + np.int32(move) for part, move in zip(parts, moves, strict=False))
            return np.concatenate([np.empty(0, np.int32), *moved])

        return cls(
            start=stack("start", shifts),
            end=stack("end", shifts),
            head=stack("head", np.cumsum([0, *map(len, parts)])),
            sentence=stack(
                "sentence", np.cumsum([0, *(part.sentence.max(initial=-1) + 1 for part in parts)])
            ),
            **{name: Column.join([getattr(part, name) for part in parts]) for name in STRING_FIELDS},
        )

    def take(self, indices: Indices) -> Tokens:
        """The tokens at these indices. One whose head is left out becomes its own head."""
        own = np.arange(len(indices), dtype=np.int32)
        new_index = np.full(len(self), -1, np.int32)
        new_index[indices] = own
        head = new_index[self.head[indices]]
        sentence = self.sentence[indices]
        return Tokens(
            start=self.start[indices],
            end=self.end[indices],
            head=np.where(head < 0, own, head),
            sentence=np.cumsum(np.diff(sentence, prepend=sentence[:1]) != 0, dtype=np.int32),
            **{name: getattr(self, name).take(indices) for name in STRING_FIELDS},
        )

    def sentence_span(self, first: int, last: int | None = None) -> tuple[int, int]:
        """Character offsets of the sentences that hold the tokens from `first` to `last`."""
        opening = np.searchsorted(self.sentence, self.sentence[first])
        closing = (
            np.searchsorted(self.sentence, self.sentence[first if last is None else last], side="right") - 1
        )
        return int(self.start[opening]), int(self.end[closing])
