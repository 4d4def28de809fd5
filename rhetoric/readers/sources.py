"""From the paths that a user names to the files that are searched."""

import difflib
import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rhetoric.errors import UserError
from rhetoric.readers import SUFFIXES, UNREAD_FORMATS, is_unpacked_epub
from rhetoric.readers.collections import CORPUS_SUFFIXES, Cells, corpus_rows, read_metadata
from rhetoric.system.limits import STANDARD_INPUT
from rhetoric.system.storage import written_in

PAGE_OPENING = "<!doctype html>\n<!-- Written by Rhetoric. -->"
PLOT_MAKER = "Rhetoric rates"
_PLOT_BYTES = 300_000
# How each of our outputs begins: one that was saved among the works is not one of them.
_OUR_OUTPUT = re.compile(
    re.escape(PAGE_OPENING).replace("\\\n", r"\s+")
    + r"""| ?1\. .+  \(.*score -?\d.*\)\r?\n    |Hits that score .+, (?:in|for) each """
    + r"""|"?(?:figure"?[,;\t]"?)?rank"?[,;\t]"?score\b|"?phrase"?[,;\t]"?score\b"""
    + r"""|.*\bwords\W+hits\W+rate\W+rate_low\b"""
    + r'''|\{"(?:figure": "\w+", ")?rank": \d|\{"phrase": .*"score"'''
    + r"""|.+  [01]\.\d\d  (?:metaphorical|literal)\r?\n|.+ -  unknown word: """
    + r"""|\{.*"hits": \d+, "rate":"""
)


@dataclass
class Sources:
    """The files to search; paths that give none, each with its reason; and other files met in folders.

    The `files` that are rows of a corpus have their `texts` here. `facts` are about any of them.
    """

    files: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    facts: dict[str, Cells] = field(default_factory=dict)
    named: list[str] = field(default_factory=list)  # The files on disk, whole corpora among them.


def list_sources(
    paths: str | Path | Iterable[str | Path],
    *,
    text_column: str | None = None,
    metadata: str | Path | None = None,
    encoding: str | None = None,
) -> Sources:
    """A named file is taken whatever it is called; a folder gives the documents in it, at any depth."""
    sources, seen = Sources(), set()
    for given in map(str, [paths] if isinstance(paths, str | Path) else paths):
        for source in _files(given, sources):
            identity = source if source == STANDARD_INPUT else os.path.realpath(source)
            if identity not in seen:
                seen.add(identity)
                sources.named.append(source)
    for source in sources.named:
        if Path(source).suffix.lower() in CORPUS_SUFFIXES:
            _add_rows(source, text_column or "text", encoding, sources)
        else:
            sources.files.append(source)
    if metadata:  # The rows of a table share their file's facts, and may have more.
        files = {name: name.rpartition("#")[0] if name in sources.texts else name for name in sources.files}
        facts = read_metadata(metadata, list(dict.fromkeys(files.values())))
        sources.facts = {name: facts[file] | sources.facts.get(name, {}) for name, file in files.items()}
    return sources


def _add_rows(path: str, text_column: str, encoding: str | None, sources: Sources) -> None:
    try:
        rows = list(corpus_rows(path, text_column, encoding))
    except UserError as error:
        sources.refused[path] = str(error)
        return
    if not rows:
        sources.refused[path] = (
            f"{path}: no rows of works; give it a header, with a column headed {text_column!r}"
        )
    for name, text, facts in rows:
        sources.files.append(name)
        sources.texts[name], sources.facts[name] = text, facts


def _files(given: str, sources: Sources) -> Iterator[str]:
    if given == STANDARD_INPUT:
        yield given
        return
    named = os.path.expanduser(given)  # noqa: PTH111 (Path would also tidy the name that records show)
    # The Windows shell leaves patterns for the program to expand.
    names = [named] if os.path.lexists(named) else sorted(glob.glob(named))  # noqa: PTH207
    if not names:
        sources.refused[given] = f"{given}: no such file or folder{_suggestion(Path(named))}"
    for name in names:
        if not Path(name).is_dir() or is_unpacked_epub(Path(name)):
            yield name
        elif documents := list(_walk(name, sources)):
            yield from documents
        else:
            kinds = " ".join(suffix for suffix in SUFFIXES if suffix)
            sources.refused.setdefault(name, f"{name}: no documents in this folder; it takes {kinds}")


def _walk(top: str, sources: Sources) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        sources.refused[error.filename] = f"{error.filename}: {error.strerror}"

    visited = set()
    for folder, folders, names in os.walk(top, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:  # A link that leads back.
            folders.clear()
            continue
        visited.add(real)
        if is_unpacked_epub(Path(folder)):
            folders.clear()
            yield folder
            continue
        written = written_in(Path(folder))
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for path in (Path(folder, name) for name in sorted(names) if not _is_hidden(name)):
            suffix = path.suffix.lower()
            is_special = path.exists() and not path.is_file()  # Reading a pipe would wait for ever.
            if is_special or not (suffix in SUFFIXES or suffix in UNREAD_FORMATS) or suffix == ".json":
                sources.passed_over.append(str(path))
            elif path.name not in written and not is_our_output(path):
                yield str(path)


def _is_hidden(name: str) -> bool:
    """Also Word's lock files, and the folder that macOS adds to zip files."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def is_our_output(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            # A shell may have saved it as UTF-16, or with a byte order mark.
            start = file.read(_PLOT_BYTES if path.suffix.lower() == ".pdf" else 4000)
            opening = start[:4000].replace(b"\0", b"").decode("ascii", "ignore")
            return bool(_OUR_OUTPUT.match(opening)) or f"/Creator ({PLOT_MAKER})".encode() in start
    except OSError:
        return False


def _suggestion(path: Path) -> str:
    try:
        close = difflib.get_close_matches(path.name, [near.name for near in path.parent.iterdir()], 1, 0.75)
    except OSError:
        close = []
    return f"; did you mean {path.with_name(close[0])}?" if close else "; check the name"
