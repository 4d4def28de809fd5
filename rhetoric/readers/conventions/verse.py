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
from rhetoric.text.word_classes import FUNCTION_WORDS

# For each paragraph that is verse, by its index: where its lines begin.
Stanzas = dict[int, list[int]]

_LINE = re.compile(r"([^\S\n]*)(\S.*)")
_OPENS_WITH_CAPITAL = re.compile(r"[\W_]*(?:[A-Z]|[’'][a-z])")
_ENDS_SENTENCE = re.compile(r"""[.?!]["'’”)]*\Z""")
_SENTENCE_BREAK = re.compile(r"[.?!]\W{0,9}(?:[A-Z]|$)")
_NUMBER = re.compile(r"\W*(?:\d+|[IVXLC]+)\W*")
_STANZA_NUMBER = re.compile(r"\d{1,3} +(?=\W?[A-Z])")
_SCRIPTURE = re.compile(r"(?:\d{1,2}:)?0*(\d{1,3}):0*(\d{1,3})\s")
_MAX_LINE_CHARS, _MAX_TITLE_CHARS = 110, 70
_MOST_DOUBTFUL = 8
_WRAPPING_SLACK, _NARROWEST_PROSE = 8, 55
# Lines are numbered in a division if this much of it is verse. Editions of plays count the prose too.
_VERSE_SHARE, _VERSE_SHARE_IN_PLAYS = 0.6, 0.95


def find_stanzas(text: str, paragraphs: Sequence[Paragraph], marked: Sequence[int], whole: str) -> Stanzas:
    """`marked` are the line breaks that the markup shows. Without any, a paragraph's layout decides.

    `whole` is the text with its speakers' names, which take up room in their lines.
    """
    stanzas, doubtful = {}, {}
    for index, (start, end, blank_lines) in enumerate(paragraphs):
        if own := marked[bisect_left(marked, start) : bisect_left(marked, end)]:
            lines = sorted({start, *own})
            if end - start < _MAX_LINE_CHARS * len(lines):
                stanzas[index] = lines
            continue
        lines, is_clear = (
            _lines_by_layout(text, start, end, whole) if text.find("\n", start, end) > 0 else ([start], False)
        )
        if is_clear:
            stanzas[index] = lines
        elif len(lines) > 1 or (lines and blank_lines < 2 and _may_be_line(text[start:end])):
            doubtful[index] = lines
    # What could be either is verse if it lies between stanzas, or opens or closes a poem.
    for _, group in groupby(enumerate(doubtful), lambda pair: pair[1] - pair[0]):
        run = [index for _, index in group]
        first, last = run[0], run[-1]
        beside = first - 1 in stanzas, last + 1 in stanzas
        opens = paragraphs[first - 1].blank_lines_before > 1 and len(doubtful[first]) > 1
        closes = paragraphs[min(last + 1, len(paragraphs) - 1)].blank_lines_before > 2
        if len(run) <= _MOST_DOUBTFUL and (all(beside) or (opens and beside[1]) or (beside[0] and closes)):
            stanzas |= {index: doubtful[index] for index in run}
    # One break in a whole text is no evidence of verse, unless it is a couplet with no name at the break.
    breaks = [start for lines in stanzas.values() for start in lines[1:]]
    is_alone = len(paragraphs) == len(breaks) == 1 and not marked
    is_couplet = is_alone and not _may_be_name(text[breaks[0] :].split()[0])
    return stanzas if len(breaks) > 1 or is_couplet else {}


def _may_be_name(word: str) -> bool:
    return word == "I" or (word[0].isupper() and word.lower() not in FUNCTION_WORDS)


def _may_be_line(words: str) -> bool:
    """And not a title or a direction."""
    return (
        len(words) < _MAX_LINE_CHARS * (1 + words.count("\n"))
        and " " in words
        and not words.isupper()
        and words[0] not in "[_*"
    )


def _lines_by_layout(text: str, start: int, end: int, whole: str) -> tuple[list[int], bool]:
    """Where its lines would begin, if it could be verse, and whether it clearly is.

    In verse a line opens with a capital, or follows one that had room for its first word. Where there are
    no sentences, as in many songs, one such line is enough, and so are short lines.
    """
    found = list(_LINE.finditer(text, text.rfind("\n", 0, start) + 1, end))
    lines = [line[2].rstrip() for line in found]
    width = max(len(line[1]) + len(words) for line, words in zip(found, lines, strict=True))
    lengths = list(map(len, lines))
    lengths[0] += len(whole[whole.rfind("\n", 0, start) + 1 : start].lstrip())
    capitals_tell = width < _NARROWEST_PROSE or not text[start:end].isupper()
    is_song = (
        lines[0][0].islower() and not _SENTENCE_BREAK.search(text, start, end) and _is_unfilled(lines, width)
    )
    starts, chosen, wrapped, indent = [start], 0, 0, len(found[0][1])
    for above, line, words in zip(lengths, found[1:], lines[1:], strict=False):
        has_room = above + len(words.split()[0]) + _WRAPPING_SLACK < width - len(line[1])
        if (
            len(line[1]) > indent + 1
            and not has_room
            and (words[0].islower() or len(line[1]) > indent + 3)
            and above > _NARROWEST_PROSE
        ):
            continue  # The overflow of a long line.
        indent = len(line[1])
        starts.append(line.start(2))
        has_capital = capitals_tell and bool(_OPENS_WITH_CAPITAL.match(words))
        is_chosen = (is_song or has_room or has_capital) and words[0] != "["
        chosen, wrapped = chosen + is_chosen, wrapped + (not is_chosen)
        if wrapped > 2 + len(found) // 5:
            return [], False
    if width > _MAX_LINE_CHARS or 4 * wrapped > chosen or (chosen == 1 and text[start:end].isupper()):
        return [], False
    is_list = len(lines) > 2 and all(_ENDS_SENTENCE.search(words) for words in lines)
    # Two lines of prose may well have a name at the start of the second.
    is_clear = bool(chosen) and not is_list and not (len(lines) == 2 and lengths[0] > 58)
    return starts[1:] if _NUMBER.fullmatch(lines[0]) else starts, is_clear


def _is_unfilled(lines: Sequence[str], width: int) -> bool:
    """Narrower than prose is wrapped, or with a line that had room for the next word."""
    has_room = (len(above) + len(words.split()[0]) + 2 < width for above, words in pairwise(lines))
    return width < _NARROWEST_PROSE or any(has_room)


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
    """The numbers that open verses of scripture, and those that open stanzas."""
    if is_scripture:
        return [match.span() for start, _, _ in paragraphs if (match := _SCRIPTURE.match(text, start))]
    above = ((paragraphs[index].start, stanzas[index][0]) for index in sorted(stanzas))
    inline = [match.span() for lines in stanzas.values() if (match := _STANZA_NUMBER.match(text, lines[0]))]
    return sorted([*(span for span in above if _NUMBER.fullmatch(text, *span)), *inline * (len(inline) > 2)])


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
        heading = opened[start]
        is_poem = (
            is_verse and heading.kind in ("chapter", "section") and not NUMBERED.match(str(heading.name))
        )
        yield Place(start, "poem", heading.name if is_poem else None)
        if is_verse:
            yield from _counted(
                text, [(stanzas[index], paragraphs[index].end) for index in verse], printed, margins
            )


def _counted(
    text: str, stanzas: Sequence[tuple[list[int], int]], printed: Mapping[int, int], margins: Sequence[int]
) -> Iterator[Place]:
    """One poem's lines, counted on and back from the printed numbers. So a motto above it has none."""
    numbers: dict[int, int | None] = {}
    for lines, end in stanzas:
        for line, following in pairwise([*lines, end + _MAX_LINE_CHARS // 2]):
            stop = min(following, text.find("\n", line) % len(text) + 1)
            own = margins[bisect_left(margins, line) : bisect_left(margins, stop)]
            numbers[line] = printed[own[0]] if own else None
    count = min(next((number - at for at, number in enumerate(numbers.values(), 1) if number), 0), 0)
    for line, number in numbers.items():
        count = number or count + 1
        yield Place(line, "verse", count if count > 0 else None)
    yield from (Place(end, "verse", None) for _, end in stanzas)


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
