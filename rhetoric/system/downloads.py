"""Public data sets, downloaded on first use from pinned upstream files."""

import csv
import functools
import hashlib
from pathlib import Path
from urllib.parse import quote

from rhetoric.errors import UserError
from rhetoric.system.storage import atomic_path, data_dir

UPSTREAM = "https://raw.githubusercontent.com"

# These sets ask that their terms stay with any copy.
_TERMS = {
    "tsv": "tsv/LICENSE.md",
    "mcrae": "mcrae/ReadMe_Terms_of_Use.txt",
    "meta4xnli": "meta4xnli/LICENSE",
    "cardillo": "cardillo/license.txt",
    "vua-novelty": "vua-novelty/LICENSE.txt",
    **{name: f"{name}/2541.xml" for name in ("vua-verb", "vua18", "vua20", "vua-full")},
}

_used: set[Path] = set()


@functools.cache
def _sources() -> dict[str, dict[str, str]]:
    with (Path(__file__).parent / "resources" / "sources.tsv").open(encoding="utf-8", newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}


def files_in(data_set: str) -> list[str]:
    """The names that `fetch` takes for one data set, sorted."""
    return sorted(name for name in _sources() if name.startswith(f"{data_set}/"))


def fetch(name: str) -> Path:
    """The local copy of `<set>/<file>`. A file that is already there is used as it is."""
    path = data_dir() / name
    if not path.exists():
        if (terms := _TERMS.get(name.partition("/")[0], name)) != name:
            fetch(terms)
        source = _sources()[name]
        url = f"{UPSTREAM}/{source['repo']}/{source['commit']}/{quote(source['path'])}"
        download(url, source["sha256"], path)
    return record_input(path)


def download(url: str, sha256: str, path: Path) -> None:
    """Put the file at `path` only once all of it has arrived and its checksum is right."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=(10, 120), chunk_size=1 << 18)
    try:
        with atomic_path(path) as temporary:
            pooch.retrieve(url, sha256, fname=temporary.name, path=temporary.parent, downloader=downloader)
    except (requests.RequestException, ValueError) as error:
        cause = "wrong checksum" if isinstance(error, ValueError) else type(error).__name__
        raise UserError(f"could not download {url} ({cause}); try again, or save it as {path}") from error


def record_input(path: Path) -> Path:
    """Have the run's record list this file's checksum."""
    _used.add(path)
    return path


def take_input_checksums() -> dict[str, str]:
    """SHA-256 of each file recorded since the last call."""
    checksums = {}
    for path in sorted(_used):
        name = path.relative_to(data_dir()) if path.is_relative_to(data_dir()) else path
        with path.open("rb") as file:
            checksums[name.as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    _used.clear()
    return checksums
