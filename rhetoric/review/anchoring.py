"""Finding saved labels again in their works."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path, PurePath

import numpy as np

from rhetoric.errors import UserError
from rhetoric.readers import read_document
from rhetoric.review.labels import Label
from rhetoric.system.decoding import plain_name
from rhetoric.text.document import Document
from rhetoric.text.normalising import letters_of
from rhetoric.text.rewriting import Offsets

# If a passage has been edited, this many letters on one side of the figure still identify it.
_CONTEXT_LETTERS = 16
_MAX_OCCURRENCES = 10_000


@dataclass(frozen=True)
class Anchored:
    """A label, with the span of each of its words in its document's `normal`."""

    label: Label
    spans: tuple[tuple[int, int], ...]


def anchor_labels(labels: Sequence[Label], document: Document) -> tuple[list[Anchored], list[Label]]:
    """The labels whose passages are in the document, and those whose passages are not.

    Only letters and digits are compared, so quotes, dashes, wrapping and file format may all have changed.
    """
    letters = Letters(document)
    anchored, lost = [], []
    for label in labels:
        if spans := letters.find_damaged(label) or letters.find(label):
            anchored.append(Anchored(label, spans))
        else:
            lost.append(label)
    return anchored, lost


def labelled_documents(
    labels: Sequence[Label], texts: Sequence[str | Path] = (), *, encoding: str | None = None
) -> Iterator[tuple[Document, list[Anchored]]]:
    """Each work that the labels name, with its labels. One that cannot be found is an error.

    A work is looked for among `texts` (files and folders), where it was, and beside the labels file.
    """
    by_work: dict[Path, list[Label]] = {}
    found: dict[tuple[str, Path], Path] = {}
    for label in labels:
        if (key := (label.source, label.file)) not in found:
            found[key] = _find_work(label, [Path(text) for text in texts]).resolve()
        by_work.setdefault(found[key], []).append(label)
    for path, own in by_work.items():
        document = read_document(path, encoding=encoding)
        anchored, lost = anchor_labels(own, document)
        if lost:
            raise UserError(
                f"{lost[0].place}: this passage is not in {path} (lost: {len(lost)} of {len(own)} labels); "
                "use the text that was labelled, or delete those rows"
            )
        yield document, anchored


def names_work(label: Label, source: str) -> bool:
    """Whether a label may be about this file, which may have moved or be in another format."""
    path, named = Path(source).absolute(), label.source_path
    if plain_name(path.stem) != plain_name(named.stem):
        return False
    ours, theirs = _parts(path), _parts(named)
    if len(theirs) > 1 and ours[-len(theirs) :] == theirs:
        return True
    # The same name in another folder is another work, unless nothing is left where the label points.
    places = (folder / named for folder in (label.file.parent, Path(), *path.parents))
    found = next((place for place in places if os.path.isfile(place)), None)  # noqa: PTH113 (never raises)
    return found is None or _parts(found.resolve()) == _parts(path.resolve())


def _parts(path: PurePath) -> list[str]:
    return [plain_name(part) for part in (*path.parent.parts, path.stem) if part != ".."]


def _find_work(label: Label, texts: Sequence[Path]) -> Path:
    parts = label.source_path.parts
    tails = [Path(*parts[at:]) for at in range(len(parts))]
    files = [text for text in texts if text.is_file() and names_work(label, str(text))]
    given = [folder / tail for tail in tails if not tail.is_absolute() for folder in texts]
    for path in (*files, *given, tails[0], *(label.file.parent / tail for tail in tails)):
        for form in ("NFC", "NFD"):
            if (spelt := Path(unicodedata.normalize(form, str(path)))).is_file():
                return spelt
    raise UserError(f"{label.place}: cannot find the work {label.source}; put it beside the labels file")


class Letters:
    """A document as `letters_of` reads it, with the offset of each letter in `normal`."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _index(self) -> tuple[str, Offsets]:
        codes = np.frombuffer(self._document.normal.encode("ascii", "replace").lower(), np.uint8)
        offsets = np.flatnonzero(np.array([chr(code).isalnum() for code in range(128)])[codes])
        return codes[offsets].tobytes().decode(), offsets

    @property
    def text(self) -> str:
        return self._index[0]

    def find(self, label: Label) -> tuple[tuple[int, int], ...]:
        passage = letters_of(label.text)
        marks = [(len(letters_of(label.text[:a])), len(letters_of(label.text[:b]))) for a, b in label.marks]
        if any(start == end for start, end in marks):
            return ()
        first, last = min(marks)[0], max(marks)[1]
        before, after = max(first - _CONTEXT_LETTERS, 0), last + _CONTEXT_LETTERS
        for start, end in ((0, len(passage)), (before, after), (before, last), (first, after)):
            quoted = passage[start:end]
            # Four words and all between them identify a figure; a bare pair does not.
            if len(marks) < 4 and len(quoted) < min(last - first + _CONTEXT_LETTERS, len(passage)):
                continue
            matches = islice(self._all(quoted), _MAX_OCCURRENCES)
            if origins := [at - start for at in matches]:
                origin = min(origins, key=lambda origin: self._lines_away(origin + first, label))
                return tuple(self.span(origin + a, origin + b) for a, b in marks)
        return ()

    def find_damaged(self, label: Label) -> tuple[tuple[int, int], ...]:
        """Where a spreadsheet saved "?" for a letter that its encoding lacks, such as a long s."""
        if "?" not in label.text or len(letters_of(label.text)) < _CONTEXT_LETTERS:
            return ()
        cuts = sorted({0, len(label.text), *(edge for mark in label.marks for edge in mark)})
        pieces = (map(letters_of, re.split(r"\?+", label.text[start:end])) for start, end in pairwise(cuts))
        pattern = "".join(f"({'.{0,3}?'.join(piece)})" for piece in pieces)
        matches = islice(re.finditer(pattern, self.text), _MAX_OCCURRENCES)
        found = min(matches, key=lambda match: self._lines_away(match.start(), label), default=None)
        spans = [found.span(cuts.index(start) + 1) for start, _ in label.marks] if found else []
        return tuple(self.span(*span) for span in spans) if all(start < end for start, end in spans) else ()

    def _all(self, quoted: str) -> Iterator[int]:
        at = -1
        while (at := self.text.find(quoted, at + 1)) >= 0:
            yield at

    def _lines_away(self, letter: int, label: Label) -> int:
        start, _ = self._document.to_text(*self.span(letter, letter + 1))
        return abs(int(self._document.locate(start)["line"]) - (label.line or 0))

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Where the letters from `first` up to `last` are in `normal`."""
        normal, offsets = self._document.normal, self._index[1]
        start, end = int(offsets[first]), int(offsets[last - 1]) + 1
        while start and _is_accented(normal[start - 1]):
            start -= 1
        while _is_accented(normal[end : end + 1]):
            end += 1
        return start, end


def _is_accented(character: str) -> bool:
    return character.isalpha() and not character.isascii()
