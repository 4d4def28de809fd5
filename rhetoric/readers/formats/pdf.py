"""PDF files that hold text. Pages are parted by form feeds, and paragraphs by the gaps between lines."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from rhetoric.errors import UserError
from rhetoric.readers.extract import Extract, Heading, is_initial
from rhetoric.system import limits
from rhetoric.text.locations import Place

_PARAGRAPH_GAP = 1.35  # times the usual distance between lines
_SMALL_POINTS = 5  # Less than any line spacing or indent.
_SMALLER, _LARGER = 0.93, 1.6  # than the type of the body
_NOTE_OPENING = re.compile(r"(?:\d{1,3}\.?|[*†‡§]+) ?[^\d]|[a-z][.)]? [A-Z]")
_STOPS = tuple(".!?\"'”’")
_MAX_UNREADABLE_SHARE = 0.2
_UNREADABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd]")
_NOT_A_TITLE = re.compile(r"(?i)untitled.*|microsoft word.*|.*\.\w{3,4}|\W*")


class _Line(NamedTuple):
    text: str
    left: float
    bottom: float
    size: float


def extract(data: bytes, source: str) -> Extract:
    pdf = _run_pdfium(data, source)
    extracted, starts = _lay_out([_with_initials([_Line(*line) for line in lines]) for lines in pdf["pages"]])
    text, title = extracted.text, " ".join(pdf["title"].split())
    if not pdf["chars"] or len(_UNREADABLE.findall(text)) > _MAX_UNREADABLE_SHARE * pdf["chars"]:
        raise UserError(
            f"{source}: holds pictures of pages, or no text that can be read; run OCR on it first"
        )
    extracted.title = None if _NOT_A_TITLE.fullmatch(title) else title
    # A cover is a picture too.
    if pictures := [
        page
        for page in pdf["pictures"]
        if page not in (1, pdf["page_count"]) or len(pdf["pictures"]) * 2 >= pdf["page_count"]
    ]:
        extracted.unread.append(
            f"{len(pictures)} of its {pdf['page_count']} pages, from page {pictures[0]}, are pictures "
            "with no text; if they are scans, run OCR on it"
        )
    if any(label and label != str(number) for number, label in enumerate(pdf["labels"], 1)):
        for start, label in zip(starts, pdf["labels"], strict=False):
            extracted.places.append(Place(start, "printed_page", label or None))
    for index, name, level in pdf["outline"]:
        if (words := name.split()) and index is not None and index < pdf["page_count"]:
            heading = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
            found = heading.search(text, starts[index], starts[index + 1])
            start = found.start() if found else starts[index]
            extracted.headings.append(Heading(start, start, " ".join(words), level))
    return extracted


def _run_pdfium(data: bytes, source: str) -> dict[str, Any]:
    caps = map(str, (limits.MAX_PAGES, limits.MAX_TEXT_BYTES, limits.MAX_PDF_MEMORY_BYTES))
    # -P, or our own `html` module, which lies beside the script, would hide the standard one.
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdfium_job.py")), *caps]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if done.returncode:
        raise UserError(
            f"{source}: damaged, or needs more than the limit of {limits.MAX_PDF_MEMORY_BYTES // 10**6:,} MB "
            "to unpack; export it again, or split it"
        )
    pdf = json.loads(done.stdout)
    if "password" in pdf.get("error", "").lower():
        raise UserError(f"{source}: locked by a password; save a copy without one")
    if "error" in pdf:
        raise UserError(f"{source}: not a sound PDF file; download or export it again")
    limits.check_pages(pdf["page_count"], source)
    limits.check_size(pdf["chars"], source)
    return pdf


def _lay_out(pages: list[list[_Line]]) -> tuple[Extract, list[int]]:
    """The text, with lines numbered on each page, and the offset of each page and of the end."""
    bodies = (
        lines[1:-1] if len(lines) > 3 else lines for lines in pages
    )  # Heads and feet stand further off.
    drops = [above.bottom - below.bottom for lines in bodies for above, below in pairwise(lines)]
    usual = median_low([drop for drop in drops if drop > 1] or [0])
    body_size = median_low([line.size for lines in pages for line in lines] or [0])
    pieces, places, starts, length = [], [], [], 0
    notes: list[tuple[int, int]] = []
    for number, lines in enumerate(pages, 1):
        starts.append(length)
        places.append(Place(length, "page", number))
        in_notes = _footnote_lines(lines, body_size)
        for index, (line, is_last) in enumerate(zip(lines, _paragraph_ends(lines, usual), strict=True)):
            places.append(Place(length, "line", index + 1))
            if index in in_notes:
                opens = index == in_notes.start or _NOTE_OPENING.match(line.text)
                notes.append((length if opens else notes.pop()[0], length + len(line.text)))
            pieces.append(line.text + ("\n\n" if is_last else "\n"))
            length += len(pieces[-1])
        pieces.append("\f")
        length += 1
    return Extract("".join(pieces), places=places, notes=notes), [*starts, length]


def _with_initials(lines: list[_Line]) -> list[_Line]:
    """A drop capital is a line of its own, which belongs to the next."""
    joined: list[_Line] = []
    for line in lines:
        if (
            joined
            and len(joined[-1].text) <= 2
            and joined[-1].text.isupper()
            and joined[-1].size > _LARGER * line.size
            and line.left > joined[-1].left
        ):
            initial = joined.pop()
            gap = "" if is_initial(initial.text, line.text) else " "
            line = line._replace(text=initial.text + gap + line.text)
        joined.append(line)
    return joined


def _footnote_lines(lines: list[_Line], body_size: float) -> range:
    """Smaller type at the foot of the page, from a line that opens with a note's mark.

    Below a sentence that breaks off, all of it is notes: one may run on from the last page.
    """
    stop = len(lines)
    while stop and not any(map(str.isalpha, lines[stop - 1].text)):  # The page's number.
        stop -= 1
    start = stop
    while start and lines[start - 1].size < _SMALLER * body_size:
        start -= 1
    if 0 < start < stop and re.search(r"[a-z][-,]?$", lines[start - 1].text):
        return range(start, stop)
    return range(
        next((at for at in range(max(start, 1), stop) if _NOTE_OPENING.match(lines[at].text)), stop), stop
    )


def _paragraph_ends(lines: list[_Line], usual: float) -> Iterator[bool]:
    """Whether each line has an indent after it, or a gap that is wide for the book or for that place."""
    drops = [above.bottom - below.bottom for above, below in pairwise(lines)] + [0.0]
    for index, line in enumerate(lines):
        drop = drops[index]
        nearest = min(
            (near for near in drops[max(index - 1, 0) : index + 2] if near > _SMALL_POINTS), default=usual
        )
        is_new_column = drop < -usual and not line.text[-1:].islower() and not line.text.endswith(("-", ","))
        is_indent = (
            bool(drop) and lines[index + 1].left > line.left + _SMALL_POINTS and line.text.endswith(_STOPS)
        )
        is_wide = drop > _PARAGRAPH_GAP * usual or drop > _PARAGRAPH_GAP**2 * nearest
        yield is_wide or is_indent or is_new_column
