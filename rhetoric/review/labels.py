"""Readers' labels, and the CSV file that holds them.

A label quotes its passage and words and holds no offsets, so it outlives a change of parser, file format or
edition. `anchoring` finds it again in a document.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PurePosixPath

from rhetoric.errors import UserError, newer_format
from rhetoric.figures import Figure
from rhetoric.hits import split_at_marks
from rhetoric.readers.tables import Header, find_header, read_table
from rhetoric.system.decoding import plain_name
from rhetoric.text.normalising import letters_of

FORMAT = 1
VERDICTS = ("true", "borderline", "false", "duplicate")
WORD_SEPARATOR = " | "

# A spreadsheet takes "true" and "false" for truth values, and saves them in its own language.
_SPELLINGS = {
    "true": "t y yes 1 1.0 1,0 metaphorical wahr vrai verdadero vero verdadeiro "
    "waar sant sand sann tosi prawda pravda истина",
    "false": "f n no 0 0.0 0,0 literal falsch faux falso "
    "onwaar falskt falsk usann epätosi fałsz nepravda ложь",
    "borderline": "b",
    "duplicate": "d",
}
VERDICT_OF = {word: verdict for verdict, words in _SPELLINGS.items() for word in (verdict, *words.split())}
COLUMNS = {
    "label": ("label", "verdict", "judgement", "judgment"),
    "source": ("source", "file", "work"),
    "text": ("text", "passage", "quote", "quotation", "sentence"),
    "words": ("words",),
    "marked": ("marked",),
    "figure": ("figure",),
    "roles": ("roles",),
    "relation": ("relation",),
    "line": ("line",),
    "note": ("note", "notes", "comment"),
    "reader": ("reader", "annotator"),
    "labelled_at": ("labelled_at",),
    "format": ("format",),
}
_MARK = re.compile(r"\[\[(?!\[)(.+?)\]\]", re.DOTALL)
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@])")


@dataclass(frozen=True)
class Label:
    """One reader's verdict on one figure.

    Attributes:
        label: One of `VERDICTS`, or "" for a note alone.
        source: The work, as it was named when the label was made.
        text: The passage.
        words: The figure's words, in a hit's order.
        marks: The span of each word in `text`.
        figure: The figure's name.
        roles: The role of each word, if the file gives them.
        line: The passage's line in the work; only a hint, for a passage that occurs twice.
        reader: Whose it is. A file that names nobody stands for a reader of its own name.
        labelled_at: When the page recorded it, in ISO 8601, or "".
        file, file_line: Where this label was read from.
    """

    label: str
    source: str
    text: str
    words: tuple[str, ...]
    marks: tuple[tuple[int, int], ...]
    figure: str
    roles: tuple[str, ...] = ()
    relation: str | None = None
    line: int | None = None
    note: str = ""
    reader: str = ""
    labelled_at: str = ""
    file: Path = Path()
    file_line: int = 0

    @property
    def place(self) -> str:
        """For messages."""
        return f"{self.file}, line {self.file_line}"

    @property
    def source_path(self) -> PurePosixPath:
        """`source`, whichever system it was written on."""
        return PurePosixPath(self.source.replace("\\", "/"))

    @property
    def identity(self) -> tuple[object, ...]:
        """What two labels of the same words in the same passage share, however each file was saved."""
        return self.figure, plain_name(self.source_path.stem), *passage_identity(self.text, self.marks)


def verdicts_of(labels: Iterable[Label]) -> set[str]:
    """Two or more, on one hit, are a dispute."""
    return {label.label for label in labels if label.label}


def passage_identity(text: str, marks: Iterable[tuple[int, int]]) -> tuple[str, ...]:
    """A passage's letters, cut where the figure's words begin."""
    cuts = [0, *sorted(start for start, _ in marks), len(text)]
    return tuple(letters_of(text[start:end]) for start, end in pairwise(cuts))


def passage_cells(text: str, marks: Sequence[tuple[int, int]]) -> dict[str, str]:
    """The cells by which a row of a CSV file names a figure: its words, and its passage plain and marked."""
    pieces = split_at_marks(text, marks)
    marked = "".join(_without_marks(piece) if word is None else f"[[{piece}]]" for piece, word in pieces)
    return {
        "words": WORD_SEPARATOR.join(text[start:end] for start, end in marks),
        "text": text.replace("\n\n", " "),
        "marked": marked.replace("\n\n", " "),
    }


def read_labels(path: str | Path, figures: Sequence[Figure], *, notes: bool = False) -> list[Label]:
    """The labelled rows of a file that the review page saved, or of `find`'s CSV with labels typed in.

    Some of them must be of these figures. A row that names no figure is of the one that its words fit.
    With `notes`, a row that has a note and no verdict is kept too.
    """
    header = _header(Path(path))
    if header is None:
        raise UserError(
            f"{path}: not a labels file, which has the columns source, text, words and label; "
            "save one from the review page"
        )
    labels: dict[tuple[object, ...], Label] = {}
    for line, cells in header.records():
        if not cells["label"] and not (notes and cells.get("note")):
            continue
        label = _label(
            {name: _FORMULA_GUARD.sub("", cell) for name, cell in cells.items()}, Path(path), line, figures
        )
        earlier = labels.setdefault((label.reader, label.source, label.line, label.identity), label)
        if earlier.label != label.label:
            raise UserError(
                f"{label.place}: {label.label} here, but the same hit is {earlier.label} on line "
                f"{earlier.file_line}; keep one of the two, or name their readers in a column headed 'reader'"
            )
    found, wanted = list(labels.values()), [figure.name for figure in figures]
    if found and not any(label.figure in wanted for label in found):
        raise UserError(
            f"{found[0].place}: this labels a {found[0].figure}; give a file of {' or '.join(wanted)} labels"
        )
    return found


def read_label_files(paths: Iterable[Path], figures: Sequence[Figure]) -> list[Label]:
    """Labels and notes. Where several files hold one reader's label of a hit, the latest label stands."""
    labels = [label for path in paths for label in read_labels(path, figures, notes=True)]
    latest = {
        (one.reader, one.source, one.line, one.identity): one
        for one in sorted(labels, key=lambda one: one.labelled_at)
    }
    return list(filter(set(latest.values()).__contains__, labels))


def _header(path: Path) -> Header | None:
    header = find_header(read_table(path, aliases=COLUMNS), COLUMNS, required=("label", "source"))
    if header is None or not ("marked" in header.columns or {"text", "words"} <= header.columns.keys()):
        return None
    return header


def _label(cells: dict[str, str], file: Path, file_line: int, figures: Sequence[Figure]) -> Label:
    place = f"{file}, line {file_line}"
    if (_whole_number(cells.get("format", "")) or 0) > FORMAT:
        raise newer_format(place, cells["format"])
    verdict = VERDICT_OF.get(cells["label"].casefold()) if cells["label"] else ""
    if verdict is None:
        raise UserError(f"{place}: the label {cells['label'][:40]!r} is not one of {', '.join(VERDICTS)}")
    if not cells["source"]:
        raise UserError(f"{place}: the source is empty; put in the name of the work's file")
    listed = cells.get("words", "")
    words = (
        [word.strip() for word in listed.split("|")] if "|" in listed else re.findall(r"[^\s,;/]+", listed)
    )
    if _MARK.search(cells.get("marked", "")):
        text, marks = _read_marks(cells["marked"], words)
    else:
        text = cells.get("text", "")
        marks = _find_words(text, words)
    named = cells.get("figure", "").casefold()
    possible = [figure for figure in figures if named in ("", figure.name)]
    fitting = [one for one in possible if one.size == len(marks)] or [one for one in possible if not one.size]
    if not marks or (possible and not fitting) or ("|" in listed and len(marks) != len(words)):
        raise UserError(f"{place}: the passage does not show the figure's words; restore the row as saved")
    if len(fitting) > 1:
        raise UserError(f"{place}: this row does not say what it labels; add a column headed 'figure'")
    roles = tuple(role.strip() for role in cells.get("roles", "").split("|"))
    return Label(
        label=verdict,
        source=cells["source"],
        text=text,
        words=tuple(text[start:end] for start, end in marks),
        marks=tuple(marks),
        figure=named or fitting[0].name,
        roles=roles if len(roles) == len(marks) and all(roles) else (),
        relation=cells.get("relation", "").casefold() or None,
        line=_whole_number(cells.get("line", "")),
        note=cells.get("note", ""),
        reader=cells.get("reader") or str(file),
        labelled_at=cells.get("labelled_at", ""),
        file=file,
        file_line=file_line,
    )


def _read_marks(marked: str, words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    text, marks = "", []
    for index, piece in enumerate(_MARK.split(marked)):
        if index % 2:
            marks.append((len(text), len(text) + len(piece)))
        text += piece
    # The words are listed in the figure's order, which need not be that of the passage.
    listed = []
    for word in map(letters_of, words):
        if same := [mark for mark in marks if letters_of(text[slice(*mark)]) == word]:
            listed.append(same[0])
            marks.remove(same[0])
    return text, listed + marks


def _find_words(text: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """For a row written by hand: the closest run of the words in their order, or in the reverse."""
    places = [
        [
            match.span()
            for match in re.finditer(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", text, re.IGNORECASE)
        ]
        for word in words
    ]
    runs = []
    for step in (1, -1) if words else ():
        first, *others = places[::step]
        for span in first:
            run = [span]
            for spans in others:
                run += [later for later in spans if later > run[-1]][:1]
            if len(run) == len(words):
                runs.append(run[::step])
    return min(runs, key=lambda run: max(run)[1] - min(run)[0], default=[])


def _without_marks(text: str) -> str:
    return re.sub(r"([\[\]])(?=\1)", r"\1 ", text)


def _whole_number(cell: str) -> int | None:
    """Also as a spreadsheet shows it: 1,204 or 1204.00."""
    digits = re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", cell))
    return int(digits[:18]) if digits else None
