"""Tables about many works: a corpus with a work in each row, and facts about works in other files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from rhetoric.errors import UserError
from rhetoric.readers.tables import read_table
from rhetoric.system.decoding import decode, plain_name
from rhetoric.system.limits import MAX_TEXT_BYTES, read_bytes

Cells = dict[str, str]

CORPUS_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")
_TITLE_ROWS = 30
# A table of counts has these beside the user's own.
_OUR_COLUMNS = (
    "work",
    "figure",
    "words",
    "hits",
    "rate",
    "rate_low",
    "rate_high",
    "confirmed",
    "ratio",
    "ratio_low",
    "ratio_high",
)


def corpus_rows(path: str, text_column: str, encoding: str | None) -> Iterator[tuple[str, str, Cells]]:
    """Each work's name, as in "speeches.csv#7" for the row on line 7, its text, and its other cells."""
    wanted, is_jsonl = field_name(text_column), Path(path).suffix.lower() in (".jsonl", ".ndjson")
    for line, cells in _objects(path, encoding) if is_jsonl else _table(path, encoding, [wanted]):
        if wanted not in cells:
            raise UserError(
                f"{path}, line {line}: no {wanted!r} here; give --text-column one of {', '.join(cells)[:200]}"
            )
        yield f"{path}#{line}", cells.pop(wanted), _as_facts(cells)


def read_metadata(path: str | Path, sources: Sequence[str]) -> dict[str, Cells]:
    """Each source's row. The column of files may give a path, a name, or a name without its ending."""
    keys, rows = (
        ("file", "filename", "file name", "source", "path", "work", "name"),
        dict[tuple[str, ...], Cells](),
    )
    for line, cells in _table(str(path), None, keys):
        if (key := next((key for key in keys if key in cells), None)) is None:
            raise UserError(f"{path}, line {line}: no column names the works; head one 'file'")
        name = _parts(cells.pop(key))
        if name and rows.setdefault(name, cells) != cells:
            raise UserError(
                f"{path}, line {line}: {name[-1]} has another row above; keep one, or give their folders"
            )
    found = {}
    for source in sources:
        whole = Path(source).absolute()
        tails = (
            parts[at:]
            for parts in (_parts(str(whole)), _parts(str(whole.with_suffix(""))))
            for at in range(len(parts))
        )
        if (row := next((rows[tail] for tail in tails if tail in rows), None)) is None:
            raise UserError(f"{path}: no row for {source}; add one, or leave that work out")
        found[source] = _as_facts(row)
    return found


def _as_facts(cells: Cells) -> Cells:
    return {f"given_{name}" if name in _OUR_COLUMNS else name: cell for name, cell in cells.items()}


def _table(path: str, encoding: str | None, headings: Sequence[str]) -> Iterator[tuple[int, Cells]]:
    """The rows below the first that has one of these headings, or else below the first of all."""
    rows = read_table(path, encoding=encoding, aliases={"key": headings})
    headers = (
        at for at, row in enumerate(rows[:_TITLE_ROWS]) if set(headings) & set(map(field_name, row.cells))
    )
    at = next(headers, 0)
    names = list(map(field_name, rows[at].cells)) if rows else []
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise UserError(f"{path}, line {rows[at].line}: two columns are headed {twice[0]!r}; rename one")
    for line, cells in rows[at + 1 :]:
        if len(cells) > len(names):
            raise UserError(
                f"{path}, line {line}: more cells than headings; put each text in quotation marks"
            )
        yield line, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))


def _objects(path: str, encoding: str | None) -> Iterator[tuple[int, Cells]]:
    text = decode(read_bytes(path, MAX_TEXT_BYTES), path, encoding=encoding)
    for line, content in enumerate(text.split("\n"), 1):
        if content.strip():
            try:
                items = json.loads(content).items()
            except (ValueError, AttributeError, RecursionError):
                raise UserError(
                    f'{path}, line {line}: not a JSON object; write each work as {{"text": "..."}}'
                ) from None
            yield line, {field_name(key): _as_text(value) for key, value in items}


def _as_text(value: object) -> str:
    """A list is read as paragraphs."""
    return (
        "\n\n".join(map(_as_text, value)) if isinstance(value, list) else "" if value is None else str(value)
    )


def field_name(text: str) -> str:
    return " ".join(text.casefold().split())


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(plain_name(name).replace("\\", "/")).parts
