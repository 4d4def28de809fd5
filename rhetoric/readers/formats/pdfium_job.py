"""A PDF on standard input to its lines, page labels, outline and title as JSON on standard output.

This is run as a script, in a process of its own with capped memory: PDFium unpacks a page without limit, and
ends the process when memory runs out or a damaged file trips it.
"""

import json
import re
import sys
from contextlib import closing, suppress
from typing import Any

import pypdfium2

# PDFium gives U+FFFE for a hyphen that ends a line, and no line end after it.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_LETTER = re.compile(r"[^\W\d_]{2}")
# PDFium ends a line where raised type comes down again, so only a last letter can be a mark.
_NOTE_MARK = re.compile(r"(?<=[^\d])(?:\d{1,3}(?:,\d{1,3})*|[*†‡§])(?!\d)|(?<=[^\d\s]{3})[a-z](?=\s*$)")
_SMALLER = 0.85

_Line = tuple[str, float, float, float]


def _read(data: bytes, max_pages: int, max_chars: int) -> dict[str, Any]:
    """Stops early past a limit; `page_count` and `chars` then show it."""
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        pages: list[list[_Line]] = []
        labels, pictures, chars = [], [], 0
        for index in range(len(pdf) if len(pdf) <= max_pages else 0):
            with closing(pdf[index]) as page:
                pages.append(_lines(page))
                if not pages[-1] and any(page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    pictures.append(index + 1)
            labels.append(pdf.get_page_label(index))
            if (chars := chars + sum(len(text) for text, *_ in pages[-1])) > max_chars:
                break
        outline = [
            (target.get_index(), entry.get_title(), entry.level + 1)
            for entry in pdf.get_toc()
            if (target := entry.get_dest())
        ]
        return {
            "page_count": len(pdf),
            "chars": chars,
            "pages": pages,
            "labels": labels,
            "pictures": pictures,
            "outline": outline,
            "title": pdf.get_metadata_value("Title"),
        }


def _lines(page: Any) -> list[_Line]:
    """Each line's text, the left and bottom of its first character, and its type size."""
    with closing(page.get_textpage()) as characters:

        def box(offset: int) -> tuple[float, float, float]:
            at = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(characters, offset)
            left, bottom, _, top = characters.get_charbox(at, loose=True) if at >= 0 else (0.0,) * 4
            return left, bottom, top - bottom

        lines: list[_Line] = []
        text, runs_on = characters.get_text_range(errors="replace"), False
        for match in _LINE.finditer(text):
            words = match[0]
            left, bottom, _ = box(match.start())
            letter = _LETTER.search(text, *match.span())
            _, base, size = box(letter.start()) if letter else box(match.start())
            for mark in reversed(list(_NOTE_MARK.finditer(words))):
                (_, word_base, word_size), (_, own_base, own_size) = (
                    box(match.start() + at) for at in (mark.start() - 1, mark.start())
                )
                if own_size < _SMALLER * word_size and own_base > word_base + word_size / 5:
                    words = words[: mark.start()] + words[mark.end() :]
            words = words.replace("\ufffe", "-").replace("\f", " ").rstrip()
            if runs_on and abs(base - lines[-1][2]) < size / 3 and left > lines[-1][1]:
                gap = "" if words.startswith(tuple(".,;:!?")) else " "
                lines[-1] = (lines[-1][0] + gap + words, *lines[-1][1:])
            else:
                lines.append((words, left, base if letter else bottom, size))
            runs_on = len(words) < len(match[0].rstrip())
        return lines


def _main(max_pages: int, max_chars: int, max_memory: int) -> None:
    data = sys.stdin.buffer.read()
    with suppress(ImportError, ValueError, OSError):  # Not every system can cap it.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (max_memory + 2 * len(data),) * 2)
    try:
        result = _read(data, max_pages, max_chars)
    except pypdfium2.PdfiumError as error:
        result = {"error": str(error)}
    sys.stdout.write(json.dumps(result))


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
