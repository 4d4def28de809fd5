"""Where a reader command's results go, and records as JSONL, CSV or an HTML table.

Modules that need NumPy are imported late, so that `--help` answers at once.
"""

import argparse
import csv
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rhetoric.errors import UserError
from rhetoric.limits import STANDARD_INPUT

Record = Mapping[str, Any]

FORMATS = ("text", "jsonl", "csv", "html")
_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}
_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf", ".epub")
# A book must not be able to steer the terminal that shows it.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=FORMATS,
        type=str.lower,
        help="default: what the name after -o suggests, or else text",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write to FILE, not to standard output"
    )


@dataclass(frozen=True)
class Output:
    """A format and a destination; `path` is None for standard output."""

    format: str
    path: Path | None

    @classmethod
    def from_arguments(cls, args: argparse.Namespace, inputs: Iterable[str | Path | None]) -> "Output":
        """Call this before any work: it refuses a file that is one of `inputs`, or holds labels."""
        path = None if args.output is None or str(args.output) == "-" else args.output.expanduser()
        if path is None:
            return cls(args.format or "text", None)
        _check_destination(path, [*inputs, getattr(args, "model", None)])
        return cls(args.format or _FORMAT_OF_SUFFIX.get(path.suffix.lower(), "text"), path)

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
        data = text.encode(encoding, "backslashreplace")
        if self.path.exists() and not self.path.is_file():  # A device or a pipe cannot be replaced.
            self.path.write_bytes(data)
            return
        from rhetoric.storage import atomic_path

        _check_no_labels(self.path)  # Again, since a run can take hours.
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
            from rhetoric.page import table_page

            self.write(table_page(title, _all_columns(records, columns), records))


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def as_jsonl(records: Iterable[Record]) -> str:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    # Many readers of JSONL take these for line ends.
    return lines.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")


def as_csv(records: Sequence[Record], columns: Sequence[str] = ()) -> str:
    from rhetoric.results import as_text_cell

    def cell(value: object) -> object:
        return as_text_cell(" ".join(map(str, value)) if isinstance(value, list | tuple) else value)

    sheet, columns = io.StringIO(), _all_columns(records, columns)
    writer = csv.writer(sheet)
    writer.writerow(map(cell, columns))
    writer.writerows([cell(record.get(column)) for column in columns] for record in records)
    return sheet.getvalue()


def _all_columns(records: Sequence[Record], columns: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*columns, *(column for record in records for column in record)]))


def _check_destination(path: Path, inputs: Iterable[str | Path | None]) -> None:
    if path.is_dir():
        raise UserError(f"{path}: this is a folder; give -o the name of a file")
    if path.is_file() and any(_is_same(path, given) for given in inputs if given is not None):
        raise UserError(f"{path}: this is also an input, and would be lost; give -o another name")
    if path.suffix.lower() in _NEVER_WRITTEN:
        raise UserError(
            f"{path}: cannot write {path.suffix} files; use .csv for a spreadsheet, or .html to print"
        )
    _check_no_labels(path)
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if path.exists() and not path.is_file():
        return
    if (
        not folder.is_dir()
        or not os.access(folder, os.W_OK)
        or (path.exists() and not os.access(path, os.W_OK))
    ):
        raise UserError(f"{path}: cannot be written there; give -o another place")


def _check_no_labels(path: Path) -> None:
    from rhetoric.labels import holds_labels

    if holds_labels(path):
        raise UserError(f"{path}: holds a reader's labels, which would be lost; give -o another name")


def _is_same(path: Path, given: str | Path) -> bool:
    try:
        if str(given) == STANDARD_INPUT:
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        return path.samefile(given)
    except (OSError, ValueError):
        return False
