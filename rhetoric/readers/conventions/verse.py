"""Verse: where its lines begin, how an edition would number them, and the poems that they make up."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from rhetoric.readers.conventions.headings import NUMBERED
from rhetoric.readers.conventions.paragraphs import Paragraph
from rhetoric.readers.extract import Heading
from rhetoric.text.document import Span
from rhetoric.text.locations import DIVISIONS, Place
from rhetoric.text.rewriting import Edit

# For each paragraph that is verse, by its index: where its lines begin.
Stanzas = dict[int, list[int]]

_LINE = re.compile(r"([^\S\n]*)(\S.*)")
_OPENS_WITH_CAPITAL = re.compile(r"[\W_]*(?:[A-Z]|[’'][a-z])")
_ENDS_SENTENCE = re.compile(r"""[.?!]["'’”)]*\Z""")
_NUMBER = re.compile(r"\W*(?:\d+|[IVXLC]+)\W*")
_SCRIPTURE = re.compile(r"(?:\d{1,2}:)?0*(\d{1,3}):0*(\d{1,3})\s")
_MAX_LINE_CHARS, _MAX_TITLE_CHARS = 110, 70
_WRAPPING_SLACK = 8
# Lines are numbered in a division if this much of it is verse. Editions of plays count the prose too.
_VERSE_SHARE, _VERSE_SHARE_IN_PLAYS = 0.6, 0.95


def find_stanzas(text: str, paragraphs: Sequence[Paragraph], marked: Sequence[int]) -> Stanzas:
    """`marked` are the line breaks that the markup shows. Without any, a paragraph's layout decides."""
    stanzas = {}
    for index, (start, end, _) in enumerate(paragraphs):
        if own := marked[bisect_left(marked, start) : bisect_left(marked, end)]:
            lines = sorted({start, *own})
            if end - start < _MAX_LINE_CHARS * len(lines):
                stanzas[index] = lines
        elif text.find("\n", start, end) > 0 and (lines := _lines_by_layout(text, start, end)):
            stanzas[index] = lines
    # A line by itself between stanzas is one of them, unless it is set apart as a title is.
    for index, (start, end, blank_lines) in enumerate(paragraphs):
        words = text[start:end] if index - 1 in stanzas and index not in stanzas and blank_lines < 2 else ""
        if (
            0 < len(words) < _MAX_LINE_CHARS
            and index + 1 in stanzas
            and " " in words
            and not words.isupper()
            and words[0] not in "[(_*"
        ):
            stanzas[index] = [start]
    # One break in a whole text is no evidence of verse.
    return stanzas if sum(len(lines) - 1 for lines in stanzas.values()) > 1 else {}


def _lines_by_layout(text: str, start: int, end: int) -> list[int]:
    """In verse a line opens with a capital, or follows one that had room for its first word."""
    found = list(_LINE.finditer(text, text.rfind("\n", 0, start) + 1, end))
    lines = [line[2].rstrip() for line in found]
    width = max(len(line[1]) + len(words) for line, words in zip(found, lines, strict=True))
    starts, chosen, wrapped, indent = [start], 0, 0, len(found[0][1])
    for above, line, words in zip(lines, found[1:], lines[1:], strict=False):
        has_room = len(above) + len(words.split()[0]) + _WRAPPING_SLACK < width - len(line[1])
        if (
            len(line[1]) > indent + 1
            and not has_room
            and (words[0].islower() or len(line[1]) > indent + 3)
            and len(above) > 55
        ):
            continue  # The overflow of a long line.
        indent = len(line[1])
        starts.append(line.start(2))
        is_chosen = (has_room or bool(_OPENS_WITH_CAPITAL.match(words))) and not words.startswith("[")
        chosen, wrapped = chosen + is_chosen, wrapped + (not is_chosen)
        if wrapped > 2 + len(found) // 5:
            return []
    sentences = sum(bool(_ENDS_SENTENCE.search(words)) for words in lines)
    if (
        width > _MAX_LINE_CHARS
        or not chosen
        or 4 * wrapped > chosen
        or (sentences == len(lines) and len(lines) > 2)
    ):
        return []
    # Two lines of prose may well have a name at the start of the second.
    if chosen == 1 and ((len(lines[0]) > 58 and len(lines) == 2) or text[start:end].isupper()):
        return []
    return starts[1:] if _NUMBER.fullmatch(lines[0]) else starts


def poem_titles(
    text: str,
    paragraphs: Sequence[Paragraph],
    stanzas: Stanzas,
    known: Sequence[Heading],
    labels: Sequence[Edit | Place],
) -> list[Heading]:
    """A short line by itself, set well apart from what comes before it, above a stanza. No speech is one."""
    ends, speeches = [heading.end for heading in known], {one.end for one in labels if isinstance(one, Edit)}
    return [
        Heading(start, end, " ".join(text[start:end].split()), 0)
        for index, (start, end, blank_lines) in enumerate(paragraphs)
        if index + 1 in stanzas
        and index not in stanzas
        and start not in speeches
        and end - start <= _MAX_TITLE_CHARS
        and text[end - 1] not in ":,-"
        and (blank_lines > 1 or _NUMBER.fullmatch(text, start, end))
        and text[start:end].strip("*_ .-")
        and text[start] not in "[("
        and not any(
            heading.start <= start < heading.end for heading in known[bisect_right(ends, start) :][:1]
        )
    ]


def numbering(
    text: str, paragraphs: Sequence[Paragraph], stanzas: Stanzas, *, is_scripture: bool
) -> list[Span]:
    """The numbers that open verses of scripture, and those that stand on a stanza's first line."""
    if is_scripture:
        return [match.span() for start, _, _ in paragraphs if (match := _SCRIPTURE.match(text, start))]
    above = ((paragraphs[index].start, stanzas[index][0]) for index in sorted(stanzas))
    return [span for span in above if _NUMBER.fullmatch(text, *span)]


def verse_places(
    text: str,
    paragraphs: Sequence[Paragraph],
    stanzas: Stanzas,
    places: Sequence[Place],
    printed: Mapping[int, int],
) -> Iterator[Place]:
    """Lines counted from the start of each division that is mostly verse, and the names of the poems.

    `printed` has the numbers that the edition puts in its margin, by their offsets. They correct the count.
    """
    opened: dict[int, Place] = {0: Place(0, "work", None)}
    for place in places:
        # A stanza's number starts nothing afresh.
        if (
            place.kind in DIVISIONS
            and place.name is not None
            and not (place.kind == "section" and _NUMBER.fullmatch(str(place.name)) and printed)
        ):
            opened[place.start] = place
    edges, starts = sorted(opened), [paragraph.end for paragraph in paragraphs]
    speeches, margins = (
        sorted(place.start for place in places if place.kind == "speaker" and place.name),
        sorted(printed),
    )
    asides = sorted((place.start, place.name is not None) for place in places if place.kind == "aside")
    for start, end in pairwise([*edges, len(text)]):
        own = range(bisect_right(starts, start), bisect_right(starts, end))
        own = (
            own[1:] if opened[start].name is not None and own and own[0] not in stanzas else own
        )  # Its heading.
        sizes = {
            index: paragraphs[index].end - paragraphs[index].start
            for index in own
            if not _is_aside(asides, paragraphs[index].start)
        }
        verse = [index for index in sizes if index in stanzas]
        is_play = bisect_left(speeches, start) < bisect_left(speeches, end)
        share = sum(sizes[index] for index in verse) / max(sum(sizes.values()), 1)
        is_verse = share >= (_VERSE_SHARE_IN_PLAYS if is_play else _VERSE_SHARE) or bisect_left(
            margins, start
        ) < bisect_left(margins, end)
        heading, count = opened[start], 0
        is_poem = (
            is_verse and heading.kind in ("chapter", "section") and not NUMBERED.match(str(heading.name))
        )
        yield Place(start, "poem", heading.name if is_poem else None)
        for index in verse if is_verse else ():
            for line, following in pairwise([*stanzas[index], paragraphs[index].end + _MAX_LINE_CHARS // 2]):
                numbers = margins[
                    bisect_left(margins, line) : bisect_left(
                        margins, min(following, text.find("\n", line) % len(text) + 1)
                    )
                ]
                count = printed[numbers[0]] if numbers else count + 1
                yield Place(line, "verse", count)
            yield Place(paragraphs[index].end, "verse", None)


def _is_aside(asides: Sequence[tuple[int, bool]], offset: int) -> bool:
    index = bisect_right(asides, (offset, True))
    return index > 0 and asides[index - 1][1]


def scripture_places(text: str, paragraphs: Sequence[Paragraph]) -> list[Place]:
    """Chapter and verse, where most paragraphs open with them: "5:20", or "40:005:020" with the book."""
    found = [match for start, _, _ in paragraphs if (match := _SCRIPTURE.match(text, start))]
    if 2 * len(found) <= max(len(paragraphs), 6):
        return []
    chapters = (next(verses) for _, verses in groupby(found, lambda match: match[1]))
    return [
        *(Place(match.start(), "chapter", match[1]) for match in chapters),
        *(Place(match.start(), "verse", f"{match[1]}:{match[2]}") for match in found),
    ]
