"""Keeps the cache within a bound, by deleting the entries that were used longest ago."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rhetoric.errors import UserError
from rhetoric.system.storage import cache_dir

_DEFAULT_GIGABYTES = "5"
# Every entry is named by a digest. Nothing else is touched, whatever folder RHETORIC_CACHE names.
_OURS = re.compile(r"\.?[0-9a-f]{32}(?:\.[\w-]+)?|jit_.*-[0-9a-f]{64}-cache")
_ABANDONED_SECONDS = 3600
_STARTED = time.time()
_room = 0  # What this process may write before it measures the cache again.


class Entry(NamedTuple):
    used: float
    size: int
    path: Path


def limit() -> int:
    """In bytes."""
    given = os.environ.get("RHETORIC_CACHE_GB") or _DEFAULT_GIGABYTES
    if not re.fullmatch(r"\d{1,9}(?:\.\d+)?", given):
        raise UserError(f"RHETORIC_CACHE_GB is {given!r}; set it to a number of gigabytes, such as 20")
    return int(float(given) * 1e9)


def entries() -> list[Entry]:
    """Oldest first."""
    found = []
    for path in cache_dir().glob("*/*"):
        with suppress(OSError):  # Another process may be trimming.
            if _OURS.fullmatch(path.name):
                status = path.stat()
                found.append(Entry(status.st_mtime, status.st_size, path))
    return sorted(found)


def mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def note_growth(size: int) -> None:
    """Call this after writing to the cache. What this process has used stays, as it may need it again."""
    global _room
    _room -= size
    if _room >= 0:
        return
    found = entries()
    excess, _room = sum(entry.size for entry in found) - limit(), limit() // 20
    for used, own, path in found:
        is_abandoned = path.name.startswith(".") and used < _STARTED - _ABANDONED_SECONDS
        if is_abandoned or (excess > 0 and used < _STARTED and not path.name.startswith(".")):
            with suppress(OSError):
                path.unlink()
                excess -= own
