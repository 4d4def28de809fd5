"""Where files live, and writing them so that a reader sees the whole file or none of it."""

import os
import tempfile
import uuid
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import xxhash

from rhetoric.errors import UserError

Arrays = dict[str, np.ndarray]

WRITTEN = ".written"  # In a run's folder: the name and digest of each file that it wrote.

# A wheel holds conf/ inside this package; a checkout holds it at the top.
_PACKAGE = Path(__file__).resolve().parents[1]
CONF_DIR = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def _folder(variable: str, default_name: str) -> Path:
    default = platformdirs.user_cache_path("rhetoric") / default_name
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def data_dir() -> Path:
    """Downloaded data sets."""
    return _folder("RHETORIC_DATA", "data")


def models_dir() -> Path:
    """Downloaded spaCy models."""
    return _folder("RHETORIC_MODELS", "models")


def cache_dir() -> Path:
    """Derived things. Any of them can be deleted and will be made again."""
    return _folder("RHETORIC_CACHE", "derived")


def digest(*parts: object) -> str:
    """A cache key: bytes, arrays and paths count by their content, all else by its repr."""
    total = xxhash.xxh3_128()
    for part in parts:
        one = xxhash.xxh3_128()
        if isinstance(part, Path):
            with part.open("rb") as file:
                while block := file.read(1 << 22):
                    one.update(block)
        elif isinstance(part, np.ndarray):
            one.update(f"{part.dtype}{part.shape}".encode())
            one.update(part.tobytes())
        elif isinstance(part, str):
            one.update(part.encode(errors="surrogatepass"))
        else:
            one.update(part if isinstance(part, bytes) else repr(part).encode())
        total.update(one.digest())
    return total.hexdigest()


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield temporary
        temporary.replace(path)
    except OSError as error:
        if error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def staged_folder(folder: Path, *, last: str = "") -> Iterator[Path]:
    """Yield a folder whose files, if the block succeeds, replace those that an earlier block put in `folder`.

    The file named `last` is the first to go and the last to come, so it never stands beside a mixture.
    If anyone else's file is in the way, the new files go in a folder of their own, and an error says where.
    """
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as name:
        staging = Path(name)
        yield staging
        new = {
            path.relative_to(staging).as_posix(): digest(path)
            for path in staging.rglob("*")
            if path.is_file()
        }
        with FileLock(folder / ".lock"):
            old = written_in(folder)
            taken = next(
                (file for file in sorted(new) if file not in old and os.path.lexists(folder / file)), None
            )
            target = Path(tempfile.mkdtemp(prefix="run-", dir=folder)) if taken else folder
            for file in sorted(() if taken else old, key=lambda file: file != last):
                (folder / file).unlink()
            write_text(target / WRITTEN, "\n".join(f"{file}\t{own}" for file, own in new.items()))
            for file in sorted(new, key=lambda file: file == last):
                (target / file).parent.mkdir(parents=True, exist_ok=True)
                (staging / file).replace(target / file)
    if taken:
        raise UserError(
            f"{folder / taken}: no run wrote this, so it is kept, and the results are in {target}; "
            "give each run a folder of its own"
        )


def written_in(folder: Path) -> list[str]:
    """The files that a run left there and nobody has changed since. A listing may give names alone."""
    listing = folder / WRITTEN
    lines = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    return [
        file
        for file, _, own in (line.partition("\t") for line in lines)
        if (path := folder / file).is_file()
        and path.resolve().is_relative_to(folder.resolve())
        and own in ("", digest(path))
    ]


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Write an .npz file. Its zip checksums are what lets `load_arrays` notice damage."""
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> Arrays:
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                # NumPy stops reading at the size in an array's header, so it can miss the checksum.
                if archive.zip is None or archive.zip.testzip():
                    raise zipfile.BadZipFile
                return dict(archive)
        except (zipfile.BadZipFile, ValueError, EOFError, OSError, RuntimeError) as error:
            raise UserError(f"{path}: damaged, or not an .npz file; copy or make it again") from error
