"""Searching works: each is read once, and each detector's hits in it are cached."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rhetoric.bundles import shared_out
from rhetoric.errors import UserError, WorkError
from rhetoric.figures import Detector, Figure
from rhetoric.findings import SPREAD_BINS, Skipped, Work, bin_of
from rhetoric.groups import PLACES, Condition, Facts, Tally, facts_of, restrict, tally
from rhetoric.hits import Hit
from rhetoric.readers import document_from_bytes, document_from_text
from rhetoric.review.anchoring import Anchored, anchor_labels
from rhetoric.review.labels import Label, verdicts_of
from rhetoric.system.cache import entry_path, load_entry, save_entry
from rhetoric.system.decoding import plain_name
from rhetoric.system.fingerprint import source_key
from rhetoric.system.storage import digest
from rhetoric.text.document import Document
from rhetoric.text.language import check_english
from rhetoric.text.layout import Layout, lay_out

# A Dask worker may run several works in threads, and spaCy's pipelines are not made for that.
_ONE_AT_A_TIME = threading.Lock()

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
    fields: set[str]  # Those that have a value somewhere in the work.
    layout: Layout | None = None


class Entry(NamedTuple):
    """A work as it goes to a worker, with the user's facts about it and the labels that may be of it."""

    source: str
    data: bytes | str
    facts: Facts
    labels: Sequence[Label] | None


class _Read(NamedTuple):
    """`document` is what `--where` leaves of the `whole`."""

    entry: Entry
    whole: Document
    document: Document
    facts: Facts


def search_works(search: Search, entries: Sequence[Entry], workers: int = 1) -> list[Searched | Skipped]:
    """Read and search a work, or some short ones. What is wrong with one alone gives `Skipped`."""
    try:
        with _ONE_AT_A_TIME:
            works = [_read(entry, search) for entry in entries]
            found = [
                _find_in_each(detector, key, [work.document for work in works], search.top or 0, workers)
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
    (source, _, _, labels), whole, document, facts = work
    anchored, _ = anchor_labels(labels or [], document)
    unread = [Skipped(source, f"{source}: {part}") for part in document.unread]
    all_counted = [
        [hit for hit in hits if hit.score >= one.threshold]
        for one, hits in zip(search.detectors, found, strict=True)
    ]
    counts = (
        tally(document, facts, chain(*all_counted), search.by) if search.by else Tally(Counter(), Counter())
    )
    fields = {*filter(facts.get, facts), *filter(whole.places, PLACES)}
    everywhere = anchored if document is whole else anchor_labels(labels or [], whole)[0]
    searched = Searched(source, [], [], [one.label for one in everywhere], unread, counts, fields)
    for detector, hits, counted in zip(search.detectors, found, all_counted, strict=True):
        name = detector.figure.name
        listed = counted if search.top is None else hits[: search.top]
        by_place = _by_place(
            [one for one in anchored if one.label.figure == name], document, hits, detector.figure
        )
        searched.hits.extend((hit, by_place.get(_place(hit), [])) for hit in listed)
        confirmed = sum(verdicts_of(given) == {"true"} for given in by_place.values())
        spread = np.bincount(list(map(bin_of, counted)), minlength=SPREAD_BINS)
        searched.works.append(
            Work(
                source=source,
                title=document.title,
                figure=name,
                words=document.word_count,
                hits=len(counted),
                confirmed=None if labels is None else confirmed,
                spread=tuple(spread.tolist()),
            )
        )
    if search.full_text:
        words = ((word.start, word.end) for hit, _ in searched.hits for word in hit.words)
        return replace(searched, layout=lay_out(document, words))
    return searched


def _place(hit: Hit) -> frozenset[int]:
    return frozenset(word.start for word in hit.words)


def _by_place(
    anchored: Sequence[Anchored], document: Document, hits: Sequence[Hit], figure: Figure
) -> dict[frozenset[int], list[Label]]:
    """The labels by where their words start, or the words of the hit that they belong to."""
    owners = {word.start: _place(hit) for hit in hits for word in hit.words if word.role == figure.known_by}
    by_place: dict[frozenset[int], list[Label]] = {}
    for found in anchored:
        starts = [document.to_text(*span)[0] for span in found.spans]
        by_place.setdefault(owners.get(starts[0]) or frozenset(starts), []).append(found.label)
    # A reader's labels on a copy in another format only fill the gaps.
    name = plain_name(Path(document.source).name)
    for given in by_place.values():
        own = [one for one in given if plain_name(one.source_path.name) == name]
        given[:] = own + [one for one in given if all(one.reader != other.reader for other in own)]
    return by_place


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
    facts = facts_of(document, entry.facts)
    return _Read(
        entry, document, restrict(document, facts, search.where) if search.where else document, facts
    )


def _find_in_each(
    detector: Detector, key: str, documents: Sequence[Document], top: int, workers: int
) -> list[list[Hit]]:
    """Together, the works get the `top` best hits of them all, which is as many as a ranking can list."""
    if len(documents) > 1 and getattr(detector, "is_local", False):
        return shared_out(_find(detector, key, Document.joined(documents), top, workers), documents)
    return [_find(detector, key, document, top, workers) for document in documents]


def _find(detector: Detector, key: str, document: Document, top: int, workers: int) -> list[Hit]:
    """The detector's hits. The cache keeps the longest list so far, so a stopped run goes on where it was."""
    if not document.word_count:
        return []
    path = entry_path("hits", __name__, digest(key, document.key))
    if (entry := load_entry(path)) and int(entry["top"]) >= top:
        saved = json.loads(entry["json"].tobytes())
        return [Hit.from_json(fields | {"source": document.source}) for fields in saved]
    hits = detector.find(document, top=top, workers=workers)
    text = json.dumps([hit.to_json() for hit in hits])
    save_entry(path, {"top": np.array(top), "json": np.frombuffer(text.encode(), np.uint8)})
    return hits
