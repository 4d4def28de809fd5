"""The last step of every reader: find the conventions of print in the text, and make the document."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from rhetoric.document import Document, Place
from rhetoric.readers import gutenberg, pages
from rhetoric.readers.extract import Extract, Heading
from rhetoric.readers.headings import (
    KIND_OF_DIVISION,
    NUMBERED,
    heading_places,
    headings_by_layout,
    title_among,
)
from rhetoric.readers.paragraphs import Paragraph, find_paragraphs, with_newlines
from rhetoric.readers.speakers import speaker_labels
from rhetoric.rewriting import Edit

# Editions of verse print every fifth line's number in the margin.
_MARGIN_NUMBER = re.compile(r"[05](?=[^\S\n]*+\n)")
_IN_MARGIN = re.compile(r"(?<=[^\d\s])(?: {3,}|\t+)\d+\Z")
_UNEXPANDED_ENTITY = re.compile(r"&[^\W\d][\w.:-]{1,40};")
_MIN_MARGIN_NUMBERS = 2


def finish(extract: Extract, source: str) -> Document:
    text = with_newlines(extract.text)
    paragraphs = find_paragraphs(text)
    boilerplate, title = gutenberg.boilerplate(text, paragraphs)
    if boilerplate:  # Its licence has headings and labels of its own.
        text = _blank(text, boilerplate)
        paragraphs = find_paragraphs(text)

    furniture: list[Edit | Place] = []
    if "\f" in text:
        furniture += pages.page_furniture(text)
    elif not extract.has_paragraphs:
        furniture += [*pages.stray_heads(text, paragraphs), *pages.double_spacing(text, paragraphs)]
    if heads := [edit for edit in furniture if isinstance(edit, Edit)]:
        text = _blank(text, heads)
        paragraphs = find_paragraphs(text)

    found = [*furniture, *gutenberg.insertions(text), *_margin_numbers(text)]
    if extract.has_paragraphs:
        found += [Edit(*match.span(), " ") for match in _UNEXPANDED_ENTITY.finditer(text)]
    # What the markup names is not guessed at.
    named = {place.kind for place in extract.places}
    labels = [] if "speaker" in named else list(speaker_labels(text))
    found += labels
    headings = (
        _headings(extract, text, paragraphs, labels) if named.isdisjoint(KIND_OF_DIVISION.values()) else []
    )
    main = title_among(headings, paragraphs)
    title = title or extract.title or (main.text if main else None)
    headings = [heading for heading in headings if heading is not main]

    places = [
        *heading_places(headings),
        *(place for place in found if isinstance(place, Place)),
        *extract.places,
    ]
    if extract.cites_paragraphs:
        places += _paragraph_numbers(paragraphs, headings)
    omitted = _merged([*boilerplate, *(edit for edit in found if isinstance(edit, Edit))])
    return Document.from_text(extract.text, source, omitted=omitted, places=places, title=title)


def _blank(text: str, edits: Iterable[Edit]) -> str:
    """Overwrite what is left out with spaces and its own line ends, so that offsets hold."""
    pieces, copied = [], 0
    for start, end, replacement in _merged(edits):
        pieces += text[copied:start], replacement[: end - start].rjust(end - start)
        copied = end
    return "".join([*pieces, text[copied:]])


def _merged(edits: Iterable[Edit]) -> list[Edit]:
    """Overlapping omissions as one, which leaves the widest of their gaps."""
    merged: list[Edit] = []
    for edit in sorted(edits):
        if merged and edit.start < merged[-1].end:
            start, end, gap = merged[-1]
            merged[-1] = Edit(start, max(end, edit.end), max(gap, edit.replacement, key=len))
        elif edit.start < edit.end:
            merged.append(edit)
    return merged


def _margin_numbers(text: str) -> list[Edit]:
    edits = []
    for digit in _MARGIN_NUMBER.finditer(text):
        if number := _IN_MARGIN.search(text, max(digit.end() - 80, 0), digit.end()):
            edits.append(Edit(*number.span(), ""))
    return edits if len(edits) >= _MIN_MARGIN_NUMBERS else []


def _headings(
    extract: Extract, text: str, paragraphs: list[Paragraph], labels: list[Edit | Place]
) -> list[Heading]:
    """Those of the markup; and those that the layout shows, unless the markup has chapters of its own."""
    headings = [one for one in extract.headings if one.start == one.end or text[one.start : one.end].strip()]
    if len(headings) < 2 or (
        extract.has_paragraphs and not any(NUMBERED.match(one.text) for one in headings)
    ):
        marked = {heading.end for heading in headings}
        headings += [
            one
            for one in headings_by_layout(text, paragraphs)
            if one.end not in marked and (len(marked) < 2 or NUMBERED.match(one.text))
        ]
    speakers = {label.start for label in labels}
    return sorted(one for one in headings if one.start not in speakers)


def _paragraph_numbers(paragraphs: list[Paragraph], headings: list[Heading]) -> Iterator[Place]:
    """Counted afresh after each heading."""
    ends, count, last = [heading.end for heading in headings], 0, 0
    for start, _, _ in paragraphs:
        passed = bisect_right(ends, start)
        count, last = count + 1 if passed == last else 1, passed
        yield Place(start, "paragraph", count)
