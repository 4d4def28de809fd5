"""Where a reader command's results go."""

import argparse
import os
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rhetoric.errors import UserError
from rhetoric.readers.sources import PLOT_MAKER
from rhetoric.render.html import table_page
from rhetoric.render.records import Record, all_columns, as_csv, as_jsonl, printable
from rhetoric.review.guard import Cell, holds_labels
from rhetoric.system.limits import STANDARD_INPUT
from rhetoric.system.storage import atomic_path

_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}
PLOT_FORMATS = ("png", "pdf")
_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".epub")


@dataclass(frozen=True)
class Output:
    """A format and a destination; `path` is None for standard output."""

    format: str
    path: Path | None
    copied: Collection[Cell] = ()

    @classmethod
    def from_arguments(
        cls,
        args: argparse.Namespace,
        inputs: Iterable[str | Path | None],
        *,
        may_plot: bool = False,
        copied: Collection[Cell] = (),
    ) -> "Output":
        """Call this before any work: it refuses a file that is one of `inputs`, or holds labels.

        `copied` are the cells of an input that the output will repeat.
        """
        path = None if args.output is None or str(args.output) == "-" else args.output.expanduser()
        if path is None:
            return cls(args.format or "text", None)
        _check_destination(path, [*inputs, getattr(args, "model", None)])
        _check_no_labels(path, copied)
        if (kind := path.suffix.lower()[1:]) in PLOT_FORMATS:
            if not may_plot:
                raise UserError(
                    f"{path}: cannot write {path.suffix} files but for a plot, which needs --by; "
                    "use .csv for a spreadsheet, or .html to print"
                )
            if path.is_file() and PLOT_MAKER.encode() not in path.read_bytes():
                raise UserError(f"{path}: not a plot of ours, and would be lost; give -o another name")
            return cls(kind, path)
        return cls(args.format or _FORMAT_OF_SUFFIX.get(path.suffix.lower(), "text"), path, copied)

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def write(self, text: str) -> None:
        """Write all of `text`, or leave the file as it was."""
        if self.path is None:
            encoding = sys.stdout.encoding if self.format == "text" else "utf-8"
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode(encoding, "backslashreplace"))
            sys.stdout.buffer.flush()
            return
        # Without the mark, Excel reads UTF-8 as Windows-1252.
        encoding = "utf-8-sig" if self.format == "csv" and not text.isascii() else "utf-8"
        self.write_bytes(text.encode(encoding, "backslashreplace"))

    def write_bytes(self, data: bytes) -> None:
        assert self.path is not None
        if self.path.exists() and not self.path.is_file():  # A device or a pipe cannot be replaced.
            self.path.write_bytes(data)
            return
        _check_no_labels(self.path, self.copied)  # Again, since a run can take hours.
        with atomic_path(self.path.resolve()) as temporary:
            temporary.write_bytes(data)
            with suppress(FileNotFoundError):
                temporary.chmod(self.path.stat().st_mode)

    def write_records(
        self,
        records: Sequence[Record],
        *,
        as_text: Callable[[Sequence[Record]], str],
        title: str,
        columns: Sequence[str] = (),
    ) -> None:
        """Flat records in the chosen format. `columns` come first, and head a table that has no rows."""
        if self.format == "text":
            self.write(printable(as_text(records)))
        elif self.format == "jsonl":
            self.write(as_jsonl(records))
        elif self.format == "csv":
            self.write(as_csv(records, columns))
        else:
            self.write(table_page(title, all_columns(records, columns), records))


def _check_destination(path: Path, inputs: Iterable[str | Path | None]) -> None:
    if path.is_dir():
        raise UserError(f"{path}: this is a folder; give -o the name of a file")
    if path.is_file() and any(_is_same(path, given) for given in inputs if given is not None):
        raise UserError(f"{path}: this is also an input, and would be lost; give -o another name")
    if path.suffix.lower() in _NEVER_WRITTEN:
        raise UserError(
            f"{path}: cannot write {path.suffix} files; use .csv for a spreadsheet, or .html to print"
        )
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if path.exists() and not path.is_file():
        return
    if (
        not folder.is_dir()
        or not os.access(folder, os.W_OK)
        or (path.exists() and not os.access(path, os.W_OK))
    ):
        raise UserError(f"{path}: cannot be written there; give -o another place")
    try:
        if path.exists():
            path.open("r+b").close()
    except PermissionError:  # On Windows, while a spreadsheet has it open.
        raise UserError(
            f"{path}: another program is using it; close it there, or give -o another name"
        ) from None


def _check_no_labels(path: Path, copied: Collection[Cell]) -> None:
    if holds_labels(path, copied):
        raise UserError(f"{path}: holds labels, which would be lost; give -o another name")


def _is_same(path: Path, given: str | Path) -> bool:
    try:
        if str(given) == STANDARD_INPUT:
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        return path.samefile(given)
    except (OSError, ValueError):
        return False
