"""Candidates for any figure of repetition: runs of parts that answer one another."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from repetition.speech import Speech
from rhetoric.text.arrays import NEVER, Indices, Mask, chain_ends, next_equal, ranges, running_total

# A longer run is several, so that a hit stays readable.
MOST_PARTS = 40
_MOST_SHARED_WORDS = 12


@dataclass(frozen=True, eq=False)
class Runs:
    """Run r has the parts `edges[r]:edges[r + 1]`, and a part is `size` words of `speech` from `at`."""

    speech: Speech
    at: Indices
    size: Indices
    edges: Indices

    @classmethod
    def linked(cls, speech: Speech, at: Indices, link: Indices, size: int = 1, least: int = 2) -> "Runs":
        """The chains of `least` places or more. `link` has the index of the next place, or its own."""
        leads = np.flatnonzero(link != np.arange(len(at)))
        leads = leads[speech.walls[at[link[leads]]] == speech.walls[at[leads]]]
        used = np.union1d(leads, link[leads])
        among_used = np.arange(len(used))
        among_used[used.searchsorted(leads)] = used.searchsorted(link[leads])
        ends = chain_ends(among_used)
        order = np.argsort(ends, kind="stable")
        place = np.arange(len(used)) - np.searchsorted(ends[order], ends[order])
        edges = np.append(np.flatnonzero(place % MOST_PARTS == 0), len(used))
        runs = cls(speech, at[used[order]], np.full(len(used), size), edges)
        return runs.take(runs.count >= least)

    @classmethod
    def recurring(
        cls, speech: Speech, at: Indices, keys: Indices, near: Iterable[tuple[Indices, int]], least: int = 2
    ) -> list["Runs"]:
        """Places with equal keys. Each of `near` is a clock, and the most that it may move at a link."""
        own, following = np.arange(len(at)), next_equal(keys)
        link = np.where(following == NEVER, own, following)
        return [
            cls.linked(speech, at, np.where(clock[link] - clock <= most, link, own), least=least)
            for clock, most in near
        ]

    @classmethod
    def join(cls, several: list["Runs"]) -> "Runs":
        """Each distinct run once, in the order of the text."""
        counts = np.concatenate([runs.count for runs in several])
        at, size = (np.concatenate([getattr(runs, name) for runs in several]) for name in ("at", "size"))
        runs = cls(several[0].speech, at, size, np.append(0, np.cumsum(counts)))
        marks = np.stack([runs.total(runs.at), runs.count, runs.stop, runs.first])
        order = np.lexsort(marks)
        return runs.take(order[np.diff(marks[:, order], prepend=-1).any(axis=0)])

    def __len__(self) -> int:
        return len(self.edges) - 1

    def take(self, chosen: Indices | Mask) -> "Runs":
        _, parts = ranges(self.edges[:-1][chosen], self.edges[1:][chosen])
        return Runs(
            self.speech, self.at[parts], self.size[parts], np.append(0, np.cumsum(self.count[chosen]))
        )

    def grown(self) -> "Runs":
        """With as many words in each part as all the parts of its run share."""
        key, leader, room = (
            self.speech.key,
            self.spread(self.first),
            self.least(np.where(self.follows, self.step, NEVER)),
        )
        size, growing = np.ones(len(self), int), np.ones(len(self), bool)
        for step in range(1, _MOST_SHARED_WORDS):
            same = (key[self.at + step] == key[leader + step]) & (self.speech.pause[self.at + step] < 3)
            growing &= self.every(same & (key[leader + step] >= 0)) & (step < room)
            size += growing
        return Runs(self.speech, self.at, self.spread(size), self.edges)

    @cached_property
    def count(self) -> Indices:
        return np.diff(self.edges)

    @cached_property
    def first(self) -> Indices:
        return self.at[self.edges[:-1]]

    @cached_property
    def last(self) -> Indices:
        return self.at[self.edges[1:] - 1]

    @cached_property
    def stop(self) -> Indices:
        return self.last + self.size[self.edges[1:] - 1]

    @cached_property
    def length(self) -> Indices:
        """The words in the first part."""
        return self.size[self.edges[:-1]]

    @cached_property
    def follows(self) -> Mask:
        """For each part, whether it is not its run's first."""
        return self.at != self.spread(self.first)

    @cached_property
    def step(self) -> Indices:
        """For each part, the words since the start of the part before it; 0 for a first part."""
        return np.diff(self.at, prepend=0) * self.follows

    @cached_property
    def mean_step(self) -> NDArray[np.floating]:
        return (self.last - self.first) / (self.count - 1)

    def spread(self, values: NDArray) -> NDArray:
        """From a value for each run to one for each part. The next four go the other way."""
        return np.repeat(values, self.count)

    def total(self, values: NDArray) -> NDArray:
        return np.add.reduceat(values, self.edges[:-1], dtype=np.float64)

    def least(self, values: NDArray) -> NDArray:
        return np.minimum.reduceat(values, self.edges[:-1])

    def every(self, holds: Mask) -> Mask:
        return np.logical_and.reduceat(holds, self.edges[:-1])

    def share(self, holds: NDArray) -> NDArray[np.floating]:
        return self.total(holds) / self.count

    def share_of_steps(self, holds: NDArray) -> NDArray[np.floating]:
        return self.total(holds * self.follows) / (self.count - 1)

    def in_parts(self, words: Mask) -> Indices:
        """For each part, how many of these words it has."""
        total = running_total(words)
        return total[self.at + self.size] - total[self.at]

    def in_steps(self, words: Mask) -> Indices:
        """For each part, how many of these words follow the last part's first word, up to its own."""
        total = running_total(words)
        return total[self.at + 1] - total[self.at - self.step + 1]

    def repeats(self, values: Indices, shift: Indices | int) -> Mask:
        """For each part, whether the word `shift` on from its start has the last part's value there."""
        return (values[self.at + shift] == values[self.at - self.step + shift]) & self.follows
