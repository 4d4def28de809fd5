"""Derived results, kept on disk. One rule keys them all: the inputs, and the source that made the entry."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError
from rhetoric.system.cache_size import mark_used, note_growth
from rhetoric.system.fingerprint import source_key
from rhetoric.system.storage import Arrays, cache_dir, digest, load_arrays, save_arrays

# Damage to a zip file's directory can hide its later members, and no checksum covers that.
_LAST = "end of entry"


def entry_path(kind: str, module: str, key: str, suffix: str = ".npz") -> Path:
    """Where `module` keeps a result. `key` covers its inputs, with the revision of any pretrained model."""
    return cache_dir() / kind / f"{digest(source_key(module), key)}{suffix}"


def load_entry(path: Path) -> Arrays | None:
    """None for an entry that is missing or damaged."""
    with suppress(OSError, UserError):
        arrays = load_arrays(path)
        mark_used(path)
        return arrays if arrays.pop(_LAST, None) is not None else None
    return None


def save_entry(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    """A cache that is full or read-only costs time, not the result."""
    with suppress(OSError):
        save_arrays(path, {**arrays, _LAST: np.array(True)})
        note_growth(path.stat().st_size)


def cached_arrays(
    kind: str, key: str, build: Callable[[], Mapping[str, np.ndarray]], *, reuse: bool = True
) -> Arrays:
    """What `build` returns, from the cache if it is there. Without `reuse` the entry is made afresh."""
    path = entry_path(kind, build.__module__, key)
    arrays = load_entry(path) if reuse else None
    if arrays is None:
        save_entry(path, arrays := dict(build()))
    return arrays
