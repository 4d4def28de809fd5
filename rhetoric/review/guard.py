"""Whether a file holds a person's labels, so that no output may take its place."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from rhetoric.errors import UserError
from rhetoric.readers.sources import is_our_output
from rhetoric.readers.tables import Header, Row, find_header, read_table
from rhetoric.review.labels import COLUMNS, VERDICT_OF
from rhetoric.text.locations import LOCATION_KINDS

# A row's phrase, a column's heading, and the cell.
Cell = tuple[str, str, str]

# In a list of hits, it tells a fact about the work from a column that a reader added.
FACT_PREFIX = "work:"

_JUDGED = COLUMNS | {"score": (), "unknown": (), "phrase": (), "offsets": ()}
_GOLD = ("gold", "human", "annotation", "metaphorical")
_OF_HITS = {
    *COLUMNS,
    *LOCATION_KINDS,
    "rank",
    "score",
    "quotation",
    "citation",
    "offsets",
    "disputed",
    "reasons",
}


def holds_labels(path: Path, copied: Collection[Cell] = ()) -> bool:
    """A table with a label or a note in it, or any list with a column of verdicts.

    `copied` are cells that the new output has too, so that they would not be lost.
    """
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            rows = [] if file.read(1) in b"<{" else read_table(path, aliases=COLUMNS)  # Not a page or JSONL.
    except (UserError, OSError):
        return False
    if (header := find_header(rows, _JUDGED)) and (
        _is_filled_in(header) or _is_added_to(header, rows, copied)
    ):
        return True
    words = [" ".join(row.cells).casefold().split() for row in rows]
    most = max(sum(len(own) > 2 and own[at] in VERDICT_OF for own in words) for at in (0, 2, -1))
    return 2 * most >= max(len(rows) - 1, 1) and not is_our_output(path)


def _is_filled_in(header: Header) -> bool:
    return any(
        cells.get("label", "") not in ("", _model_verdict(cells))
        or (cells.get("note") and "label" in cells and "unknown" not in cells)
        for _, cells in header.records()
    )


def _is_added_to(header: Header, rows: list[Row], copied: Collection[Cell]) -> bool:
    """A column that we never write: any in a list of hits, and elsewhere one of verdicts."""
    headings = next(row.cells for row in rows if row.line == header.line)
    phrases = [cells.get("phrase", "") for _, cells in header.records()]
    for at in range(max((len(row.cells) for row in header.rows), default=0)):
        name = headings[at] if at < len(headings) else ""
        cells = [
            cell
            for phrase, row in zip(phrases, header.rows, strict=True)
            if (cell := "".join(row.cells[at : at + 1])) and (phrase, name, cell) not in copied
        ]
        if "offsets" in header.columns:
            is_theirs = name.casefold() not in _OF_HITS and not name.startswith(FACT_PREFIX)
        else:
            is_extra = "unknown" in header.columns and at > header.columns["unknown"]
            is_theirs = name.casefold() in _GOLD or (
                is_extra and (_are_verdicts(cells) or name.casefold() in COLUMNS["note"])
            )
        if cells and is_theirs:
            return True
    return False


def _are_verdicts(cells: Iterable[str]) -> bool:
    return all(cell.casefold() in VERDICT_OF or cell in "xX-?" for cell in cells)


def _model_verdict(cells: dict[str, str]) -> str:
    """What `metaphor score` wrote in the label column of such a row."""
    if "unknown" not in cells or not re.fullmatch(r"[01][.,]\d+", score := cells.get("score", "")):
        return ""
    return "metaphorical" if float(score.replace(",", ".")) >= 0.5 else "literal"
