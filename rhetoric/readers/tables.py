"""Tables as people and spreadsheets save them: CSV, TSV, xlsx, or columns parted by spaces."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from rhetoric.errors import UserError
from rhetoric.system.decoding import decode
from rhetoric.system.limits import MAX_TEXT_BYTES, Archive, read_bytes

# For each column that a caller wants, the headings that it may have, the likeliest first.
Aliases = Mapping[str, Sequence[str]]

# In order of preference: commas also stand in prose and in decimals, so they prove the least.
_DELIMITERS = "\t;,|"
_SAMPLE_CHARS = 200_000
_HEADER_SEARCH_ROWS = 30
_TITLE_ROWS = 5
_MAX_COLUMNS = 1024
_EXCEL_DELIMITER_LINE = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\xad\x1a]")
_MARKDOWN_RULE = re.compile(r":?-{3,}:?")


class Row(NamedTuple):
    """Cells as text, trimmed, without empty ones at the end. `line` counts from 1, as an editor does."""

    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Header:
    """A table's row of headings, the index of each wanted column that it has, and the rows below it."""

    line: int
    columns: dict[str, int]
    rows: list[Row]

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line and its cells by column name; a missing cell is empty."""
        for line, cells in self.rows:
            yield line, {name: cells[at] if at < len(cells) else "" for name, at in self.columns.items()}


def read_table(path: str | Path, *, encoding: str | None = None, aliases: Aliases | None = None) -> list[Row]:
    """The rows of a file ("-" is standard input), header included.

    Empty rows, empty columns on the left and "# comments" are left out. Of a workbook's sheets, the one
    whose header best fits `aliases` is read. If another could hold such rows too, the workbook is refused.
    """
    data, source = read_bytes(path, MAX_TEXT_BYTES), str(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{source}: an old-style or password-protected workbook; save it as .xlsx or .csv")
    if not data.startswith(b"PK\x03\x04"):
        return _tidy(_text_rows(decode(data, source, encoding=encoding), source))
    sheets = {name: rows for name, raw in _sheets(data, source).items() if (rows := _tidy(raw))}
    fits = {name: len(_best_header(rows, aliases or {}, ())[1]) for name, rows in sheets.items()}
    if not sheets:
        return []
    best = max(fits, key=fits.__getitem__)
    width = len(sheets[best][-1].cells)
    alike = [
        name
        for name, rows in sheets.items()
        if fits[name] >= min(fits[best], 2) or len(rows[-1].cells) == width
    ]
    if len(alike) > 1:
        raise UserError(
            f"{source}: the sheets {alike[0]!r} and {alike[1]!r} both hold rows; "
            "join them, or save each as .csv"
        )
    return sheets[best]


def find_header(rows: Sequence[Row], aliases: Aliases, *, required: Collection[str] = ()) -> Header | None:
    """The header among the first rows, past any title: the row that names the most columns.

    It must name all that are `required`, and at least one. Case, spaces and punctuation in headings do not
    matter. Copies of the header further down, as joining files leaves them, are dropped.
    """
    index, columns = _best_header(rows, aliases, required)
    if not columns:
        return None
    line, headings = rows[index]
    return Header(line, columns, [row for row in rows[index + 1 :] if row.cells != headings])


def _best_header(
    rows: Sequence[Row], aliases: Aliases, required: Collection[str]
) -> tuple[int, dict[str, int]]:
    best: tuple[int, dict[str, int]] = 0, {}
    for index, row in enumerate(rows[:_HEADER_SEARCH_ROWS]):
        headings = list(map(_heading, row.cells))
        columns: dict[str, int] = {}
        for name, spellings in aliases.items():
            places = (headings.index(word) for word in map(_heading, (*spellings, name)) if word in headings)
            if (at := next((at for at in places if at not in columns.values()), None)) is not None:
                columns[name] = at
        if len(columns) > len(best[1]) and all(name in columns for name in required):
            best = index, columns
    return best


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell).casefold()


def _tidy(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    tidy, margin = [], _MAX_COLUMNS
    for line, raw in rows:
        cells = [cell.strip() if cell.isascii() else _tidy_cell(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if not cells or cells[0].startswith("# ") or (len(cells) == 1 and cells[0].startswith("#")):
            continue
        if cells[-1].startswith(("--", ":-")) and all(map(_MARKDOWN_RULE.fullmatch, filter(None, cells))):
            continue
        if margin:
            margin = min(margin, next(at for at, cell in enumerate(cells) if cell))
        tidy.append(Row(line, tuple(cells)))
    return [Row(line, cells[margin:]) for line, cells in tidy] if margin else tidy


def _tidy_cell(cell: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).replace("\xa0", " ").strip()


def _text_rows(text: str, source: str) -> Iterable[tuple[int, Sequence[str]]]:
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    if stated := _EXCEL_DELIMITER_LINE.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        delimiter = _choose_delimiter(text[:_SAMPLE_CHARS])
    if delimiter == " ":
        text = re.sub(r"(?m)^[ ]*#.*", "", re.sub("[\t\xa0]", " ", text))
    try:
        return list(_split(text, delimiter, strict=True))
    except csv.Error:
        pass
    # A quotation mark is out of place, so none can be trusted to carry a cell over a line end.
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            cells = next(_split(f"{line}\n", delimiter))[1]
        except csv.Error:
            raise UserError(f"{source}, line {number}: a cell is far too long; is this a table?") from None
        if cells and cells[-1].endswith("\n"):
            if delimiter not in "\t ":
                raise UserError(
                    f'{source}, line {number}: a quotation mark (") is not closed; close or remove it'
                )
            cells = line.split(delimiter)
        rows.append((number, cells))
    return rows


def _split(text: str, delimiter: str, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # A cell may hold a whole work.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def _choose_delimiter(sample: str) -> str:
    """The one that most evenly cuts the rows below any title; a space if none cuts most of them."""
    best, best_fit = " ", 0.0
    for delimiter in _DELIMITERS:
        widths = []
        with suppress(csv.Error):
            for _, cells in islice(_split(sample, delimiter), 200):
                if "".join(cells).strip() and not cells[0].startswith("#"):
                    widths.append(len(cells))
        cut = Counter(width for width in widths if width > 1)
        title_rows = sum(1 for _ in takewhile(lambda width: width == 1, widths[:_TITLE_ROWS]))
        if cut and (2 * cut.total() >= len(widths) or cut.total() == len(widths) - title_rows > 1):
            fit = (cut.total() + max(cut.values())) / len(widths)
            if fit > best_fit:
                best, best_fit = delimiter, fit
    return best


def _sheets(data: bytes, source: str) -> dict[str, list[tuple[int, list[str]]]]:
    archive = Archive(data, source)
    if "xl/workbook.xml" not in archive.names:
        raise UserError(f"{source}: not a table that can be read; save it as .xlsx or .csv")
    archive.check_unpacked_size(archive.names)
    from openpyxl import load_workbook

    sheets = {}
    try:
        with warnings.catch_warnings(
            action="ignore"
        ):  # About styles and validation rules, which are not read.
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs state a wrong size.
                    rows = enumerate(sheet.iter_rows(values_only=True), 1)
                    sheets[sheet.title] = [
                        (line, list(map(_cell_text, row[:_MAX_COLUMNS]))) for line, row in rows if row
                    ]
    except Exception as error:  # openpyxl has no one error for a bad file.
        raise UserError(
            f"{source}: a damaged workbook; open it and save it again as .xlsx or .csv"
        ) from error
    return sheets


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
