"""One work: searching it, and its row in the table of works."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rhetoric.anchoring import anchor_labels
from rhetoric.cache import cached_arrays
from rhetoric.document import Document
from rhetoric.errors import UserError
from rhetoric.fingerprint import source_key
from rhetoric.hits import Detector, Hit
from rhetoric.labels import Label
from rhetoric.language import check_english
from rhetoric.readers import document_from_bytes
from rhetoric.storage import digest

RATE_WORDS = 100_000
SPREAD_BINS = 100

# A Dask worker may run several works in threads, and spaCy's pipelines are not made for that.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Work:
    """What is counted in a work. None of it depends on how many hits are listed, or on other works.

    Attributes:
        hits: How many reach the detector's threshold.
        confirmed: How many figures, whatever their scores, are true for every reader who labelled them.
            None if no labels were given.
        spread: The hits in each hundredth of the work.
    """

    source: str
    title: str | None
    words: int
    hits: int
    confirmed: int | None
    spread: tuple[int, ...]

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "source": self.source,
            "title": self.title,
            "words": self.words,
            "hits": self.hits,
        }
        record |= zip(("rate", "rate_low", "rate_high"), rate(self.hits, self.words), strict=True)
        if self.confirmed is not None:
            names = ("confirmed", "confirmed_rate", "confirmed_rate_low", "confirmed_rate_high")
            record |= zip(names, (self.confirmed, *rate(self.confirmed, self.words)), strict=True)
        return record


@dataclass(frozen=True)
class Skipped:
    """A file that could not be searched, and one line that says why."""

    source: str
    reason: str


@dataclass(frozen=True)
class Search:
    """What a worker needs besides the work. `top=None` lists the hits that reach the threshold."""

    detector: Detector
    top: int | None
    encoding: str | None
    assume_english: bool


@dataclass(frozen=True)
class Searched:
    """A work, its listed hits, the label of each listed hit that has one, and the labels found in it."""

    work: Work
    hits: list[Hit]
    hit_labels: dict[int, Label]
    anchored: list[Label]


def rate(count: int, words: int) -> tuple[float | None, float | None, float | None]:
    """The rate per 100,000 words with its exact (Garwood) 95% Poisson interval, sound for 0 and 1 too."""
    if not words:
        return None, None, None
    from scipy.special import gammaincinv

    low, high = gammaincinv(count, 0.025) if count else 0, gammaincinv(count + 1, 0.975)
    per_word = RATE_WORDS / words
    return round(count * per_word, 4), round(float(low) * per_word, 4), round(float(high) * per_word, 4)


def search_work(
    search: Search, source: str, data: bytes, labels: Sequence[Label] | None, workers: int = 1
) -> Searched | Skipped:
    """Read and search one file. What is wrong with this file alone gives `Skipped`, not an error."""
    try:
        with _ONE_AT_A_TIME:
            document = _read(data, source, search.encoding)
            if not search.assume_english:
                check_english(document)
            hits = _find(search, document, workers)
    except UserError as error:
        if not str(error).startswith(source):  # A model that cannot be loaded will fail every work.
            raise
        return Skipped(source, str(error))
    except MemoryError:
        return Skipped(source, f"{source}: not enough memory; split it, or use fewer --workers")
    counted = [hit for hit in hits if hit.score >= search.detector.threshold]
    listed = counted if search.top is None else hits[: search.top]

    anchored, _ = anchor_labels(labels or [], document)
    by_place: dict[frozenset[int], list[Label]] = {}
    for found in anchored:
        place = frozenset(document.to_text(*span)[0] for span in found.spans)
        by_place.setdefault(place, []).append(found.label)
    for place, given in by_place.items():  # Labels made on a copy in another format only fill the gaps.
        by_place[place] = [one for one in given if one.source_path.name == Path(source).name] or given
    confirmed = sum(all(label.label == "true" for label in given) for given in by_place.values())
    places = (frozenset(word.start for word in hit.words) for hit in listed)
    hit_labels = {
        index: by_place[place][0]
        for index, place in enumerate(places)
        if len({label.label for label in by_place.get(place, ())}) == 1
    }
    spread, _ = np.histogram([hit.position for hit in counted], SPREAD_BINS, (0, 1))
    work = Work(
        source=source,
        title=document.title,
        words=document.word_count,
        hits=len(counted),
        confirmed=None if labels is None else confirmed,
        spread=tuple(spread.tolist()),
    )
    return Searched(work, listed, hit_labels, [found.label for found in anchored])


def _read(data: bytes, source: str, encoding: str | None) -> Document:
    try:
        return document_from_bytes(data, source, encoding=encoding)
    except (UserError, MemoryError, ImportError):
        raise
    except Exception as error:  # However a format's library fails, one odd file must not end a long run.
        raise UserError(
            f"{source}: could not be read ({error!r}); export it again, or as plain text"
        ) from error


def _find(search: Search, document: Document, workers: int) -> list[Hit]:
    """The detector's hits, kept in the cache: a stopped run goes on from the works that it finished."""
    if not document.normal:
        return []
    detector, top = search.detector, search.top or 0

    def find() -> dict[str, np.ndarray]:
        hits = detector.find(document, top=top, workers=workers)
        return {"json": np.frombuffer(json.dumps([hit.to_json() for hit in hits]).encode(), np.uint8)}

    key = digest(
        source_key(type(detector).__module__),
        detector.name,
        detector.key,
        detector.threshold,
        top,
        document.key,
    )
    saved = json.loads(cached_arrays("hits", key, find)["json"].tobytes())
    return [replace(Hit.from_json(fields), source=document.source) for fields in saved]
