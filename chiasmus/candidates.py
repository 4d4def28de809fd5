"""Every criss-cross of two repeated words, A B B' A', within a window of tokens."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rhetoric.errors import UserError
from rhetoric.text.arrays import Indices, next_equal, ranges

# Token indices of A, B, B' and A', shaped (4, candidates) and ordered by A.
Candidates = NDArray[np.int32]

DEFAULT_WINDOW = 30
MIN_WINDOW, MAX_WINDOW = 4, 100
# The Holmes stories have at most 533 at the default window, and 3,526 at the widest.
MAX_CANDIDATES_IN_WINDOW = 15_000

_BLOCK_TOKENS = 1 << 16
_BLOCK_CROSSINGS = 1 << 20


class TooManyCandidates(UserError):
    def __init__(self, token: int, window: int) -> None:
        super().__init__(
            f"the text repeats its words so often that one window of {window} tokens holds more than "
            f"{MAX_CANDIDATES_IN_WINDOW:,} candidates; use a narrower window, or leave that passage out"
        )
        self.token = token


def check_window(window: int) -> None:
    if not MIN_WINDOW <= window <= MAX_WINDOW:
        raise UserError(f"the window must be from {MIN_WINDOW} to {MAX_WINDOW} tokens, not {window}")


def find_candidates(keys: Indices, window: int, *, reach: int | None = None) -> Iterator[Candidates]:
    """Candidates in batches of bounded size.

    Args:
        keys: Equal for tokens that count as the same word, and negative for those that cannot be A or B.
        window: The most tokens from A to A', both included.
        reach: If given, a word pairs only with this many of its next occurrences. That spares the work of
            scoring text that repeats two words over and over.
    """
    for origin in range(0, len(keys), _BLOCK_TOKENS):
        block = keys[origin : origin + _BLOCK_TOKENS + window]
        first, second = _repeats(block, window, reach or window)
        pairs_before = np.searchsorted(first, np.arange(len(block) + 1))
        outer = np.arange(pairs_before[min(_BLOCK_TOKENS, len(block))])
        inner_start, inner_stop = pairs_before[first[outer] + 1], pairs_before[second[outer] - 1]
        batch_of = np.cumsum(np.maximum(inner_stop - inner_start, 0)) // _BLOCK_CROSSINGS
        for batch in np.split(outer, np.flatnonzero(np.diff(batch_of)) + 1):
            owner, inner = ranges(inner_start[batch], inner_stop[batch])
            around = batch[owner]
            nested = (second[inner] < second[around]) & (block[first[inner]] != block[first[around]])
            around, inner = around[nested], inner[nested]
            if len(inner):
                found = np.stack([first[around], first[inner], second[inner], second[around]]) + origin
                _refuse_crowds(found[0], window)
                yield found


def _repeats(keys: Indices, window: int, reach: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pair of places with the same key less than a window apart, in order."""
    following = next_equal(keys)
    first = second = np.arange(len(keys), dtype=np.int32)
    pairs = []
    for _ in range(reach):
        second = following[second]
        near = second - first < window
        first, second = first[near], second[near]
        pairs.append(np.stack([first, second]))
        if not len(first):
            break
    first, second = np.hstack(pairs)
    order = np.argsort(first, kind="stable")
    return first[order], second[order]


def _refuse_crowds(a: Indices, window: int) -> None:
    crowded = a[MAX_CANDIDATES_IN_WINDOW:] - a[:-MAX_CANDIDATES_IN_WINDOW] < window
    if crowded.any():
        raise TooManyCandidates(int(a[crowded.argmax()]), window)
