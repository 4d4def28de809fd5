"""The table of features, and a batch of candidates with the questions that they ask of all at once."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from chiasmus.candidates import Candidates
from chiasmus.syntax import Syntax
from rhetoric.ranking.features import Features
from rhetoric.text.arrays import Indices, Mask, covered, next_equal, ranges, running_total
from rhetoric.text.word_classes import Kind
from rhetoric.text.words import Words

FEATURES = Features()
feature = FEATURES.add

# No feature looks further than this before A or after A'.
CONTEXT_TOKENS = 5
_MAX_PHRASE_GROWTH = 3

# For each candidate, the tokens from the first index up to but not including the second.
Stretch = tuple[Indices, Indices]


class Crossings:
    """Candidates A B B' A', over a private copy of the tokens that lie in or near any of them.

    `a`, `b`, `b2` and `a2` index that copy, as do `key`, `kinds` and all that `gather` returns.
    `left` and `right` are the paper's halves, the tokens between A and B and between B' and A'. `centre`
    lies between B and B'.
    """

    def __init__(self, words: Words, keys: Indices, syntax: Syntax | None, candidates: Candidates) -> None:
        self.words, self._syntax, self.candidates = words, syntax, candidates
        origin = int(candidates[0].min()) - CONTEXT_TOKENS
        start, stop = candidates[0] - CONTEXT_TOKENS - origin, candidates[3] + CONTEXT_TOKENS + 1 - origin
        near = covered(int(stop.max()), start, stop)
        self._places = np.flatnonzero(near) + origin
        self.a, self.b, self.b2, self.a2 = running_total(near)[candidates - origin].astype(np.intp)
        outside = (self._places < 0) | (self._places >= len(words))
        self.key = np.where(outside, -1, self.gather(keys))
        self.kinds = np.where(outside, int(Kind.OUTSIDE), self.gather(words.kinds))
        self._lower = np.where(outside, -2, self.gather(words.lower.ids))
        self.left, self.centre, self.right = (
            (self.a + 1, self.b),
            (self.b + 1, self.b2),
            (self.b2 + 1, self.a2),
        )
        self._totals: dict[Kind, NDArray[np.int32]] = {}

    @property
    def syntax(self) -> Syntax:
        """The parse of the whole text, which `candidates` index."""
        assert self._syntax is not None, "a feature that reads the parse must say so"
        return self._syntax

    def gather(self, values: NDArray) -> NDArray:
        return values.take(self._places, mode="clip")

    def is_(self, kind: Kind, token: Indices) -> Mask:
        """Whether the token has any of the flags."""
        return self.kinds[token] & int(kind) != 0

    def among(self, listing: str) -> Mask:
        """Which tokens are one of these words."""
        return np.isin(self._lower, [self.words.lower.ids_of.get(word, -1) for word in listing.split()])

    def count(self, kind: Kind | Mask, *stretches: Stretch) -> Indices:
        """How many tokens of the stretches have any of the flags, or are in the mask."""
        if isinstance(kind, Kind) and kind not in self._totals:
            self._totals[kind] = running_total(self.kinds & int(kind) != 0)
        total = self._totals[kind] if isinstance(kind, Kind) else running_total(kind)
        return np.sum([total[stop] - total[start] for start, stop in stretches], axis=0)

    def same(self, one: Indices, other: Indices) -> Mask:
        return self.key[one] == self.key[other]

    def shared(self, following: Indices, earlier: Stretch, later: Stretch) -> Indices:
        """How many distinct things in the earlier stretch recur in the later. See `next_equal`."""
        (start, stop), (later_start, later_stop) = earlier, later
        recurs = following - np.arange(len(following)) < (later_stop - start).max()
        before = running_total(recurs)
        owner, nth = ranges(before[start], before[np.maximum(start, stop)])
        again = following[recurs][nth]
        # Only a thing's last occurrence in the earlier stretch counts it.
        keep = (again >= stop[owner]) & (again < later_stop[owner])
        owner, again = owner[keep], again[keep]
        short = np.flatnonzero(again < later_start[owner])
        while len(short):
            again[short] = following[again[short]]
            short = short[again[short] < later_start[owner[short]]]
        return np.bincount(owner[again < later_stop[owner]], minlength=len(start))

    def identical(self, values: NDArray, one: Stretch, other: Stretch) -> Mask:
        """Whether two stretches hold the same values in the same order."""
        equal = one[1] - one[0] == other[1] - other[0]
        rows = np.flatnonzero(equal)
        owner, token = ranges(one[0][rows], one[1][rows])
        differs = values[token] != values[token + (other[0] - one[0])[rows][owner]]
        equal[rows[owner[differs]]] = False
        return equal

    @cached_property
    def next_same(self) -> Indices:
        return next_equal(self.key)

    @cached_property
    def next_same_content(self) -> Indices:
        return next_equal(np.where(self.kinds & int(Kind.CONTENT), self.key, -1))

    def next_same_ngram(self, size: int) -> Indices:
        grams, base = np.zeros(len(self.key), np.int64), int(self.key.max()) + 2
        for step in range(size):
            if int(grams.max()) * base >= 2**62:
                grams = np.unique(grams, return_inverse=True)[1]
            grams = grams * base + np.roll(self.key, -step) + 1
        return next_equal(grams)

    @cached_property
    def shared_in_halves(self) -> Indices:
        return self.shared(self.next_same, self.left, self.right)

    @cached_property
    def shared_content(self) -> Indices:
        return self.shared(self.next_same_content, self.left, self.right)

    @cached_property
    def repeats(self) -> tuple[Indices, Indices]:
        """How often A, and how often B, occurs in the figure beyond its own two places."""
        size = len(self.key)
        order = np.argsort(self.key.astype(np.int64) * size + np.arange(size))
        rank = np.empty(size, np.int32)
        rank[order] = np.arange(size)
        previous = np.full(size, -1, np.int32)
        has_next = self.next_same < size
        previous[self.next_same[has_next]] = np.flatnonzero(has_next)
        first, last = self.b.copy(), self.b2.copy()
        for end, step in ((first, previous), (last, self.next_same)):
            rows = np.arange(len(end))
            while len(rows := rows[(self.a[rows] < step[end[rows]]) & (step[end[rows]] < self.a2[rows])]):
                end[rows] = step[end[rows]]
        return rank[self.a2] - rank[self.a] - 1, rank[last] - rank[first] - 1

    @cached_property
    def phrases(self) -> tuple[Indices, Indices, Indices, Indices]:
        """How many words are repeated along with A and B: before A, after A, before B and after B.

        In "the rich man's war and the war of the rich man", A has "the" before it and "man" after it.
        """
        left, centre, right = (stop - start for start, stop in (self.left, self.centre, self.right))
        after_a = self._growth(self.a, self.a2, 1, left)
        before_a = self._growth(self.a, self.a2, -1, right)
        before_b = self._growth(self.b, self.b2, -1, np.minimum(left - after_a, centre))
        after_b = self._growth(self.b, self.b2, 1, np.minimum(right - before_a, centre - before_b))
        return before_a, after_a, before_b, after_b

    def _growth(self, one: Indices, other: Indices, direction: int, room: Indices) -> Indices:
        grown, growing = np.zeros(len(one), np.intp), np.ones(len(one), bool)
        for step in range(1, _MAX_PHRASE_GROWTH + 1):
            here, there = one + direction * step, other + direction * step
            growing &= (room >= step) & self.same(here, there) & self.is_(Kind.WORD, here)
            grown += growing
        return grown

    @cached_property
    def links(self) -> tuple[Stretch, Stretch]:
        """The halves less the words that are repeated along with A and B: what joins the two phrases."""
        before_a, after_a, before_b, after_b = self.phrases
        return (self.a + 1 + after_a, self.b - before_b), (self.b2 + 1 + after_b, self.a2 - before_a)

    @cached_property
    def shared_in_links(self) -> Indices:
        return self.shared(self.next_same, *self.links)


def length(stretch: Stretch) -> Indices:
    return stretch[1] - stretch[0]
