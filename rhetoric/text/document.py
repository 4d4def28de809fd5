"""The document that every reader produces and every detector consumes."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike

from rhetoric.system.storage import digest
from rhetoric.text.arrays import covered
from rhetoric.text.locations import LOCATION_KINDS, STAGE_DIRECTION, Location, Place
from rhetoric.text.normalising import DIVIDER, normalise, space_form
from rhetoric.text.rewriting import Edit, Offsets, Rewrite, rewrite

Span = tuple[int, int]

LINE_END = re.compile(r"\r\r?\n|[\r\n]")
_OTHER_SPACE = re.compile(r"\s(?:\s+|(?<! ))")  # Any white space but one plain space.
_CHARACTER_KINDS = np.array(
    [2 if chr(code).isalnum() else int(code <= ord(" ")) for code in range(128)], np.uint8
)


@dataclass(frozen=True, eq=False)
class Document:
    """A work in two forms, with the map of offsets between them and its citable locations.

    Attributes:
        source: The file, as the user named it.
        text: A plain-text file decoded and otherwise unchanged; for other formats, the extracted
            text. Offsets in records point into this.
        normal: What the detectors read: the author's words alone, in the form that `normalising` describes.
        title: The work's title, where the file states one.
        facts: What else it states: its author and date.
        unread: A line for each part of the file that may hold text and was not read.
        line_breaks: Where each line of verse begins in `text`.
        numbering: The spans of `text` that number verses or stanzas. They are neither counted nor quoted.
    """

    source: str
    text: str = field(repr=False)
    normal: str = field(repr=False)
    title: str | None
    _passes: tuple[Rewrite, ...] = field(repr=False)
    _places: Mapping[str, Sequence[Place]] = field(repr=False)
    # Notes that break into a sentence. The passes see each left out, and a copy of it after the text.
    _notes: Sequence[Span] = field(default=(), repr=False)
    line_breaks: Sequence[int] = field(default=(), repr=False)
    numbering: Sequence[Span] = field(default=(), repr=False)
    facts: Mapping[str, str] = field(default_factory=dict)
    unread: Sequence[str] = ()

    @classmethod
    def from_text(
        cls,
        text: str,
        source: str = "<text>",
        *,
        omitted: Iterable[Edit] = (),
        places: Iterable[Place] = (),
        notes: Sequence[Span] = (),
        title: str | None = None,
    ) -> "Document":
        """Normalise `text`. Readers say what is not the author's, and where the places begin.

        Lines are counted in `text` unless there are places of kind "line". `notes` must be `omitted` too.
        """
        normal, passes = normalise("\n\n".join([text, *(text[start:end] for start, end in notes)]), omitted)
        by_kind: dict[str, list[Place]] = {}
        for place in sorted(places, key=_start):
            by_kind.setdefault(place.kind, []).append(place)
        return cls(source, text, normal, title, passes, by_kind, notes)

    @classmethod
    def joined(cls, documents: Sequence["Document"]) -> "Document":
        """Their normal forms with dividers between, and with all that detectors know of their layout."""
        if len(documents) == 1:
            return documents[0]
        normal, unchanged = rewrite(DIVIDER.join(one.normal for one in documents), ())
        origins = accumulate((len(one.normal) + len(DIVIDER) for one in documents), initial=0)
        lines, asides, numbering = [], list[Place](), list[Span]()
        for one, origin in zip(documents, origins, strict=False):
            lines += (one.verse_starts + origin).tolist()
            numbering += map(tuple, (one.numbers.T + origin).tolist())
            for start, end in (one.directions.T + origin).tolist():
                asides += Place(start, "aside", STAGE_DIRECTION), Place(end, "aside", None)
        places = {"aside": asides} if asides else {}
        return cls(documents[0].source, normal, normal, None, (unchanged,), places, (), lines, numbering)

    def without(self, spans: Iterable[Span]) -> "Document":
        """With these spans of `normal`, in order, each replaced by a divider that no figure crosses."""
        normal, cut = rewrite(self.normal, ((start, end, DIVIDER) for start, end in spans))
        return replace(self, normal=normal, _passes=(*self._passes, cut))

    def to_text(self, start_char: int, end_char: int) -> Span:
        """The span of `text` that a span of `normal` came from."""
        starts, ends = self.spans_to_text([start_char], [end_char])
        return int(starts[0]), int(ends[0])

    def spans_to_text(self, starts: ArrayLike, ends: ArrayLike) -> tuple[Offsets, Offsets]:
        """`to_text` for arrays of starts and ends."""
        spans = np.asarray(starts, np.int64), np.asarray(ends, np.int64)
        for done in reversed(self._passes):
            spans = done.backward(*spans)
        return (self._from_copies(spans[0]), self._from_copies(spans[1])) if self._notes else spans

    def to_normal(self, start_char: int, end_char: int) -> Span:
        """The span of `normal` that a span of `text` became; empty if it was left out."""
        starts, ends = self.spans_to_normal([start_char], [end_char])
        return int(starts[0]), int(ends[0])

    def spans_to_normal(self, starts: Sequence[int], ends: Sequence[int]) -> tuple[Offsets, Offsets]:
        first, last = (
            np.array([*map(self._to_copy, at)] if self._notes else at, np.int64) for at in (starts, ends)
        )
        for done in self._passes:
            first, last = done.forward(first, last)
        return first, last

    def locate(self, start_char: int) -> Location:
        """Where an offset in `text` is: always its line; its chapter, page and so on if known."""
        location: Location = {}
        if "line" not in self._places:
            location["line"] = bisect_right(self._line_starts, start_char) + 1
        for kind in self._places:
            if (name := self.place_at(kind, start_char)) is not None:
                location[kind] = name
        return {"line": location.get("line", 1)} | {
            kind: location[kind] for kind in LOCATION_KINDS if kind in location
        }

    def place_at(self, kind: str, start_char: int) -> int | str | None:
        """One field of `locate`. Nobody speaks a stage direction."""
        if kind == "speaker" and self.place_at("aside", start_char) == STAGE_DIRECTION:
            return None
        index = bisect_right(self._place_starts.get(kind, ()), start_char)
        return self._places[kind][index - 1].name if index else None

    def places(self, kind: str) -> Sequence[Place]:
        return self._places.get(kind, ())

    def stretches(self, kinds: Sequence[str]) -> list[tuple[Span, Location]]:
        """`normal` cut wherever a place of these kinds begins or ends, with the places of each stretch."""
        starts = [place.start for kind in (*kinds, "aside") for place in self.places(kind)] if kinds else []
        starts += [start for start, _ in self._notes]
        cuts = np.unique([0, *self.spans_to_normal(starts, starts)[0], len(self.normal)]).tolist()
        # Its last character says where a stretch is, as its first may be a space that stands for a label.
        last_chars, _ = self.spans_to_text(
            [max(start, len(self.normal[start:end].rstrip()) + start - 1) for start, end in pairwise(cuts)],
            cuts[1:],
        )
        return [
            ((start, end), {kind: name for kind in kinds if (name := self.place_at(kind, at)) is not None})
            for start, end, at in zip(cuts, cuts[1:], last_chars.tolist(), strict=False)
        ]

    def quote(self, start_char: int, end_char: int) -> str:
        """A span of `text` as one would cite it: the author's own characters, unwrapped."""
        start_char = self._to_copy(start_char)
        fragment = self._with_copies[start_char : self._to_copy(end_char)]
        for done in self._passes[:2]:
            fragment, start_char = done.replay(fragment, start_char)
        return _OTHER_SPACE.sub(lambda space: space_form(space[0]), fragment)

    @cached_property
    def verse_starts(self) -> Offsets:
        """Where each line of verse begins in `normal`."""
        if not self.line_breaks:
            return np.zeros(0, np.int64)
        return np.sort(self.spans_to_normal(self.line_breaks, self.line_breaks)[0])

    @cached_property
    def numbers(self) -> Offsets:
        """`numbering` in `normal`, shaped (2, numbers)."""
        if not self.numbering:
            return np.zeros((2, 0), np.int64)
        return np.array(self.spans_to_normal(*np.reshape(self.numbering, (-1, 2)).T.tolist()))

    @cached_property
    def directions(self) -> Offsets:
        """The starts and the ends in `normal` of the stage directions, shaped (2, directions)."""
        spans = (
            [span for span, places in self.stretches(["aside"]) if places.get("aside") == STAGE_DIRECTION]
            if self.places("aside")
            else []
        )
        return np.array(spans, np.int64).reshape(-1, 2).T

    @cached_property
    def key(self) -> str:
        """A fingerprint of all that hits in this document depend on, but for its name."""
        return digest(
            self.text,
            self.normal,
            self._places,
            self.line_breaks,
            self.numbering,
            self._passes[-1].old,
            self.title,
        )

    @cached_property
    def word_starts(self) -> Offsets:
        """A word is what lies between spaces and holds a letter or a digit."""
        kinds = _CHARACTER_KINDS[np.frombuffer(self.normal.encode("ascii", "replace"), np.uint8)]
        telling = kinds > 0
        letters = kinds[telling] == 2
        telling[telling] = letters & ~np.append(False, letters[:-1])
        return np.flatnonzero(telling & ~covered(len(telling), *self.numbers) if self.numbering else telling)

    @property
    def word_count(self) -> int:
        return len(self.word_starts)

    @cached_property
    def _place_starts(self) -> dict[str, list[int]]:
        return {kind: list(map(_start, places)) for kind, places in self._places.items()}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in LINE_END.finditer(self.text)]

    @cached_property
    def _copy_starts(self) -> list[int]:
        return list(accumulate((end - start + 2 for start, end in self._notes), initial=len(self.text) + 2))

    @cached_property
    def _with_copies(self) -> str:
        return "\n\n".join([self.text, *(self.text[start:end] for start, end in self._notes)])

    def _to_copy(self, offset: int) -> int:
        index = bisect_right(self._notes, offset, key=lambda note: note[0]) - 1 if self._notes else -1
        if index < 0 or offset > self._notes[index][1]:
            return offset
        return self._copy_starts[index] + offset - self._notes[index][0]

    def _from_copies(self, offsets: Offsets) -> Offsets:
        shifts = np.array(
            [0, *(note[0] - copy for note, copy in zip(self._notes, self._copy_starts, strict=False))]
        )
        return offsets + shifts[np.searchsorted(self._copy_starts[:-1], offsets, "right")]


def _start(place: Place) -> int:
    return place.start
