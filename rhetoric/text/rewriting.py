"""Edits to a string that remember how offsets moved."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Offsets = NDArray[np.int64]


class Edit(NamedTuple):
    """Replace the characters from `start` up to `end`."""

    start: int
    end: int
    replacement: str


@dataclass(frozen=True, eq=False)
class Rewrite:
    """One pass of edits. Row i of `old` became row i of `new`; the rest was copied.

    Both arrays have shape (2, edits): starts, then ends. An empty edit at each end of the string
    saves the bounds checks.
    """

    old: Offsets
    new: Offsets
    replacements: list[str]

    def backward(self, starts: Offsets, ends: Offsets) -> tuple[Offsets, Offsets]:
        """The spans of the old string that these spans of the new one came from."""
        return _carry(starts, ends, self.new, self.old)

    def forward(self, starts: Offsets, ends: Offsets) -> tuple[Offsets, Offsets]:
        """The spans of the new string that these spans of the old one became."""
        return _carry(starts, ends, self.old, self.new)

    def replay(self, fragment: str, start: int) -> tuple[str, int]:
        """Edit a fragment found at `start` of the old string; also give its start in the new one."""
        first = int(self.old[1].searchsorted(start, "right"))
        last = int(self.old[0].searchsorted(start + len(fragment), "left"))
        pieces: list[str] = []
        copied = 0
        for index in range(first, last):
            edit_start, edit_end = self.old[:, index].tolist()
            pieces += fragment[copied : max(edit_start - start, 0)], self.replacements[index]
            copied = edit_end - start
        shifted = start + int(self.new[1, first - 1] - self.old[1, first - 1])
        return "".join([*pieces, fragment[copied:]]), min(shifted, int(self.new[0, first]))


def rewrite(text: str, edits: Iterable[tuple[int, int, str]]) -> tuple[str, Rewrite]:
    """Apply edits, given in order of their starts. One that overlaps the last is cut short."""
    starts, ends, replacements, copied = [], [], [], 0
    for start, end, replacement in edits:
        if end > copied:
            starts.append(start if start > copied else copied)
            ends.append(copied := end)
            replacements.append(replacement)
    return rewrite_spans(text, np.array([starts, ends], np.int64), replacements)


def rewrite_spans(text: str, spans: Offsets, replacements: list[str]) -> tuple[str, Rewrite]:
    """The same for an array, shaped (2, edits), of spans that do not overlap."""
    old = np.concatenate([[[0], [0]], spans, [[len(text) + 1]] * 2], axis=1)
    replacements = ["", *replacements, ""]
    pieces = replacements + replacements[1:]
    pieces[::2] = replacements
    pieces[1::2] = [text[a:b] for a, b in zip(old[1, :-1].tolist(), old[0, 1:].tolist(), strict=True)]
    lengths = np.fromiter(map(len, replacements), np.int64, len(replacements))
    new_ends = old[1] + np.cumsum(lengths - (old[1] - old[0]))
    return "".join(pieces), Rewrite(old, np.stack([new_ends - lengths, new_ends]), replacements)


def _carry(starts: Offsets, ends: Offsets, here: Offsets, there: Offsets) -> tuple[Offsets, Offsets]:
    """Move spans across a pass. One that begins or ends inside an edit takes in all of the edit."""
    after = here[1].searchsorted(starts, "right")
    starts = np.minimum(starts + there[1, after - 1] - here[1, after - 1], there[0, after])
    before = np.maximum(here[0].searchsorted(ends, "left") - 1, 0)
    ends = there[1, before] + np.maximum(ends - here[1, before], 0)
    return starts, np.maximum(starts, ends)
