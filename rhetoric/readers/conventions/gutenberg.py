"""What Project Gutenberg and its transcribers add to a book."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from rhetoric.readers.conventions.paragraphs import Paragraph
from rhetoric.text.locations import Place
from rhetoric.text.rewriting import Edit

_MARKER = re.compile(
    r"\*(?:\*\*\s*(?P<start>START)\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG(?:[^*]{0,300}\*\*\*|.*)"
    r"|(?P<old_start>END)\*?\s*THE\s+SMALL\s+PRINT.*"
    r"|\*\*\s*(?P<end>END)\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG)",
    re.IGNORECASE,
)
_FAREWELL = re.compile(
    r"\W*(?:The\s+)?End\s+of\s+(?:the\s+|this\s+)?Project\s+Gutenberg(?:['’]s\s+\W*(?-i:[A-Z\d])|\s+e-?(?:book|text))",
    re.IGNORECASE,
)
_HEADER = re.compile(
    r"^\W*(?:The\s+)?Project\s+Gutenberg(?:['’]s\s+\W*(?-i:[A-Z\d])|\s+e-?(?:book|text)\b)|^[^\S\n]*Release\s+Date:"
    r"|is\s+for\s+the\s+use\s+of\s+anyone\s+anywhere",
    re.IGNORECASE | re.MULTILINE,
)
_FIELDS = re.compile(r"(?:\s*+[A-Z][\w ]{1,25}:.+)*\s*")
_LICENCE = re.compile(
    r"This\s+file\s+should\s+be\s+named|Updated\s+editions\s+will\s+replace|FULL\s+(?:PROJECT\s+GUTENBERG\s+)?LICENSE"
)
_LICENCE_END = re.compile(r"to\s+hear\s+about\s+new\s+eBooks\.")
_CREDIT = re.compile(
    r"(?:(?:this\s+)?(?:e-?text|e-?book|text\s+file|file|html(?:\s+file)?)\s+(?:was\s+)?)?"
    r"(?:produced|prepared|transcribed|scanned|digitized|conversion)\s+(?:by|from)\b"
    # A credit names a person or a source, where a story's "Produced by fear, ..." does not.
    r"(?=\s+(?:\S+\s+){0,3}?(?-i:[A-Z]|\S+@|volunteer|anonymous))"
    r"|note:\s+project\s+gutenberg",
    re.IGNORECASE,
)
_TITLE = re.compile(r"^[^\S\n]*Title:(.+)", re.MULTILINE)
_INSERTION = re.compile(
    r"\[(?:(?P<number>\d{1,3}|[*†‡])\]"
    r"|(?:Pg|Page|p)\.? ?(?P<page>\d{1,5}|[ivxlc]{1,8})\]"
    r"|(?:Illustration|Transcriber['’]s Note)s?(?=\s*[:.\]\d])[^\[\]]{0,2000}\]"
    r"|(?:Footnote(?: \w{1,4})?|Sidenote):(?P<note>[^\[\]]{0,5000}(?=\]))?)",
    re.IGNORECASE,
)
_CLOSED = re.compile(r"""(?:[.!?\]A-Z]["'’”)_]*|\A)\s*\Z""")
_MAX_HEADER_CHARS, _MAX_LICENCE_CHARS, _NEAR_CHARS = 30_000, 30_000, 1500
_CREDIT_PARAGRAPHS, _CREDIT_CHARS = 3, 600


def boilerplate(text: str, paragraphs: list[Paragraph]) -> tuple[list[Edit], str | None]:
    """The header and licence of each book in the text, and the title if there is one book.

    An essay may quote a marker, so one counts only on a line of its own, with a header above it or a
    licence below.
    """
    markers = [
        match
        for match in _MARKER.finditer(text)
        if not text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
    ]
    omitted: list[Edit] = []
    titles: list[str] = []
    outside: int | None = 0  # Where the text that may be no book's began.
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        start, stop = marker.start(), following.start() if following else len(text)
        if marker.lastgroup != "end":
            if (
                outside is not None
                and start - outside < _MAX_HEADER_CHARS + _MAX_LICENCE_CHARS * bool(omitted)
                and _is_header(text, outside, start)
            ):
                omitted.append(Edit(outside, _after_credits(text, marker.end(), paragraphs), "\n\n"))
                titles += _TITLE.findall(text, outside, start)[:1]
                outside = None
        elif _closes_book(text, marker, stop, is_opened=outside is None, following=following):
            closing = _LICENCE_END.search(text, start, stop)
            outside = closing.end() if closing else stop if following is None else start
            omitted.append(Edit(start, max(outside, marker.end()), "\n\n"))
    return [*omitted, *_farewells(text, paragraphs, omitted)], titles[0].strip() if len(titles) == 1 else None


def _is_header(text: str, start: int, end: int) -> bool:
    return bool(_FIELDS.fullmatch(text, start, end) or _HEADER.search(text, start, end))


def _closes_book(
    text: str, marker: re.Match[str], stop: int, *, is_opened: bool, following: re.Match[str] | None
) -> bool:
    if is_opened:  # The book may quote the marker; its own comes last.
        return following is None or following.lastgroup != "end"
    start, above = marker.end(), text[max(marker.start() - _CREDIT_CHARS, 0) : marker.start()].rstrip()
    return not text[start:stop].partition("\n")[2].strip() or bool(
        _LICENCE.search(text, start, min(stop, start + _NEAR_CHARS))
        or _FAREWELL.match(re.split(r"\n\s*\n", above)[-1])
    )


def _farewells(text: str, paragraphs: list[Paragraph], omitted: list[Edit]) -> Iterator[Edit]:
    """A closing line that names the Project, with only a marker, a licence or the file's end after it."""
    for index, (start, end, _) in enumerate(paragraphs):
        if end - start < _CREDIT_CHARS and _FAREWELL.match(text, start, end):
            after = paragraphs[index + 1].start if index + 1 < len(paragraphs) else None
            if after is None or any(edit.start <= after < edit.end for edit in omitted):
                yield Edit(start, end, "\n\n")
            elif _LICENCE.search(text, after, after + _NEAR_CHARS) and len(text) - after < _MAX_LICENCE_CHARS:
                yield Edit(start, len(text), "\n\n")


def _after_credits(text: str, end: int, paragraphs: list[Paragraph]) -> int:
    first = bisect_left(paragraphs, (end,))
    for start, stop, _ in paragraphs[first : first + _CREDIT_PARAGRAPHS]:
        if stop - start > _CREDIT_CHARS or not _CREDIT.match(text, start):
            break
        end = stop
    return end


def notes(text: str) -> list[tuple[int, int]]:
    """The text of each bracketed footnote or side note that stands inside a sentence."""
    return [
        match.span("note")
        for match in _INSERTION.finditer(text)
        if (match["note"] or "").strip()
        and not _CLOSED.search(text[max(match.start() - 200, 0) : match.start()] or ".")
    ]


def insertions(text: str) -> Iterator[Edit | Place]:
    """Bracketed note numbers, page numbers and picture captions. A footnote's own text stays."""
    for match in _INSERTION.finditer(text):
        start, end = match.span()
        if match["note"] is not None:
            yield from (Edit(start, match.start("note"), ""), Edit(end, end + 1, ""))
        elif text[start - 1 : start] == "\n" and text[end : end + 3].lstrip(" ").startswith("\n"):
            yield Edit(start - 1, end, " ")  # An emptied line would end the paragraph.
        else:
            yield Edit(start, end, "")
        if page := match["page"]:
            yield Place(match.start(), "page", int(page) if page.isdecimal() else page)
