"""A whole work set out for reading: its paragraphs, lines of verse, headings and speakers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rhetoric.text.document import Document, Span
from rhetoric.text.locations import DIVISIONS, Location, describe_location
from rhetoric.text.normalising import DIVIDING_MARK, letters_of

_PARAGRAPH = re.compile(rf"[^\s{DIVIDING_MARK}].*")
_BLANK = f" \n{DIVIDING_MARK}"
_NUMBERED_EVERY = 5


class Line(NamedTuple):
    """A paragraph or a line of verse.

    Attributes:
        start: Where it begins in the layout's text.
        style: "prose", "heading", "verse", or "stanza" for a line of verse after a gap.
        line, place: The file's line, and its place as one would cite it.
        heading, speaker, number: What is printed above and beside it, if anything.
    """

    start: int
    style: str
    line: int
    place: str
    heading: str
    speaker: str
    number: str


@dataclass(frozen=True)
class Layout:
    """`text` has a space after each line. Offsets in it count UTF-16 units, as a browser does.

    `moved` takes the offsets that were asked for from the document's text to this one.
    """

    text: str
    lines: list[Line]
    directions: list[Span]
    moved: dict[int, int]


def lay_out(document: Document, words: Iterable[Span]) -> Layout:
    """`words` are the spans of the document's text that will be marked."""
    directions = _trimmed(document, document.directions.T.tolist())
    marked = sorted({*words, *directions})
    in_normal = document.spans_to_normal([start for start, _ in marked], [end for _, end in marked])
    # Each edge goes with a character of its own word, since notes are out of order in the normal form.
    owners = np.append(in_normal[0], in_normal[1] - 1).tolist()
    edges = sorted(zip(owners, np.ravel(marked, "F").tolist(), strict=True))
    spans, styles = _lines(document)
    pieces, lines, moved, length = [], [], {}, 0
    divisions: Location = {}
    speaking = None
    for (first, last), (start, end), style in zip(spans, _trimmed(document, spans), styles, strict=True):
        own = edges[bisect_left(edges, (first,)) : bisect_left(edges, (last,))]
        opening, said = length, ""
        moved[start] = length
        for left, right in pairwise(sorted({start, end, *(offset for _, offset in own)})):
            piece = document.quote(left, right).replace("\n", " ")
            said, length = said + piece, length + len(piece.encode("utf-16-le", "surrogatepass")) // 2
            moved[right] = length
        pieces.append(f"{said} ")
        length += 1

        location = document.locate(start)
        now = {kind: location[kind] for kind in DIVISIONS if kind in location}
        new = {kind: name for kind, name in now.items() if divisions.get(kind) != name}
        is_heading = any(_names(said, name) for name in new.values())
        speaker = location.get("speaker") or document.place_at("speaker", end - 1)
        number = re.split("[.:]", str(location.get("verse", "")))[-1]
        lines.append(
            Line(
                start=opening,
                style="heading" if is_heading else style,
                line=int(location["line"]),
                place=describe_location(location),
                heading="" if is_heading else describe_location(new),
                speaker=str(speaker) if speaker and (new or speaker != speaking) else "",
                number=number
                * (style != "prose" and number.isdecimal() and int(number) % _NUMBERED_EVERY == 0),
            )
        )
        divisions, speaking = now, speaker or (None if new else speaking)
    return Layout("".join(pieces), lines, [(moved[start], moved[end]) for start, end in directions], moved)


def _lines(document: Document) -> tuple[list[Span], list[str]]:
    """Each line's span of the normal form, and its style."""
    normal, verses = document.normal, document.verse_starts.tolist()
    spans, styles = [], []
    for paragraph in _PARAGRAPH.finditer(normal):
        start, end = paragraph.span()
        own = verses[bisect_right(verses, start - 3) : bisect_left(verses, end)]
        cuts = sorted({start, end, *(at for at in own if at > start)})
        for span in _with_words(normal, pairwise(cuts)):
            spans.append(span)
            styles.append("prose" if not own else "stanza" if span[0] == start else "verse")
    return spans, styles


def _with_words(normal: str, spans: Iterable[Span]) -> Iterator[Span]:
    for start, end in spans:
        piece = normal[start:end]
        if piece.strip(_BLANK):
            yield start + len(piece) - len(piece.lstrip(_BLANK)), start + len(piece.rstrip(_BLANK))


def _trimmed(document: Document, spans: Iterable[Span]) -> list[Span]:
    """From the normal form to the text, less the space at either end."""
    kept = np.reshape(list(_with_words(document.normal, spans)), (-1, 2))
    return list(zip(*(offsets.tolist() for offsets in document.spans_to_text(*kept.T)), strict=True))


def _names(line: str, name: int | str) -> bool:
    """Whether the line is the heading that gave a division this name."""
    return letters_of(line) in (letters_of(str(name)), *(letters_of(f"{kind} {name}") for kind in DIVISIONS))
