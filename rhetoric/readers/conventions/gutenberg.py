"""What Project Gutenberg and its transcribers add to a book."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from rhetoric.readers.conventions.paragraphs import Paragraph
from rhetoric.text.document import Place
from rhetoric.text.rewriting import Edit

_MARKER = re.compile(
    r"\*(?:\*\*\s*(?P<start>START)\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG(?:[^*]{0,300}\*\*\*|.*)"
    r"|(?P<old_start>END)\*?\s*THE\s+SMALL\s+PRINT.*"
    r"|\*\*\s*(?P<end>END)\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG)",
    re.IGNORECASE,
)
_FAREWELL = re.compile(r"\W*(?:The\s+)?End\s+of\s+(?:the\s+|this\s+)?Project\s+Gutenberg", re.IGNORECASE)
_LICENCE_END = re.compile(r"to\s+hear\s+about\s+new\s+eBooks\.")
_CREDIT = re.compile(
    r"(?:(?:this\s+)?(?:e-?text|e-?book|text\s+file|file|html(?:\s+file)?)\s+(?:was\s+)?)?"
    r"(?:produced|prepared|transcribed|scanned|digitized|conversion)\s+(?:by|from)\b"
    r"|note:\s+project\s+gutenberg",
    re.IGNORECASE,
)
_TITLE = re.compile(r"^[^\S\n]*Title:(.+)", re.MULTILINE)
_INSERTION = re.compile(
    r"\[(?:(?P<number>\d{1,3}|[*†‡])\]"
    r"|(?:Pg|Page|p)\.? ?(?P<page>\d{1,5}|[ivxlc]{1,8})\]"
    r"|(?:Illustration|Transcriber['’]s Note)s?\b[^\[\]]{0,2000}\]"
    r"|(?:Footnote(?: \w{1,4})?|Sidenote):(?P<note>[^\[\]]{0,5000}(?=\]))?)",
    re.IGNORECASE,
)
_MAX_HEADER_CHARS = 30_000
_CREDIT_PARAGRAPHS, _CREDIT_CHARS = 3, 600


def boilerplate(text: str, paragraphs: list[Paragraph]) -> tuple[list[Edit], str | None]:
    """The header and licence of each book in the text, and the title if there is one book."""
    events = [(match.start(), match.end(), match.lastgroup != "end") for match in _MARKER.finditer(text)]
    events += [
        (start, end, False) for start, end, _ in paragraphs if _FAREWELL.match(text, start, start + 60)
    ]
    omitted, titles = [], []
    events.sort()
    # Where the text that is no book's began. A file may have lost its header and kept its licence.
    outside = 0 if events and events[0][2] and events[0][0] < _MAX_HEADER_CHARS else None
    for start, end, is_start in events:
        outside = start if outside is None else outside
        if is_start:
            omitted.append(Edit(outside, _after_credits(text, end, paragraphs), "\n\n"))
            titles += _TITLE.findall(text, outside, start)[:1]
            outside = None
    if outside is not None:
        closing = _LICENCE_END.search(text, outside)
        omitted.append(Edit(outside, closing.end() if closing else len(text), "\n\n"))
    return omitted, titles[0].strip() if len(titles) == 1 else None


def _after_credits(text: str, end: int, paragraphs: list[Paragraph]) -> int:
    first = bisect_left(paragraphs, (end,))
    for start, stop, _ in paragraphs[first : first + _CREDIT_PARAGRAPHS]:
        if stop - start > _CREDIT_CHARS or not _CREDIT.match(text, start):
            break
        end = stop
    return end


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
