"""Flat records as JSONL, CSV and text tables. Users' text in them stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Record = Mapping[str, Any]

# A book must not be able to steer the terminal that shows it.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def as_jsonl(records: Iterable[Record]) -> str:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    # Many readers of JSONL take the last two for line ends.
    return re.sub(f"{_CONTROL.pattern}|[\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", lines)


def as_csv(records: Sequence[Record], columns: Sequence[str] = ()) -> str:
    def cell(value: object) -> object:
        return _as_text_cell(" ".join(map(str, value)) if isinstance(value, list | tuple) else value)

    sheet, columns = io.StringIO(), all_columns(records, columns)
    writer = csv.writer(sheet)
    writer.writerow(map(cell, columns))
    writer.writerows([cell(record.get(column)) for column in columns] for record in records)
    return sheet.getvalue()


def all_columns(records: Sequence[Record], columns: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys([*columns, *(column for record in records for column in record)]))


def format_table(rows: Sequence[Record], *, style: str = "pipe", digits: int = 1) -> str:
    """Rows in one of tabulate's styles, Markdown by default. Missing cells are left blank."""
    from tabulate import tabulate

    def show(value: object) -> str:
        text = "" if value is None else f"{value:.{digits}f}" if isinstance(value, float) else str(value)
        return text.replace("|", r"\|").replace("<", r"\<") if style == "pipe" else text

    columns = all_columns(rows)
    cells = [[show(row.get(column)) for column in columns] for row in rows]
    align = [
        "left" if any(isinstance(row.get(column), str) for row in rows) else "right" for column in columns
    ]
    return tabulate(cells, columns, tablefmt=style, disable_numparse=True, colalign=align if rows else None)


def _as_text_cell(value: object) -> object:
    """Keep a spreadsheet from running a string as a formula, and a terminal from obeying it."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    is_formula = text.lstrip(" ").startswith(("=", "+", "-", "@", "\t"))
    return (
        f"'{text}"
        if is_formula and not re.fullmatch(r"[-+][0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?", text)
        else text
    )
