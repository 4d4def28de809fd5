"""How much input is taken, and reading that stops at those limits."""

import io
import sys
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from rhetoric.errors import UserError

_MB = 1_000_000
MAX_FILE_BYTES = 500 * _MB  # Illustrated books and scans are mostly pictures.
MAX_TEXT_BYTES = 200 * _MB  # Some 35 million words, or the markup unpacked from one archive.
MAX_PDF_MEMORY_BYTES = 1000 * _MB  # What PDFium may take beyond the file itself.
MAX_ARCHIVE_MEMBERS = 50_000
MAX_TAGS = 10_000_000
MAX_NESTING = 2048  # libxml2 enforces it.
MAX_PAGES = 100_000

STANDARD_INPUT = "-"


def read_bytes(path: str | Path, limit: int) -> bytes:
    """A file's bytes, or those of standard input for "-"."""
    if str(path) == STANDARD_INPUT:
        return _read_stream(sys.stdin.buffer, path, limit)
    check_size(Path(path).stat().st_size, path, limit)
    with Path(path).open("rb") as file:
        return _read_stream(file, path, limit)


def _read_stream(stream: BinaryIO, source: str | Path, limit: int) -> bytes:
    content = io.BytesIO()
    while block := stream.read(1 << 20):
        content.write(block)
        check_size(content.tell(), source, limit)
    return content.getvalue()


def check_size(size: int, source: str | Path, limit: int = MAX_TEXT_BYTES) -> None:
    if size > limit:
        raise UserError(f"{source}: larger than the limit of {limit // _MB} MB; split it into several files")


def check_pages(count: int, source: str) -> None:
    if count > MAX_PAGES:
        raise UserError(
            f"{source}: has more than the limit of {MAX_PAGES:,} pages; split it into several files"
        )


class Archive:
    """A zip file (EPUB, DOCX, xlsx) that unpacks no more than the limit, however often it is asked."""

    def __init__(self, data: bytes, source: str) -> None:
        self._source = source
        self._unpacked = 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise self._damaged() from error
        self.names = frozenset(self._zip.namelist())
        if len(self.names) > MAX_ARCHIVE_MEMBERS:
            raise UserError(f"{source}: holds more than the limit of {MAX_ARCHIVE_MEMBERS:,} files; split it")

    def check_unpacked_size(self, names: Iterable[str]) -> None:
        """Refuse before anything is unpacked. `zipfile` never yields more than a member's stated size."""
        size = self._unpacked + sum(self._zip.getinfo(name).file_size for name in names if name in self.names)
        if size > MAX_TEXT_BYTES:
            raise UserError(
                f"{self._source}: unpacks to more than the limit of {MAX_TEXT_BYTES // _MB} MB; split it"
            )

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise UserError(f"{self._source}: its part {name} is missing; copy or export it again")
        self.check_unpacked_size([name])
        size = self._zip.getinfo(name).file_size
        self._unpacked += size
        try:
            with self._zip.open(name) as member:
                return member.read(size)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
            raise self._damaged() from error

    def _damaged(self) -> UserError:
        return UserError(
            f"{self._source}: damaged, cut short or locked by a password; copy or export it again"
        )
