"""A format's text and what its markup says about it, and the means to build that up piece by piece."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from rhetoric.text.dictionary import is_english_word
from rhetoric.text.locations import Place

_GAPS = ("", " ", "\n", "\n\n")
NO_GAP, SPACE, NEW_LINE, NEW_PARAGRAPH = range(4)
_SPACES = re.compile(r"[ \t\f\r]{2,}|[\t\f\r]")


class Heading(NamedTuple):
    """`level` is 1 for the largest, as in HTML; 0 where the text's layout alone shows a heading."""

    start: int
    end: int
    text: str
    level: int
    prominence: int = 0  # Of one that has no level: higher for more space above it, and for capitals.


@dataclass
class Extract:
    """What `Document.from_text` needs, before the conventions of print are looked for.

    Attributes:
        has_paragraphs: Blank lines stand for the markup's paragraphs.
        cites_paragraphs: The format has no lines or pages that a reader could look up.
        line_breaks: Where the markup begins a new line within a paragraph.
        notes: Spans that the page puts in the middle of other text, and that are to be read apart from it.
    """

    text: str
    title: str | None = None
    places: list[Place] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    has_paragraphs: bool = False
    cites_paragraphs: bool = False
    line_breaks: list[int] = field(default_factory=list)
    notes: list[tuple[int, int]] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)


class Builder:
    """Joins runs of text with the widest gap that was asked for between them."""

    def __init__(self) -> None:
        self.places: list[Place] = []
        self.headings: list[Heading] = []
        self.line_breaks: list[int] = []
        self.unread: list[str] = []
        self.length = 0
        self._pieces: list[str] = []
        self._gap = NO_GAP
        self._line: int | None = None
        self._opens_line = self._closes_up = False

    def add(self, text: str, line: int | None = None, *, keep_blank_lines: bool = False) -> None:
        """Add a run that begins on `line` of the file. Its line ends are only wrapping."""
        for index, piece in enumerate(text.split("\n")):
            words = piece.strip(" \t\f\r")
            if index:
                self.end_line() if keep_blank_lines else self.gap(NEW_LINE)
            if not words or words.isspace():
                self.gap(SPACE if piece else NO_GAP)
                continue
            if piece[0] != words[0]:
                self.gap(SPACE)
            if line is not None and line + index != self._line:
                self._line = line + index
                self.mark("line", self._line)
            if "  " in words or "\t" in words or "\f" in words or "\r" in words:
                words = _SPACES.sub(" ", words)
            gap = _GAPS[self._gap] if self.length and not self._closes_up else ""
            if self._opens_line:
                self.line_breaks.append(self.length + len(gap))
            self._opens_line = self._closes_up = False
            self._pieces.append(words := gap + words)
            self.length += len(words)
            self._gap = SPACE if piece[-1] != words[-1] else NO_GAP

    def gap(self, width: int) -> None:
        if width > self._gap:
            self._gap = width

    @property
    def is_between_paragraphs(self) -> bool:
        return self._gap == NEW_PARAGRAPH

    def end_line(self) -> None:
        """Two in a row leave a blank line, which parts paragraphs."""
        self.gap(NEW_PARAGRAPH if self._gap >= NEW_LINE else NEW_LINE)

    def close_up(self) -> None:
        """Let the next run carry on the last word, whatever gaps come before it."""
        self._closes_up = True

    def break_line(self) -> None:
        """The next run begins a line because the markup says so."""
        self._opens_line = True
        self.gap(NEW_LINE)

    @property
    def is_in_sentence(self) -> bool:
        return bool(self._pieces) and (self._pieces[-1][-1:].islower() or self.ends_with(",-"))

    def ends_with(self, characters: str) -> bool:
        return bool(self._pieces) and self._pieces[-1].endswith(tuple(characters))

    def drop_last(self, characters: str) -> None:
        """Take back the last character, if it is one of these."""
        if self.ends_with(characters):
            self._pieces[-1] = self._pieces[-1][:-1]
            self.length -= 1

    def mark(self, kind: str, name: int | str | None) -> None:
        """The text from here on is in this place."""
        self.places.append(Place(self.length, kind, name))

    def bookmark(self) -> tuple[int, int]:
        return len(self._pieces), self.length

    def last_words(self) -> str:
        return "".join(self._pieces[-3:])[-30:]

    def heading_since(self, bookmark: tuple[int, int], level: int) -> None:
        if text := " ".join("".join(self._pieces[bookmark[0] :]).split()):
            self.headings.append(Heading(bookmark[1], self.length, text, level))

    def finish(self, title: str | None, *, cites_paragraphs: bool = False) -> Extract:
        return Extract(
            "".join(self._pieces),
            title=" ".join((title or "").split()) or None,
            places=self.places,
            headings=self.headings,
            has_paragraphs=True,
            line_breaks=self.line_breaks,
            unread=self.unread,
            cites_paragraphs=cites_paragraphs,
        )


def is_initial(letters: str, following: str) -> bool:
    """Whether a drop capital is the start of the word after it, and not "A", "I" or "O" by itself."""
    letter, rest = letters[-1:], "".join(takewhile(str.isalpha, following.lstrip())).lower()
    if not (letter.isupper() and len(letters) <= 2 and rest):
        return False
    return letter not in "AIO" or (
        is_english_word(letter.lower() + rest)
        and (len(rest) == 1 or rest == "ll" or not is_english_word(rest))
    )
