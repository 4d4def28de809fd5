"""Array operations that stand in for loops over tokens and candidates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

NEVER = np.iinfo(np.int32).max


def ranges(start: Indices, stop: Indices) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Every pair (i, value) with `start[i] <= value < stop[i]`, as two arrays."""
    sizes = np.maximum(stop - start, 0)
    owner = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    shift = (start - (np.cumsum(sizes) - sizes)).astype(np.int32)
    return owner, np.arange(len(owner), dtype=np.int32) + shift[owner]


def covered(size: int, start: Indices, stop: Indices) -> Mask:
    """Which of `size` places lie in at least one of the ranges."""
    opened = np.bincount(start.clip(0, size), minlength=size + 1)
    return np.cumsum(opened - np.bincount(stop.clip(0, size), minlength=size + 1))[:-1] > 0


def running_total(mask: Mask) -> NDArray[np.int32]:
    """`total[stop] - total[start]` is the number of true values in that range."""
    total = np.zeros(len(mask) + 1, np.int32)
    np.cumsum(mask, out=total[1:])
    return total


def next_equal(keys: Indices) -> NDArray[np.int32]:
    """For each place, the next that has the same key. `NEVER` if there is none or the key is negative."""
    if int(keys.max(initial=0)) * len(keys) >= 2**62:
        keys = np.where(keys < 0, -1, np.unique(keys, return_inverse=True)[1])
    # One sort of plain integers is several times faster than a stable argsort.
    key, place = np.divmod(np.sort(keys.astype(np.int64) * len(keys) + np.arange(len(keys))), len(keys) or 1)
    following = np.full(len(keys), NEVER, np.int32)
    same = (key[1:] == key[:-1]) & (key[1:] >= 0)
    following[place[:-1][same]] = place[1:][same]
    return following


def chain_ends(link: Indices) -> Indices:
    """The end of each chain of links, where a place links to itself. It climbs a tree for all its nodes."""
    for _ in range(len(link).bit_length()):  # Each round doubles the distance covered.
        if np.array_equal(further := link[link], link):
            break
        link = further
    return link
