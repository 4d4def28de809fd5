"""Searching works: each is read once, and each detector's hits in it are cached."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rhetoric.bundles import shared_out
from rhetoric.errors import UserError, WorkError
from rhetoric.figures import Detector
from rhetoric.findings import SPREAD_BINS, Skipped, Work, bin_of
from rhetoric.groups import (
    PLACES,
    Condition,
    Facts,
    Tally,
    Values,
    count_hits,
    count_words,
    facts_of,
    fits,
)
from rhetoric.hits import Hit
from rhetoric.labelled import confirmed_figures, labels_by_place, place_of
from rhetoric.readers import document_from_bytes, document_from_text
from rhetoric.review.anchoring import anchor_labels
from rhetoric.review.labels import Label
from rhetoric.system.cache import entry_path, load_entry, save_entry
from rhetoric.system.fingerprint import source_key
from rhetoric.system.storage import digest
from rhetoric.text.document import Document
from rhetoric.text.language import check_english
from rhetoric.text.layout import Layout, lay_out

# A Dask worker may run several works in threads, and spaCy's pipelines are not made for that.
_ONE_AT_A_TIME = threading.Lock()

# To fill a list under `--where`, no more than this many of a work's best candidates are looked through.
_MOST_SIFTED = 2000

LabelledHit = tuple[Hit, list[Label]]


class Search:
    """What a worker needs besides the work. `top=None` lists the hits that reach the threshold."""

    def __init__(
        self,
        detectors: Sequence[Detector],
        top: int | None,
        encoding: str | None,
        assume_english: bool,
        by: Sequence[str] = (),
        where: Sequence[Condition] = (),
        full_text: bool = False,
    ) -> None:
        self.detectors, self.top, self.by, self.where = detectors, top, by, where
        self.full_text = full_text
        self.encoding, self.assume_english = encoding, assume_english
        # Worked out here, since a detector that was written in a script has no file in a worker.
        self.keys = [
            digest(source_key(type(one).__module__), one.figure.name, one.key, one.threshold)
            for one in detectors
        ]


@dataclass(frozen=True)
class Searched:
    """A work's row for each figure, its listed hits with their labels, and all the labels found in it."""

    source: str
    works: list[Work]
    hits: list[LabelledHit]
    anchored: list[Label]
    unread: list[Skipped]
    tally: Tally
    facts: Facts
    fields: set[str]  # Those that have a value somewhere in the work.
    layout: Layout | None = None


class Entry(NamedTuple):
    """A work as it goes to a worker, with the user's facts about it and the labels that may be of it."""

    source: str
    data: bytes | str
    facts: Facts
    labels: Sequence[Label] | None


class _Read(NamedTuple):
    entry: Entry
    document: Document
    facts: Facts
    words: Counter[Values]  # Those that `--where` keeps.


def search_works(search: Search, entries: Sequence[Entry], workers: int = 1) -> list[Searched | Skipped]:
    """Read and search a work, or some short ones. What is wrong with one alone gives `Skipped`."""
    try:
        with _ONE_AT_A_TIME:
            works = [_read(entry, search) for entry in entries]
            found = [
                _find_in_each(search, detector, key, works, workers)
                for detector, key in zip(search.detectors, search.keys, strict=True)
            ]
    except (WorkError, MemoryError) as error:
        if len(entries) > 1:
            halves = entries[: len(entries) // 2], entries[len(entries) // 2 :]
            return [result for half in halves for result in search_works(search, half, workers)]
        source = entries[0].source
        no_memory = f"{source}: not enough memory; split it, or use fewer --workers"
        return [Skipped(source, no_memory if isinstance(error, MemoryError) else str(error))]
    return [_summed_up(search, work, own) for work, *own in zip(works, *found, strict=True)]


def _summed_up(search: Search, work: _Read, found: Sequence[list[Hit]]) -> Searched:
    (source, _, _, labels), document, facts, words = work
    anchored, _ = anchor_labels(labels or [], document)
    unread = [Skipped(source, f"{source}: {part}") for part in document.unread]
    fields = {*filter(facts.get, facts), *filter(document.places, PLACES)}
    tally = Tally(words, Counter(), Counter())
    searched = Searched(source, [], [], [one.label for one in anchored], unread, tally, facts, fields)
    if search.where and not words:
        return searched
    for detector, hits in zip(search.detectors, found, strict=True):
        name = detector.figure.name
        counted = [hit for hit in hits if hit.score >= detector.threshold]
        listed = counted if search.top is None else hits[: search.top]
        by_place = labels_by_place(
            [one for one in anchored if one.label.figure == name], document, hits, detector.figure
        )
        searched.hits.extend((hit, by_place.get(place_of(hit), [])) for hit in listed)
        confirmed = [
            hit
            for hit in confirmed_figures(by_place, anchored, document, hits, detector)
            if fits(search.where, facts, hit.location)
        ]
        tally.hits.update(count_hits(counted, facts, search.by))
        tally.confirmed.update(count_hits(confirmed, facts, search.by))
        spread = np.bincount(list(map(bin_of, counted)), minlength=SPREAD_BINS)
        searched.works.append(
            Work(
                source=source,
                title=document.title,
                figure=name,
                words=words.total(),
                hits=len(counted),
                confirmed=None if labels is None else len(confirmed),
                spread=tuple(spread.tolist()),
            )
        )
    if search.full_text:
        spans = ((word.start, word.end) for hit, _ in searched.hits for word in hit.words)
        return replace(searched, layout=lay_out(document, spans))
    return searched


def _read(entry: Entry, search: Search) -> _Read:
    source, data = entry.source, entry.data
    try:
        document = (
            document_from_text(data, source)
            if isinstance(data, str)
            else document_from_bytes(data, source, encoding=search.encoding)
        )
        if not search.assume_english:
            check_english(document)
    except UserError as error:
        raise WorkError(error) from error
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # However a format's library fails, one odd file must not end a long run.
        raise WorkError(
            f"{source}: could not be read ({error!r}); export it again, or as plain text"
        ) from error
    if title := entry.facts.get("title"):
        document = replace(document, title=title)
    elif isinstance(data, str) and entry.facts.get("id"):
        document = replace(document, title=f"{Path(source.rpartition('#')[0]).name}, {entry.facts['id']}")
    facts = facts_of(document, entry.facts)
    return _Read(entry, document, facts, count_words(document, facts, search.by, search.where))


def _find_in_each(
    search: Search, detector: Detector, key: str, works: Sequence[_Read], workers: int
) -> list[list[Hit]]:
    """Together, the works get the `top` best hits of them all, which is as many as a ranking can list."""
    wanted = [work for work in works if work.words]
    groups = (
        [wanted] if len(wanted) > 1 and getattr(detector, "is_local", False) else [[one] for one in wanted]
    )
    found = (hits for group in groups for hits in _sifted(search, detector, key, group, workers))
    return [next(found) if work.words else [] for work in works]


def _sifted(
    search: Search, detector: Detector, key: str, works: Sequence[_Read], workers: int
) -> list[list[Hit]]:
    """Whole works are searched and then sifted by `--where`, so no score depends on what is left out."""
    documents, top = [work.document for work in works], search.top or 0
    joined, asked = Document.joined(documents), top
    while True:
        hits = _find(detector, key, joined, asked, workers)
        kept = [
            [hit for hit in own if fits(search.where, work.facts, hit.location)]
            for work, own in zip(
                works, shared_out(hits, documents) if len(works) > 1 else [hits], strict=True
            )
        ]
        if sum(map(len, kept)) >= top or len(hits) < asked or asked >= _MOST_SIFTED:
            return kept
        asked = min(4 * max(asked, len(hits)), _MOST_SIFTED)


def _find(detector: Detector, key: str, document: Document, top: int, workers: int) -> list[Hit]:
    """The detector's hits. The cache keeps the longest list so far, so a stopped run goes on where it was."""
    path = entry_path("hits", __name__, digest(key, document.key))
    if (entry := load_entry(path)) and int(entry["top"]) >= top:
        saved = json.loads(entry["json"].tobytes())
        return [Hit.from_json(fields | {"source": document.source}) for fields in saved]
    hits = detector.find(document, top=top, workers=workers)
    text = json.dumps([hit.to_json() for hit in hits])
    save_entry(path, {"top": np.array(top), "json": np.frombuffer(text.encode(), np.uint8)})
    return hits
