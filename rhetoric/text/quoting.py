"""A passage as it would be quoted in an essay."""

import re
from itertools import pairwise

from rhetoric.text.document import Document, Span
from rhetoric.text.normalising import DIVIDING_MARK

# A longer passage is cut, at pauses if it can be, to about this many characters on each side.
_WHOLE_CHARS, _SIDE_CHARS = 260, 90
_PAUSE = re.compile(r"[,;:.?!]\W*\s(?=\S)|-- ")
_PARAGRAPH = re.compile(r"\n\n")
_OTHER_END = dict(zip('“”‘’"', '”“’‘"', strict=True))
_QUOTE = re.compile(r"[“”]|(?<!\w)‘(?![Tt](?:is|was)\b)|(?<=\S)’(?!\w)|\"(?P<opens>(?<![^\s(\[—]\")(?=\S))?")


def quotation(document: Document, passage: Span, figure: Span, text: str) -> str:
    """From spans of `normal`, and the passage's `text`. Lines of verse are parted by " / "."""
    normal, lines = document.normal, document.verse_starts
    start, end = _near(normal, passage, figure)
    own_lines = lines[slice(*lines.searchsorted([start + 1, end]))].tolist()
    numbers = document.numbers[:, slice(*document.numbers[0].searchsorted([start, end]))].tolist()
    paragraphs = (found.end() for found in _PARAGRAPH.finditer(normal, start, end))
    cuts = sorted({start, end, *own_lines, *paragraphs, *numbers[0], *(at for at in numbers[1] if at < end)})
    if tuple(cuts) == passage:
        return _balanced(text)
    spans = [
        (left + len(piece) - len(piece.lstrip()), left + len(piece.rstrip()))
        for left, right in pairwise(cuts)
        if (piece := normal[left:right]).strip(f"{DIVIDING_MARK} \n")
        and (left not in numbers[0] or len(cuts) == 2)
    ]
    starts, ends = (offsets.tolist() for offsets in document.spans_to_text(*zip(*spans, strict=True)))
    speakers = [document.place_at("speaker", at) for at in starts]
    is_exchange, quoted = len(set(filter(None, speakers))) > 1, ""
    for index, speaker in enumerate(speakers):
        words = document.quote(starts[index], ends[index]).strip()
        quoted += (" / " if own_lines else " ") if index else ""
        if is_exchange and speaker and (not index or speaker != speakers[index - 1]):
            quoted += f"{speaker}: "
        quoted += f"… {words}" if not index and start > passage[0] else words
    return _balanced(f"{quoted.rstrip(',;:')} …" if end < passage[1] else quoted)


def _near(normal: str, passage: Span, figure: Span) -> Span:
    (start, end), (first, last) = passage, figure
    if end - start <= _WHOLE_CHARS:
        return passage
    if start < first - _SIDE_CHARS:
        pause = _PAUSE.search(normal, first - _SIDE_CHARS, first + 1)
        start = pause.end() if pause else normal.find(" ", first - _SIDE_CHARS, first) + 1 or first
    if end > last + _SIDE_CHARS:
        pauses = [
            pause.start() for pause in _PAUSE.finditer(normal, last + _SIDE_CHARS // 3, last + _SIDE_CHARS)
        ]
        end = pauses[-1] if pauses else max(normal.rfind(" ", last, last + _SIDE_CHARS), last)
    return start, end


def _balanced(text: str) -> str:
    """With a mark for each quotation that opened before the passage or closes after it."""
    before, open_marks = "", []
    for mark in _QUOTE.finditer(text):
        if mark["opens"] is not None or mark[0] in "“‘":
            open_marks.append(_OTHER_END[mark[0]])
        elif open_marks and (mark[0] == "’") == (open_marks[-1] == "’"):
            open_marks.pop()
        elif mark[0] != "’" or text[mark.start() - 1] in ",.;!?":  # After a letter it may be an apostrophe.
            before = _OTHER_END[mark[0]] + before
    return before + text + "".join(reversed(open_marks))
