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


def _read(data: bytes, max_pages: int, max_chars: int) -> dict[str, Any]:
    """Stops early past a limit; `page_count` and `chars` then show it."""
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        pages, labels, chars = [], [], 0
        for index in range(len(pdf) if len(pdf) <= max_pages else 0):
            pages.append(_lines(pdf, index))
            labels.append(pdf.get_page_label(index))
            if (chars := chars + sum(len(text) for text, _, _ in pages[-1])) > max_chars:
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
            "outline": outline,
            "title": pdf.get_metadata_value("Title"),
        }


def _lines(pdf: Any, index: int) -> list[tuple[str, float, float]]:
    """Each line's text, and the left and bottom of its first character."""
    with closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
        lines = []
        for match in _LINE.finditer(characters.get_text_range(errors="replace")):
            at = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(characters, match.start())
            left, bottom = characters.get_charbox(at, loose=True)[:2] if at >= 0 else (0.0, 0.0)
            lines.append((match[0].replace("\ufffe", "-").replace("\f", " ").rstrip(), left, bottom))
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
