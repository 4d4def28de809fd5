"""A column of strings, one for each token."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rhetoric.text.arrays import Indices, Mask


@dataclass(frozen=True)
class Column:
    """One string a token, stored as ids into the distinct values.

    Equal ids mean equal strings, and a function of the string runs once for each distinct value.
    """

    ids: NDArray[np.int32]
    values: tuple[str, ...]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Column:
        known: dict[str, int] = defaultdict(itertools.count().__next__)
        ids = np.fromiter(map(known.__getitem__, strings), np.int32)
        return cls(ids, tuple(known))

    @classmethod
    def join(cls, columns: Sequence[Column]) -> Column:
        merged = cls.of(itertools.chain.from_iterable(column.values for column in columns))
        bases = np.cumsum([0, *(len(column.values) for column in columns)])
        ids = [merged.ids[base + column.ids] for base, column in zip(bases, columns, strict=False)]
        return cls(np.concatenate([np.empty(0, np.int32), *ids]), merged.values)

    def __getitem__(self, token: int | np.integer[Any]) -> str:
        return self.values[self.ids[token]]

    def tolist(self) -> list[str]:
        return [self.values[i] for i in self.ids.tolist()]

    def take(self, tokens: Indices | Mask | slice) -> Column:
        return Column(self.ids[tokens], self.values)

    def compact(self) -> Column:
        """The same strings, without the values that no token has."""
        used, ids = np.unique(self.ids, return_inverse=True)
        return Column(ids.astype(np.int32), tuple(self.values[i] for i in used))

    def map(self, function: Callable[[str], str]) -> Column:
        mapped = Column.of(map(function, self.values))
        return Column(mapped.ids[self.ids], mapped.values)

    def apply(self, function: Callable[[str], Any], dtype: DTypeLike = bool) -> NDArray[Any]:
        """The function's value for each token."""
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.ids]

    def isin(self, strings: Collection[str]) -> Mask:
        chosen = np.zeros(len(self.values), bool)
        chosen[[self.ids_of[one] for one in strings if one in self.ids_of]] = True
        return chosen.take(self.ids)

    @cached_property
    def ids_of(self) -> dict[str, int]:
        return dict(zip(self.values, itertools.count()))
