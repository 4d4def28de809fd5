"""Readers' labels: the CSV file that holds them, and how far two readers agree.

A label quotes its passage and words and holds no offsets, so it outlives a change of parser, file format or
edition. `rhetoric.anchoring` finds it again in a document.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PurePosixPath

from rhetoric.errors import UserError, newer_format
from rhetoric.hits import split_at_marks
from rhetoric.normalising import letters_of
from rhetoric.tables import Header, find_header, read_table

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
_VERDICT_OF = {word: verdict for verdict, words in _SPELLINGS.items() for word in (verdict, *words.split())}
_COLUMNS = {
    "label": ("label", "verdict", "judgement", "judgment"),
    "source": ("source", "file", "work"),
    "text": ("text", "passage", "quote", "quotation", "sentence"),
    "words": ("words",),
    "marked": ("marked",),
    "figure": ("figure",),
    "relation": ("relation",),
    "line": ("line",),
    "note": ("note", "notes", "comment"),
    "format": ("format",),
}
_MARK = re.compile(r"\[\[(?!\[)(.+?)\]\]", re.DOTALL)
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@])")


@dataclass(frozen=True)
class Label:
    """One reader's verdict on one figure.

    Attributes:
        label: One of `VERDICTS`.
        source: The work, as it was named when the label was made.
        text: The passage.
        words: The figure's words, in a hit's order.
        marks: The span of each word in `text`.
        figure: "chiasmus" or "metaphor".
        line: The passage's line in the work; only a hint, for a passage that occurs twice.
        file, file_line: Where this label was read from.
    """

    label: str
    source: str
    text: str
    words: tuple[str, ...]
    marks: tuple[tuple[int, int], ...]
    figure: str
    relation: str | None = None
    line: int | None = None
    note: str = ""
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
        return self.source_path.stem.casefold(), *passage_identity(self.text, self.marks)


@dataclass(frozen=True)
class Agreement:
    """Two readers over the hits that both labelled. `kappa` is NaN if both only ever gave one verdict."""

    shared: int
    agreed: int
    kappa: float

    def __str__(self) -> str:
        kappa = "undefined, as only one verdict was used" if math.isnan(self.kappa) else f"{self.kappa:.2f}"
        return f"the same verdict on {self.agreed} of {self.shared} shared hits; Cohen's kappa {kappa}"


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


def read_labels(path: str | Path, *, figure: str | None = None) -> list[Label]:
    """The labelled rows of a file that the review page saved, or of `find`'s CSV with labels typed in.

    With `figure`, labels of the other figure are refused.
    """
    header = _header(Path(path))
    if header is None:
        raise UserError(
            f"{path}: not a labels file, which has the columns source, text, words and label; "
            "save one from the review page"
        )
    labels: dict[tuple[object, ...], Label] = {}
    for line, cells in header.records():
        if not cells["label"]:
            continue
        label = _label({name: _FORMULA_GUARD.sub("", cell) for name, cell in cells.items()}, Path(path), line)
        if figure not in (None, label.figure):
            raise UserError(f"{label.place}: this labels a {label.figure}; give a file of {figure} labels")
        earlier = labels.setdefault((label.source, label.line, label.identity), label)
        if earlier.label != label.label:
            raise UserError(
                f"{label.place}: {label.label} here, but the same hit is {earlier.label} on line "
                f"{earlier.file_line}; keep one of the two, and each reader's labels in a file of their own"
            )
    return list(labels.values())


def holds_labels(path: Path) -> bool:
    """Whether this is a file of hits with at least one label or note in it."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            header = None if file.read(1) in b"<{" else _header(path)  # Not a page, or JSONL.
    except (UserError, OSError):
        return False
    return header is not None and any(cells["label"] or cells.get("note") for _, cells in header.records())


def cohens_kappa(first: Sequence[str], second: Sequence[str]) -> float:
    """(observed - chance) / (1 - chance), with chance from each reader's own shares of the verdicts."""
    total = len(first)
    agreed = sum(one == other for one, other in zip(first, second, strict=True))
    counts = Counter(second)
    by_chance = sum(counts[verdict] for verdict in first)
    return (agreed * total - by_chance) / (total**2 - by_chance) if by_chance < total**2 else math.nan


def agreement(first: Sequence[Label], second: Sequence[Label]) -> Agreement:
    """Cohen's kappa over the four verdicts, on the hits that both readers labelled."""
    waiting: dict[tuple[object, ...], list[Label]] = {}
    for label in second:
        waiting.setdefault(label.identity, []).append(label)
    pairs = []
    # A refrain is the same passage on several lines: those on the same line pair off first.
    lines = {(label.identity, label.line) for label in second}
    for label in sorted(first, key=lambda label: (label.identity, label.line) not in lines):
        if others := waiting.get(label.identity):
            other = min(others, key=lambda other: (other.line != label.line, other.source != label.source))
            others.remove(other)
            pairs.append((label.label, other.label))
    if not pairs:
        files = " and ".join(str(labels[0].file) for labels in (first, second) if labels) or "the labels"
        raise UserError(f"{files}: no hit was labelled by both readers; have them review the same page")
    ours, theirs = zip(*pairs, strict=True)
    return Agreement(len(pairs), sum(one == other for one, other in pairs), cohens_kappa(ours, theirs))


def _header(path: Path) -> Header | None:
    header = find_header(read_table(path, aliases=_COLUMNS), _COLUMNS, required=("label", "source"))
    if header is None or not ("marked" in header.columns or {"text", "words"} <= header.columns.keys()):
        return None
    return header


def _label(cells: dict[str, str], file: Path, file_line: int) -> Label:
    place = f"{file}, line {file_line}"
    if (_whole_number(cells.get("format", "")) or 0) > FORMAT:
        raise newer_format(place, cells["format"])
    verdict = _VERDICT_OF.get(cells["label"].casefold())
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
    if len(marks) not in (2, 4):
        raise UserError(
            f"{place}: the passage does not show the figure's two or four words; restore the row as saved"
        )
    return Label(
        label=verdict,
        source=cells["source"],
        text=text,
        words=tuple(text[start:end] for start, end in marks),
        marks=tuple(marks),
        figure=cells.get("figure", "").casefold() or ("chiasmus" if len(marks) == 4 else "metaphor"),
        relation=cells.get("relation", "").casefold() or None,
        line=_whole_number(cells.get("line", "")),
        note=cells.get("note", ""),
        file=file,
        file_line=file_line,
    )


def _read_marks(marked: str, words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    text, marks = "", []
    for index, piece in enumerate(_MARK.split(marked)):
        if index % 2:
            marks.append((len(text), len(text) + len(piece)))
        text += piece
    # A metaphor's noun may come first in its passage, but it is always listed second.
    if len(marks) == len(words) == 2 and letters_of(text[slice(*marks[0])]) != letters_of(words[0]):
        marks.reverse()
    return text, marks


def _find_words(text: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """For a row written by hand: the closest run of the words in their order, or of a pair in either."""
    places = [
        [
            match.span()
            for match in re.finditer(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", text, re.IGNORECASE)
        ]
        for word in words
    ]
    runs = []
    for step in (1, -1) if len(words) == 2 else (1,) if words else ():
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
