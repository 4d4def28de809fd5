"""Which source could shape a result: a module, and all of our code that it imports, directly or not."""

import functools
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rhetoric.system.storage import digest

# Parsing every module properly would add a tenth of a second to each command.
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|.*)", re.MULTILINE)
_WORD_LISTS = (".txt", ".csv", ".tsv", ".yaml")
_SHARED = Path(sys.modules["rhetoric"].__path__[0])
_STARTED = time.time()


@functools.cache
def source_key(module: str) -> str:
    """Changes with any edit to the source of a module that has been imported, or to what that imports.

    A package that is imported by name counts whole, as it may load its modules by itself. So do the word
    lists in a `resources` folder beside any of the modules.
    """
    file = getattr(sys.modules[module], "__file__", None)
    if not (file and Path(file).is_file()):  # Typed at a prompt, so nothing says what it was last time.
        return digest(_STARTED)
    files = _imported_from(Path(file).absolute())
    for folder in {path.parent for path in files}:
        files |= {path for path in folder.glob("resources/**/*") if path.suffix in _WORD_LISTS}
    return digest(*map(_file_key, sorted(files)))


def code_record() -> dict[str, str | None]:
    """For a run's record: the hash of all of our code that is in use, and the commit if this is a clone."""
    commit = None
    if (_SHARED.parent / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            commit = subprocess.check_output(
                command, cwd=_SHARED, text=True, stderr=subprocess.DEVNULL
            ).strip()
    return {"hash": digest(source_key("__main__"), source_key(__name__)), "commit": commit}


def _imported_from(start: Path) -> set[Path]:
    package = start
    while (package.parent / "__init__.py").is_file():
        package = package.parent
    found, waiting = set(), [start]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imports(path, package)
    return found


@functools.cache
def _imports(path: Path, package: Path) -> list[Path]:
    files = list(path.parent.rglob("[!.]*.py")) if path.name == "__init__.py" else []
    for name in set(_imported_names(path.read_text("utf-8", "replace"))):
        parts = name.lstrip(".").split(".")
        if dots := len(name) - len(name.lstrip(".")):
            root = path.parents[dots - 1]
        elif parts[0] == _SHARED.name:
            root = _SHARED.parent
        elif parts[0] == package.name or not package.parent.name.endswith("-packages"):
            root = package.parent
        else:
            continue  # A library. Where its version matters, the entry's key says so.
        if parts[0] in _names_in(root):
            target = "/".join([str(root), *parts])
            files += map(Path, filter(os.path.isfile, (f"{target}.py", f"{target}/__init__.py")))
    return files


@functools.cache
def _names_in(folder: Path) -> set[str]:
    return {"", *(path.stem for path in folder.iterdir())}


def _imported_names(source: str) -> Iterator[str]:
    for origin, listed in _IMPORT.findall(source):
        yield from filter(None, [origin])
        prefix = origin if origin.endswith(".") or not origin else f"{origin}."
        yield from (prefix + name for name in re.findall(r"[A-Za-z_][\w.]{0,99}", listed))


@functools.cache
def _file_key(path: Path) -> str:
    # A file that was edited since this process began may not be the code that is running.
    return digest(path, _STARTED * (_STARTED < path.stat().st_mtime <= time.time()))
