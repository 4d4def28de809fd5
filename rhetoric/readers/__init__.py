"""Files to documents: one reader for each format."""

import sys
from pathlib import Path

from rhetoric.decoding import decode
from rhetoric.document import Document


def read_document(path: str | Path, *, encoding: str | None = None) -> Document:
    """Read a work from a file, or from standard input for "-"."""
    data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
    return Document.from_text(decode(data, str(path), encoding=encoding), str(path))
