"""What pages leave in a text: running heads, page numbers, and breaks in the middle of sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rhetoric.readers.conventions.headings import NUMBERED
from rhetoric.readers.conventions.paragraphs import Paragraph, ends_sentence, runs_on
from rhetoric.text.locations import Place
from rhetoric.text.rewriting import Edit

_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|p\.)\s*)?(\d{1,5}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))(?:\s*(?:of|/)\s*\d+)?\W*"
)
_OUTER_NUMBER = re.compile(r"^\W*(\d{1,5})\b|\b(\d{1,5})\W*$")
_NUMBER_AFTER_HEADING = re.compile(r"^\S+\s+\S+\s.*\b\d+\W*$")
_DIGIT = re.compile(r"\d")
_EDGE_LINES = 2
_FULL_LINE = 0.9
_MAX_HEAD_CHARS = 120
_MIN_PAGE_CHARS = 800
_NEARBY_PAGES = 2  # Left and right pages have different heads.


class _Line(NamedTuple):
    start: int
    end: int
    key: str  # Its words without its numbers.


def page_furniture(text: str) -> Iterator[Edit | Place]:
    """For text with form feeds between its pages: the lines that recur at their tops and feet."""
    edges = [0, *(match.end() for match in re.finditer("\f", text)), len(text)]
    pages = [
        [_Line(*match.span(), _key(match[0])) for match in _LINE.finditer(text, start, end)]
        for start, end in pairwise(edges)
    ]
    outer = [{line.key for line in (*lines[:_EDGE_LINES], *lines[-_EDGE_LINES:])} for lines in pages]
    at_edges = Counter(key for keys in outer for key in keys)
    inside = Counter(line.key for lines in pages for line in lines[_EDGE_LINES:-_EDGE_LINES])
    enough = max(2, min(3, sum(map(bool, pages))))

    def is_furniture(index: int, line: _Line, inward: _Line | None) -> bool:
        words = text[line.start : line.end]
        is_apart = inward is None or _is_blank_between(text, line, inward)
        if _PAGE_NUMBER.fullmatch(words):
            return is_apart or not words.endswith((".", ",", ";", "!", "?"))
        nearby = [near for near in range(index - _NEARBY_PAGES, index + _NEARBY_PAGES + 1) if near != index]
        twins = [near for near in nearby if 0 <= near < len(pages) and line.key in outer[near]]
        if not twins or len(words) > _MAX_HEAD_CHARS or inside[line.key] >= at_edges[line.key]:
            return False  # The last of these is a refrain.
        if NUMBERED.match(words) and not _NUMBER_AFTER_HEADING.search(words):
            # Short chapters differ only by their numbers; a head repeats its chapter's heading exactly.
            return any(words == text[a:b] for near in twins if near < index for a, b, _ in pages[near])
        looks_like_head = words.isupper() or words.istitle() or bool(_OUTER_NUMBER.search(words))
        if at_edges[line.key] < enough:
            return looks_like_head and is_apart
        if looks_like_head or inward is None:
            return looks_like_head or not ends_sentence(text, line.end)
        # A last line close under the others is a stanza's refrain.
        return is_apart or (line < inward and not ends_sentence(text, line.end))

    last_end, is_full, printed = 0, False, []
    for index, lines in enumerate(pages):
        body, removed = list(lines), []
        for side, inward in ((0, 1), (-1, -2)):
            for _ in range(_EDGE_LINES):
                if body and is_furniture(index, body[side], body[inward] if len(body) > 1 else None):
                    removed.append(body.pop(side))
        printed.append(_printed_number(text, removed))
        if body:
            start = body[0].start
            # After a stop, only a line that fills the measure suggests that the paragraph goes on.
            joins = is_full or not ends_sentence(text, last_end) or text[start].islower()
            yield Edit(last_end, start, "\n" if joins and not NUMBERED.match(text, start) else "\n\n")
            last_end, widths = body[-1].end, [line.end - line.start for line in body]
            is_full = len(body) > _EDGE_LINES and widths[-1] >= _FULL_LINE * max(widths)
    yield Edit(last_end, len(text), "")
    yield from _page_places(edges, printed)


def _page_places(edges: list[int], printed: list[int | None]) -> Iterator[Place]:
    """Each page's place in the file, and its printed number if that differs and a neighbour bears it out."""
    shifts = [None if number is None else number - index - 1 for index, number in enumerate(printed)]
    for index, start in enumerate(edges[:-1]):
        near = Counter(shifts[max(index - _NEARBY_PAGES, 0) : index + _NEARBY_PAGES + 1])
        shift = next((shift for shift, count in near.most_common() if shift is not None and count > 1), 0)
        yield Place(start, "page", index + 1)
        yield Place(start, "printed_page", index + 1 + shift if shift and index + 1 + shift > 0 else None)


def _printed_number(text: str, removed: list[_Line]) -> int | None:
    lines = [text[start:end] for start, end, _ in removed]
    matches = [*map(_PAGE_NUMBER.fullmatch, lines), *map(_OUTER_NUMBER.search, lines)]
    numbers = (match[match.lastindex or 0] for match in matches if match)
    return next((int(number) for number in numbers if number.isdecimal()), None)


def stray_heads(text: str, paragraphs: list[Paragraph]) -> Iterator[Edit]:
    """For scanned text with no form feeds: short lines that recur, and often in the middle of a sentence."""
    groups: dict[str, list[int]] = {}
    for index in range(1, len(paragraphs) - 1):
        start, end, _ = paragraphs[index]
        if end - start <= _MAX_HEAD_CHARS // 2:
            words = text[start:end]
            if (
                words.isupper()
                or _PAGE_NUMBER.fullmatch(words)
                or (words.istitle() and _OUTER_NUMBER.search(words))
            ):
                groups.setdefault(_key(words), []).append(index)
    recurring = {index for group in groups.values() if len(group) > 1 for index in group}

    def gap(index: int) -> tuple[int, int]:
        """Around a candidate and any next to it, as a page's number and the next page's head are."""
        before = index - 1 - (index - 1 in recurring)
        after = index + 1 + (index + 1 in recurring)
        return paragraphs[before].end, paragraphs[after].start

    def is_paged(group: list[int]) -> bool:
        """A head comes with a page number, or else a page after its twin. A refrain or a slogan does not."""
        starts = [paragraphs[index].start for index in group]
        return all(_DIGIT.search(text, *gap(index)) for index in group) or (
            median(after - before for before, after in pairwise(starts)) >= _MIN_PAGE_CHARS
        )

    for group in groups.values():
        interrupting = sum(runs_on(text, *gap(index)) for index in group)
        if interrupting > 1 and 4 * interrupting >= len(group) and is_paged(group):
            for end, start in map(gap, group):
                yield Edit(end, start, "\n\n" if ends_sentence(text, end) else "\n")


def false_breaks(text: str, paragraphs: list[Paragraph], *, is_paged: bool) -> Iterator[Edit]:
    """Blank lines in the middle of a sentence: of double spacing, or of a page's layout."""
    gaps = [(above.end, below.start, below.blank_lines_before) for above, below in pairwise(paragraphs)]
    broken = [gap for gap in gaps if runs_on(text, *gap[:2])]
    if 4 * len(broken) >= len(gaps) > 0:  # Every line is followed by one, also before a capital.
        spacing = Counter(blank_lines for *_, blank_lines in broken).most_common(1)[0][0]
        for end, start, blank_lines in gaps:
            if blank_lines == spacing and not ends_sentence(text, end) and not text[end - 1].isupper():
                yield Edit(end, start, "\n")
    elif is_paged:
        yield from (Edit(end, start, "\n") for end, start, _ in broken)


def _key(line: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", line.casefold())) if len(line) <= _MAX_HEAD_CHARS else line


def _is_blank_between(text: str, one: _Line, other: _Line) -> bool:
    return text.count("\n", min(one.end, other.end), max(one.start, other.start)) > 1
