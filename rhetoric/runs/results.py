"""A run's results.json, and its rows as tables for people, LaTeX and spreadsheets."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rhetoric.errors import UserError, newer_format
from rhetoric.render.latex import latex_table
from rhetoric.render.records import as_csv, format_table
from rhetoric.system.storage import write_text

FORMAT = 1

Row = dict[str, Any]


def write_results(run_dir: Path, rows: Sequence[Row]) -> None:
    write_json(run_dir / "results.json", {"format": FORMAT, "rows": list(rows)})


def read_results(run_dir: Path) -> list[Row]:
    return read_versioned(run_dir / "results.json", FORMAT)["rows"]


def require_own_folder(folder: Path, command: str | None = None) -> None:
    """A run replaces only a run of its own command, so that scores never take the place of their model."""
    record = folder / "provenance.json"
    if record.is_file() and (
        not command or read_versioned(record, FORMAT).get("command", command) != command
    ):
        raise UserError(
            f"{folder}: holds another command's run, which would be lost; name a new folder, "
            f"such as {folder / 'scores'}"
        )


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


def write_tables(folder: Path, tables: Mapping[str, Sequence[Row]]) -> None:
    """Each table as NAME.md, NAME.tex and NAME.csv."""
    for name, rows in tables.items():
        write_text(folder / f"{name}.md", format_table(rows) + "\n")
        write_text(folder / f"{name}.tex", latex_table(rows) + "\n")
        write_text(folder / f"{name}.csv", as_csv(rows))
