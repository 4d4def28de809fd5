"""Search files and folders with detectors: one ranking for each figure, and a count for each work."""

import heapq
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, starmap
from pathlib import Path
from typing import Any

from rhetoric.bundles import in_bundles
from rhetoric.errors import UserError
from rhetoric.figures import Detector, load_detectors, topics_of
from rhetoric.findings import Findings, Skipped
from rhetoric.groups import OF_HITS, PLACES, WITHIN, Condition, fields_of
from rhetoric.hits import Hit
from rhetoric.readers import document_from_text, read_work
from rhetoric.readers.sources import Sources, list_sources
from rhetoric.review.anchoring import names_work
from rhetoric.review.labels import Label
from rhetoric.search import Entry, LabelledHit, Search, Searched, search_works
from rhetoric.system.accelerator import usable_cores
from rhetoric.system.decoding import check_encoding
from rhetoric.system.workers import Job, run_locally, run_on_dask
from rhetoric.text.layout import Layout

DEFAULT_TOP = 20
# Starting a process and its models takes as long as searching this much text.
_WORKER_START_BYTES = 300_000

Paths = str | Path | Iterable[str | Path]


def find(
    paths: Paths, *, figures: str | Iterable[str] | None = None, top: int | None = DEFAULT_TOP, **options: Any
) -> list[Hit]:
    """The best hits of every figure, or of those named, in files and folders, as `rhetoric find` lists them.

    `top` is for each figure; None gives all that reach the threshold. `model` and `threshold` need a single
    figure. The other `options` are those of `find_in_files`; call that for the table of works, or to go on
    past a file that cannot be read.
    """
    own = {name: options.pop(name, None) for name in ("model", "threshold")}
    return hits_in_files(paths, load_detectors(figures, **own), top=top, **options)


def find_in_text(
    text: str, *, figures: str | Iterable[str] | None = None, top: int | None = DEFAULT_TOP, **options: Any
) -> list[Hit]:
    """The same for a string. Offsets point into it."""
    return hits_in_text(text, load_detectors(figures, **options), top=top)


def hits_in_files(paths: Paths, detectors: Sequence[Detector], **options: Any) -> list[Hit]:
    """The hits of `find_in_files`. A file that cannot be read is an error, and a part of one a warning."""
    findings = find_in_files(paths, detectors, **options)
    if findings.skipped:
        raise UserError(findings.skipped[0].reason)
    for part in findings.unread:
        warnings.warn(part.reason, stacklevel=3)
    return findings.hits


def hits_in_text(text: str, detectors: Sequence[Detector], *, top: int | None) -> list[Hit]:
    check_counts(top=top)
    document, workers = document_from_text(text), usable_cores() if len(text) > _WORKER_START_BYTES else 1
    return [
        replace(hit, rank=rank)
        for detector in detectors
        for rank, hit in enumerate(detector.find(document, top=top or 0, workers=workers)[:top], 1)
    ]


def check_counts(**counts: int | None) -> None:
    for name, value in counts.items():
        if value is not None and value < 1:
            raise UserError(f"{name} must be at least 1, not {value}")


def find_in_files(
    paths: Paths | Sources,
    detector: Detector | Sequence[Detector],
    *,
    top: int | None = DEFAULT_TOP,
    workers: int | None = None,
    encoding: str | None = None,
    labels: Sequence[Label] | None = None,
    assume_english: bool = False,
    by: str | Iterable[str] = (),
    where: str | Iterable[str] = (),
    metadata: str | Path | None = None,
    text_column: str | None = None,
    full_text: bool = False,
    dask: Any = None,
    progress: Callable[[Searched | Skipped], object] = lambda finished: None,
) -> Findings:
    """Rank the figures in files and folders. A file that cannot be read is reported, and the rest go on.

    Args:
        detector: One, or one for each figure.
        top: How many hits of each to list, whatever their scores; None for all that reach the threshold.
        workers: How many processes to use; by default, one for each core.
        by, where, metadata, text_column: As for the command. `rhetoric.rates.group_records` gives the table.
        full_text: Keep each work's text too, for the page's reading view.
        dask: A `distributed.Client`, a scheduler's address, or "local".
        progress: Called as each work is finished or skipped.
    """
    check_counts(top=top, workers=workers)
    detectors = detector if isinstance(detector, Sequence) else [detector]
    encoding = encoding and check_encoding(encoding)
    sources = (
        paths
        if isinstance(paths, Sources)
        else list_sources(paths, text_column=text_column, metadata=metadata, encoding=encoding)
    )
    conditions = list(map(Condition.of, [where] if isinstance(where, str) else where))
    search = Search(detectors, top, encoding, assume_english, fields_of(by), conditions, full_text)
    tallies, facts, layouts, fields = {}, {}, dict[str, Layout](), set[str]()
    rankings: dict[str, list[LabelledHit]] = {one.figure.name: [] for one in detectors}
    works, skipped, unread, anchored = [], [], [], set()
    for result in _search_all(search, sources, labels, workers or usable_cores(), dask):
        if isinstance(result, Skipped):
            skipped.append(result)
        else:
            works += result.works
            unread += result.unread
            tallies[result.source], facts[result.source] = result.tally, result.facts
            layouts |= {result.source: result.layout} if result.layout else {}
            fields |= result.fields
            anchored.update(result.anchored)
            for hit, given in result.hits:
                rankings[hit.figure].append((hit, given))
            if top is not None:
                rankings = {
                    name: heapq.nsmallest(top, own, key=_best_first) for name, own in rankings.items()
                }
        progress(result)
    for name in (*search.by, *(one.field for one in conditions if not (one.negated and one.field in PLACES))):
        known = fields.union(OF_HITS if name in search.by else ())
        if tallies and name not in known and name != WITHIN:
            raise UserError(
                f"no work has a {name!r}; choose from {', '.join(sorted(known))}, or add it in --metadata"
            )
    if conditions and tallies and not works:
        raise UserError(
            "no part of any work fits --where; --by FIELD lists a field's values, and * matches anything"
        )
    ranked = [
        (replace(hit, rank=rank), given)
        for ranking in rankings.values()
        for rank, (hit, given) in enumerate(sorted(ranking, key=_best_first), 1)
    ]
    listed = {label for _, given in ranked for label in given}
    order = {source: index for index, source in enumerate(sources.files)}
    return Findings(
        figures={one.figure.name: one.figure for one in detectors},
        thresholds={one.figure.name: one.threshold for one in detectors},
        hits=[hit for hit, _ in ranked],
        works=sorted(works, key=lambda work: order[work.source]),
        skipped=sorted(skipped, key=lambda file: order.get(file.source, -1)),
        limits=[
            *(one.text for one in conditions),
            *(f"about {', '.join(words)}" for one in detectors if (words := topics_of(one).words)),
        ],
        facts=facts,
        by=search.by,
        fields_of_hits=set(OF_HITS) - fields,
        tallies=[tallies[source] for source in sources.files if source in tallies],
        unread=sorted(unread, key=lambda part: order[part.source]),
        layouts=layouts,
        labels={(hit.figure, hit.rank): given for hit, given in ranked if given},
        unlisted_labels=[label for label in labels or () if label not in listed],
        lost_labels=[label for label in labels or () if label.figure in rankings and label not in anchored],
    )


def _best_first(entry: LabelledHit) -> tuple[float, str]:
    # Sorting is stable, so ties within a work keep the detector's order.
    return -entry[0].score, entry[0].source


def _search_all(
    search: Search, sources: Sources, labels: Sequence[Label] | None, workers: int, dask: Any
) -> Iterator[Searched | Skipped]:
    yield from (Skipped(source, reason) for source, reason in sources.refused.items())
    unread: list[Skipped] = []
    by_source = {(label.source, label.file): label for label in labels or ()}

    _check_unambiguous(by_source.values(), sources.files)

    def entries(bundle: Iterable[str]) -> Iterator[Entry]:
        for source in bundle:
            names = {name for name, label in by_source.items() if names_work(label, source)}
            own = None if labels is None else [one for one in labels if (one.source, one.file) in names]
            try:
                data = sources.texts[source] if source in sources.texts else read_work(source)
                yield Entry(source, data, sources.facts.get(source, {}), own)
            except UserError as error:
                unread.append(Skipped(source, str(error)))
            except OSError as error:
                unread.append(Skipped(source, f"{source}: {error.strerror}"))

    def jobs(bundles: Iterable[list[str]]) -> Iterator[Job]:
        return ((search, list(entries(bundle))) for bundle in bundles)

    sizes = {source: len(sources.texts.get(source, "")) or _size(source) for source in sources.files}
    bundles = in_bundles(sizes)
    if dask is not None:
        results = run_on_dask(search_works, jobs(bundles), dask, min(workers, len(bundles) or 1), _crashed)
    else:
        first, processes = _share_out([sum(map(sizes.__getitem__, bundle)) for bundle in bundles], workers)
        results = chain(
            starmap(partial(search_works, workers=workers), jobs(bundles[:first])),
            run_locally(search_works, jobs(bundles[first:]), processes, _crashed) if bundles[first:] else (),
        )
    yield from chain.from_iterable(results)
    yield from unread


def _share_out(sizes: Sequence[int], workers: int) -> tuple[int, int]:
    """How many of the jobs, largest first, this process runs, and how many processes take the rest.

    A work that would keep one core busy long after the others shares out its own passages instead.
    """
    total, first = sum(sizes), 0
    while first < len(sizes) and sizes[first] * workers > 1.4 * total:
        total -= sizes[first]
        first += 1
    processes = min(workers, len(sizes) - first, total // _WORKER_START_BYTES)
    return first if processes > 1 else len(sizes), processes


def _check_unambiguous(labels: Iterable[Label], files: Sequence[str]) -> None:
    """Copies in one folder may share labels. Works in two folders may not."""
    for label in labels:
        folders = {Path(file).resolve().parent: file for file in files if names_work(label, file)}
        if len(folders) > 1:
            first, second, *_ = folders.values()
            raise UserError(
                f"{label.place}: {label.source} could be {first} or {second}; "
                "put its folder in the source column"
            )


def _crashed(search: Search, entries: Sequence[Entry]) -> list[Searched | Skipped]:
    if len(entries) > 1:
        alone = run_locally(search_works, [(search, [entry]) for entry in entries], 1, _crashed)
        return list(chain.from_iterable(alone))
    reason = "the process that read it died; it may be damaged, or too large for memory"
    return [Skipped(entry.source, f"{entry.source}: {reason}") for entry in entries]


def _size(source: str) -> int:
    try:
        return Path(source).stat().st_size
    except OSError:
        return 0
