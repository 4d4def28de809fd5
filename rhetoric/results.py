"""A run's results.json, and its rows as tables for people, LaTeX and spreadsheets."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rhetoric.errors import UserError, newer_format
from rhetoric.storage import write_text

FORMAT = 1

Row = dict[str, Any]


def write_results(run_dir: Path, rows: Sequence[Row]) -> None:
    write_json(run_dir / "results.json", {"format": FORMAT, "rows": list(rows)})


def read_results(run_dir: Path) -> list[Row]:
    return read_versioned(run_dir / "results.json", FORMAT)["rows"]


def write_json(path: Path, content: object) -> None:
    # NumPy's scalars and arrays both have `tolist`.
    write_text(path, json.dumps(content, indent=1, default=lambda value: value.tolist()) + "\n")


def read_versioned(path: Path, newest_format: int) -> dict[str, Any]:
    """A JSON object of ours, refused if a later release wrote it."""
    try:
        content = json.loads(path.read_bytes())
        too_new = content["format"] > newest_format
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path}: damaged, or not written by Rhetoric; copy or make it again") from error
    if too_new:
        raise newer_format(path, content["format"])
    return content


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))


def format_table(rows: Sequence[Row], *, style: str = "pipe", digits: int = 1) -> str:
    """Rows in one of tabulate's styles, Markdown by default. Missing cells are left blank."""
    from tabulate import tabulate

    def show(value: object) -> str:
        text = "" if value is None else f"{value:.{digits}f}" if isinstance(value, float) else str(value)
        return text.replace("|", r"\|").replace("<", r"\<") if style == "pipe" else text

    columns = _columns(rows)
    cells = [[show(row.get(column)) for column in columns] for row in rows]
    align = [
        "left" if any(isinstance(row.get(column), str) for row in rows) else "right" for column in columns
    ]
    return tabulate(cells, columns, tablefmt=style, disable_numparse=True, colalign=align if rows else None)


def as_text_cell(value: object) -> object:
    """Keep a spreadsheet from running a string as a formula."""
    risky = isinstance(value, str) and value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def write_tables(folder: Path, tables: Mapping[str, Sequence[Row]]) -> None:
    """Each table as NAME.md, NAME.tex and NAME.csv."""
    for name, rows in tables.items():
        write_text(folder / f"{name}.md", format_table(rows) + "\n")
        write_text(folder / f"{name}.tex", format_table(rows, style="latex_booktabs") + "\n")
        sheet = io.StringIO()
        writer = csv.DictWriter(sheet, _columns(rows))
        writer.writeheader()
        writer.writerows({column: as_text_cell(value) for column, value in row.items()} for row in rows)
        write_text(folder / f"{name}.csv", sheet.getvalue())
