"""The document that every reader produces and both detectors consume."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rhetoric.system.storage import digest
from rhetoric.text.normalising import normalise, space_form
from rhetoric.text.rewriting import Edit, Offsets, Rewrite

Location = dict[str, int | str]

# From the largest unit to the smallest.
LOCATION_KINDS = (
    "work",
    "part",
    "chapter",
    "section",
    "act",
    "scene",
    "speaker",
    "printed_page",
    "page",
    "paragraph",
    "verse",
    "line",
)
_COUNTED_KINDS = {
    "printed_page": "p.",
    "page": "p.",
    "paragraph": "paragraph",
    "verse": "verse line",
    "line": "line",
}
_NUMERAL = re.compile(r"[\d.]+|[IVXLC]+\.?|[ivxlc]+\.?")

LINE_END = re.compile(r"\r\r?\n|[\r\n]")
_SPACE = re.compile(r"\s+")


class Place(NamedTuple):
    """From `start` on, the `kind` of location ("chapter", "page", ...) is `name`, or unknown."""

    start: int
    kind: str
    name: int | str | None


@dataclass(frozen=True, eq=False)
class Document:
    """A work in two forms, with the map of offsets between them and its citable locations.

    Attributes:
        source: The file, as the user named it.
        text: A plain-text file decoded and otherwise unchanged; for other formats, the extracted
            text. Offsets in records point into this.
        normal: What the detectors read: the author's words alone, in the form that
            `rhetoric.normalising` describes.
        title: The work's title, where the file states one.
    """

    source: str
    text: str = field(repr=False)
    normal: str = field(repr=False)
    title: str | None
    _passes: tuple[Rewrite, ...] = field(repr=False)
    _places: Mapping[str, Sequence[Place]] = field(repr=False)

    @classmethod
    def from_text(
        cls,
        text: str,
        source: str = "<text>",
        *,
        omitted: Iterable[Edit] = (),
        places: Iterable[Place] = (),
        title: str | None = None,
    ) -> "Document":
        """Normalise `text`. Readers say what is not the author's, and where the places begin.

        Lines are counted in `text` unless there are places of kind "line".
        """
        normal, passes = normalise(text, omitted)
        by_kind: dict[str, list[Place]] = {}
        for place in sorted(places, key=_start):
            by_kind.setdefault(place.kind, []).append(place)
        return cls(source, text, normal, title, passes, by_kind)

    def to_text(self, start_char: int, end_char: int) -> tuple[int, int]:
        """The span of `text` that a span of `normal` came from."""
        starts, ends = self.spans_to_text([start_char], [end_char])
        return int(starts[0]), int(ends[0])

    def spans_to_text(self, starts: ArrayLike, ends: ArrayLike) -> tuple[Offsets, Offsets]:
        """`to_text` for arrays of starts and ends."""
        spans = np.asarray(starts, np.int64), np.asarray(ends, np.int64)
        for done in reversed(self._passes):
            spans = done.backward(*spans)
        return spans

    def to_normal(self, start_char: int, end_char: int) -> tuple[int, int]:
        """The span of `normal` that a span of `text` became; empty if it was left out."""
        spans = np.array([start_char], np.int64), np.array([end_char], np.int64)
        for done in self._passes:
            spans = done.forward(*spans)
        return int(spans[0][0]), int(spans[1][0])

    def locate(self, start_char: int) -> Location:
        """Where an offset in `text` is: always its line; its chapter, page and so on if known."""
        location: Location = {}
        if "line" not in self._places:
            location["line"] = bisect_right(self._line_starts, start_char) + 1
        for kind, places in self._places.items():
            index = bisect_right(places, start_char, key=_start)
            if index and (name := places[index - 1].name) is not None:
                location[kind] = name
        return {"line": location.get("line", 1)} | {
            kind: location[kind] for kind in LOCATION_KINDS if kind in location
        }

    def quote(self, start_char: int, end_char: int) -> str:
        """A span of `text` as one would cite it: the author's own characters, unwrapped."""
        fragment = self.text[start_char:end_char]
        for done in self._passes[:2]:
            fragment, start_char = done.replay(fragment, start_char)
        return _SPACE.sub(lambda space: space_form(space[0]), fragment)

    @property
    def key(self) -> str:
        """A fingerprint of all that hits in this document depend on, but for its name."""
        return digest(self.text, self.normal, self._places)

    @cached_property
    def word_count(self) -> int:
        """The author's words: what lies between spaces and holds a letter or a digit."""
        codes = np.frombuffer(self.normal.encode("ascii", "replace"), np.uint8)
        is_word = np.array([chr(code).isalnum() for code in range(128)])
        kinds = np.where(is_word, 2, np.arange(128) <= ord(" ")).astype(np.uint8)[codes]
        kinds = kinds[kinds > 0]
        return int(np.count_nonzero(kinds[1:] > kinds[:-1]) + np.count_nonzero(kinds[:1] == 2))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in LINE_END.finditer(self.text)]


def _start(place: Place) -> int:
    return place.start


def describe_location(location: Location) -> str:
    """A location as one would cite it: "act 2, scene 1, ANNA, line 40"."""
    parts = []
    for kind in LOCATION_KINDS:
        # Where paragraphs are counted, a line is only one of the extracted text, which no reader can look up.
        if kind not in location or (kind == "line" and "paragraph" in location):
            continue
        name = str(location[kind])
        if kind == "page" and "printed_page" in location:
            parts.append(f"page {name} of the file")
        elif kind in _COUNTED_KINDS or (kind != "speaker" and _NUMERAL.fullmatch(name)):
            parts.append(f"{_COUNTED_KINDS.get(kind, kind)} {name}")
        else:  # Headings and speakers name themselves.
            parts.append(name)
    return ", ".join(parts)
