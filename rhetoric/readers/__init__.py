"""Files to documents: one reader for each format."""

from pathlib import Path

from rhetoric.decoding import decode
from rhetoric.document import Document
from rhetoric.limits import read_bytes

SUFFIXES = (".txt",)
UNREAD_FORMATS: dict[str, str] = {}


def read_document(path: str | Path, *, encoding: str | None = None) -> Document:
    """Read a work from a file, or from standard input for "-"."""
    return document_from_bytes(read_bytes(path), str(path), encoding=encoding)


def document_from_bytes(data: bytes, source: str, *, encoding: str | None = None) -> Document:
    return Document.from_text(decode(data, source, encoding=encoding), source)
