"""Our own labels on the library of books. They quote nothing, and outlive a change in our readers.

A row names a stretch of a work by its place among the work's letters, its length in letters, and their
CRC-32. If the place has moved, the stretch is looked for on either side.
"""

import csv
import functools
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rhetoric.readers import read_document
from rhetoric.readers.europarl import sitting_text
from rhetoric.review.anchoring import Letters
from rhetoric.system.downloads import fetch, files_in
from rhetoric.text.document import Document

_SEARCH_LETTERS = 30_000
_DRAMA = ("jonson", "kyd", "lyly", "marlowe", "shakespeare", "shaw-pygmalion")
_VERSE = ("blake", "dickinson", "keats", "pope", "whitman")
_HELD_OUT = {
    "dev": re.compile("blake|kyd|thoreau|reagan|clinton|bush|obama"),
    "test": re.compile("keats|marlowe|du-bois|fitzgerald"),
}


@dataclass(frozen=True)
class Stretch:
    """`start` counts letters, and `span` is in the document's normal form. `cells` is the file's row."""

    start: int
    span: tuple[int, int]
    cells: dict[str, str]


def library() -> list[str]:
    return files_in("library")


def part_of(work: str) -> str:
    """Whole authors are held out, as "dev" or "test". The rest are "train"."""
    return next((part for part, authors in _HELD_OUT.items() if authors.search(work)), "train")


def author_of(work: str) -> str:
    """Each inaugural address has its own, and so has each day of debate."""
    return Path(work).stem if genre_of(work) == "debate" else re.split("[-.]", Path(work).name)[0]


def genre_of(work: str) -> str:
    if (name := Path(work).name).startswith("ep-"):
        return "debate"
    return "drama" if name.startswith(_DRAMA) else "verse" if name.startswith(_VERSE) else "prose"


def read_library_work(work: str) -> Document:
    """A book of the library, or a day of Europarl."""
    return _read(fetch(work))


def checksum(letters: str) -> str:
    return f"{zlib.crc32(letters.encode()):08x}"


def stand_off_rows(path: Path) -> dict[str, list[dict[str, str]]]:
    """A file's rows for each work. Its columns begin with `work`, `at`, `letters` and `check`."""
    by_work = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            by_work[row["work"]].append(row)
    return dict(by_work)


def find_stretches(rows: list[dict[str, str]], document: Document) -> Iterator[Stretch]:
    """Each row's stretch, in the order of the text. One whose letters have changed is left out."""
    letters, drift = Letters(document), 0
    for row in sorted(rows, key=lambda row: int(row["at"])):
        at, size = int(row["at"]), int(row["letters"])
        for start in _outwards(at + drift, len(letters.text) - size):
            if checksum(letters.text[start : start + size]) == row["check"]:
                drift = start - at
                yield Stretch(start, letters.span(start, start + size), row)
                break


def _outwards(middle: int, last: int) -> Iterator[int]:
    for step in range(_SEARCH_LETTERS):
        yield from (start for start in {middle + step, middle - step} if 0 <= start <= last)


@functools.lru_cache(64)
def _read(path: Path) -> Document:
    return Document.from_text(sitting_text(path)) if path.parent.name == "europarl" else read_document(path)
