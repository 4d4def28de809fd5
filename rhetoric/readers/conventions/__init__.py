"""The last step of every reader: find the conventions of print in the text, and make the document."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rhetoric.readers.conventions import gutenberg, pages, verse
from rhetoric.readers.conventions.headings import (
    KIND_OF_DIVISION,
    NUMBERED,
    heading_places,
    is_named,
    title_among,
)
from rhetoric.readers.conventions.paragraphs import Paragraph, find_paragraphs, with_newlines
from rhetoric.readers.conventions.quotation import with_double_quotes
from rhetoric.readers.conventions.speakers import speaker_labels
from rhetoric.readers.conventions.titles import headings_by_layout
from rhetoric.readers.extract import Extract, Heading
from rhetoric.system.limits import check_pages
from rhetoric.text.document import Document
from rhetoric.text.locations import DIVISIONS, Place
from rhetoric.text.normalising import letters_of
from rhetoric.text.rewriting import Edit, rewrite

# Editions of verse print every fifth line's number in the margin.
_MARGIN_NUMBER = re.compile(r"[05](?=[^\S\n]*+(?:\n|\Z))")
_IN_MARGIN = re.compile(r"(?<=[^\d\s])(?: {3,}|\t+)\d{1,5}\Z")
_UNEXPANDED_ENTITY = re.compile(r"&[^\W\d][\w.:-]{1,40};")
_MIN_MARGIN_NUMBERS = 2


def finish(extract: Extract, source: str) -> Document:
    text = with_newlines(extract.text)
    paragraphs = find_paragraphs(text)
    boilerplate, title = gutenberg.boilerplate(text, paragraphs)
    notes = sorted([*extract.notes, *gutenberg.notes(text)])
    notes = [note for note in notes if not any(edit.start <= note[0] < edit.end for edit in boilerplate)]
    hidden = [*boilerplate, *(Edit(start, end, "") for start, end in notes)]
    inserted = list(gutenberg.insertions(text))
    text, paragraphs = _without(hidden, text, paragraphs)

    found: list[Edit | Place] = [*hidden]
    if is_paged := "\f" in text:
        check_pages(text.count("\f"), source)
        found += pages.page_furniture(text)
    elif not extract.has_paragraphs:
        found += pages.stray_heads(text, paragraphs)
    text, paragraphs = _without(found[len(hidden) :], text, paragraphs)
    if not extract.has_paragraphs or extract.cites_paragraphs:  # Pasted or converted, a line a paragraph.
        found += (breaks := list(pages.false_breaks(text, paragraphs, is_paged=is_paged)))
        text, paragraphs = _without(breaks, text, paragraphs)

    margin = _margin_numbers(text)
    found += [*inserted, *margin]
    found += [
        place for start, end in notes for place in (Place(start, "aside", "note"), Place(end, "aside", None))
    ]
    unread = list(extract.unread)
    if extract.has_paragraphs and (entities := list(_UNEXPANDED_ENTITY.finditer(text))):
        found += [Edit(*match.span(), " ") for match in entities]
        unread.append(f"entities such as {entities[0][0]} were not read; have an XML editor expand them")
    # What the markup names is not guessed at.
    named = {place.kind for place in extract.places}
    labels = [] if "speaker" in named else list(speaker_labels(text))
    found += labels
    printed = {edit.start: int(text[edit.start : edit.end]) for edit in margin}
    spoken, spoken_paragraphs = _without([*labels, *margin], text, paragraphs)
    scripture = [] if "verse" in named else verse.scripture_places(text, paragraphs)
    stanzas = (
        {}
        if "verse" in named or scripture
        else verse.find_stanzas(spoken, spoken_paragraphs, extract.line_breaks, text)
    )
    titles = {heading.end for heading in extract.headings}
    stanzas = {index: lines for index, lines in stanzas.items() if spoken_paragraphs[index].end not in titles}
    numbering = verse.numbering(spoken, spoken_paragraphs, stanzas, is_scripture=bool(scripture))
    headings = []
    if named.isdisjoint(KIND_OF_DIVISION.values()) and not scripture:
        headings = _headings(extract, text, paragraphs, labels)
        # In a play, a line by itself is a direction. A book of poems may hold a dialogue or two.
        if len(extract.headings) < 2 and 5 * sum(isinstance(one, Edit) for one in labels) < len(paragraphs):
            headings = sorted(
                [*headings, *verse.poem_titles(spoken, spoken_paragraphs, stanzas, headings, labels)]
            )
    main = title_among(headings, paragraphs)
    title = title or extract.title or (main.text if main else None)
    headings = [heading for heading in headings if heading is not main]

    places = [
        *heading_places(headings),
        *(place for place in found if isinstance(place, Place)),
        *extract.places,
        *scripture,
    ]
    places = _without_title(places, title)
    if stanzas:
        places += verse.verse_places(spoken, spoken_paragraphs, stanzas, places, printed)
        if not any(place.kind == "section" and place.name for place in places):
            # A number on a line of its own opens a section of its poem, and the count of lines goes on.
            places += [
                Place(at, "section", text[at:end].strip()) for at, end in numbering if "\n" in text[at:end]
            ]
    if extract.cites_paragraphs:
        places += _paragraph_numbers(paragraphs, headings)
    omitted = _merged(found)
    document = Document.from_text(
        extract.text, source, omitted=omitted, places=places, notes=notes, title=title
    )
    return replace(
        document,
        normal=with_double_quotes(document.normal),
        line_breaks=extract.line_breaks
        if "verse" in named
        else [line for index in sorted(stanzas) for line in stanzas[index]],
        numbering=numbering,
        facts=extract.facts,
        unread=unread,
    )


def _without(
    found: Iterable[Edit | Place], text: str, paragraphs: list[Paragraph]
) -> tuple[str, list[Paragraph]]:
    """Hide what is left out from later searches, by overwriting it with spaces so that offsets hold."""
    blanks = [Edit(start, end, gap[: end - start].rjust(end - start)) for start, end, gap in _merged(found)]
    if not blanks:
        return text, paragraphs
    text, _ = rewrite(text, blanks)
    return text, find_paragraphs(text)


def _merged(found: Iterable[Edit | Place]) -> list[Edit]:
    """The omissions in order. Those that overlap become one, which leaves the widest of their gaps."""
    merged: list[Edit] = []
    for edit in sorted(one for one in found if isinstance(one, Edit)):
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


def _without_title(places: list[Place], title: str | None) -> list[Place]:
    """A work's only part or chapter is no place within it, if it is headed with the title again."""
    named = [place for place in places if place.kind in DIVISIONS and place.name]
    counts, letters = Counter(place.kind for place in named), letters_of(title or "")
    again = {
        place
        for place in named
        if letters and counts[place.kind] == 1 and letters in letters_of(str(place.name))
        if not is_named(str(place.name))
    }
    return [place for place in places if place not in again]


def _paragraph_numbers(paragraphs: list[Paragraph], headings: list[Heading]) -> Iterator[Place]:
    """Counted afresh after each heading."""
    ends, count, last = [heading.end for heading in headings], 0, 0
    for start, _, _ in paragraphs:
        passed = bisect_right(ends, start)
        count, last = count + 1 if passed == last else 1, passed
        yield Place(start, "paragraph", count)
