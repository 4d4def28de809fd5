"""PDF files that hold text. Pages are parted by form feeds, and paragraphs by the gaps between lines."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

import pypdfium2

from rhetoric.document import Place
from rhetoric.errors import UserError
from rhetoric.limits import MAX_PAGES, check_size
from rhetoric.readers.extract import Extract, Heading

# PDFium gives U+FFFE for a hyphen that ends a line, and no line end after it.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_PARAGRAPH_GAP = 1.35  # times the usual distance between lines
_SMALL_POINTS = 5  # Less than any line spacing or indent.
_STOPS = tuple(".!?\"'”’")
_MAX_UNREADABLE_SHARE = 0.2
_UNREADABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd]")
_NOT_A_TITLE = re.compile(r"(?i)untitled.*|microsoft word.*|.*\.\w{3,4}|\W*")


class _Line(NamedTuple):
    text: str
    left: float
    bottom: float


def extract(data: bytes, source: str) -> Extract:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise UserError(f"{source}: has more than the limit of {MAX_PAGES:,} pages; split it")
            pages, size = [], 0
            for index in range(len(pdf)):
                pages.append(_lines(pdf, index))
                size += sum(len(line.text) for line in pages[-1])
                check_size(size, source)
            labels = [pdf.get_page_label(index) for index in range(len(pdf))]
            outline = [
                (target.get_index(), " ".join(entry.get_title().split()), entry.level + 1)
                for entry in pdf.get_toc()
                if (target := entry.get_dest())
            ]
            title = " ".join(pdf.get_metadata_value("Title").split())
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise UserError(f"{source}: locked by a password; save a copy without one") from None
        raise UserError(f"{source}: not a sound PDF file; download or export it again") from None

    extracted, starts = _lay_out(pages)
    text = extracted.text
    if not text.strip() or len(_UNREADABLE.findall(text)) > _MAX_UNREADABLE_SHARE * size:
        raise UserError(
            f"{source}: holds pictures of pages, or no text that can be read; run OCR on it first"
        )
    extracted.title = None if _NOT_A_TITLE.fullmatch(title) else title
    if any(label and label != str(number) for number, label in enumerate(labels, 1)):
        extracted.places += [
            Place(start, "printed_page", label or None) for start, label in zip(starts, labels, strict=False)
        ]
    for index, name, level in outline:
        if name and index is not None and index < len(pages):
            words = re.compile(r"\s+".join(map(re.escape, name.split())), re.IGNORECASE)
            found = words.search(text, starts[index], starts[index + 1])
            start = found.start() if found else starts[index]
            extracted.headings.append(Heading(start, start, name, level))
    extracted.headings.sort()
    return extracted


def _lines(pdf: Any, index: int) -> list[_Line]:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
        lines = []
        for match in _LINE.finditer(characters.get_text_range(errors="replace")):
            at = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(characters, match.start())
            corner = characters.get_charbox(at, loose=True)[:2] if at >= 0 else (0.0, 0.0)
            lines.append(_Line(match[0].replace("\ufffe", "-").replace("\f", " ").rstrip(), *corner))
        return lines


def _lay_out(pages: list[list[_Line]]) -> tuple[Extract, list[int]]:
    """The text, with lines numbered on each page, and the offset of each page and of the end."""
    bodies = (
        lines[1:-1] if len(lines) > 3 else lines for lines in pages
    )  # Heads and feet stand further off.
    drops = [above.bottom - below.bottom for lines in bodies for above, below in pairwise(lines)]
    usual = median_low([drop for drop in drops if drop > 1] or [0])
    pieces, places, starts, length = [], [], [], 0
    for number, lines in enumerate(pages, 1):
        starts.append(length)
        places.append(Place(length, "page", number))
        for index, (line, is_last) in enumerate(zip(lines, _paragraph_ends(lines, usual), strict=True), 1):
            places.append(Place(length, "line", index))
            pieces.append(line.text + ("\n\n" if is_last else "\n"))
            length += len(pieces[-1])
        pieces.append("\f")
        length += 1
    return Extract("".join(pieces), places=places), [*starts, length]


def _paragraph_ends(lines: list[_Line], usual: float) -> Iterator[bool]:
    """Whether each line has an indent after it, or a gap that is wide for the book or for the lines near it."""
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
