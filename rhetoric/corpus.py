"""Search files and folders with a detector: one ranking, and a count for each work."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

from rhetoric.accelerator import usable_cores
from rhetoric.anchoring import names_work
from rhetoric.decoding import check_encoding
from rhetoric.errors import UserError
from rhetoric.hits import Detector, Hit
from rhetoric.labels import Label
from rhetoric.readers import read_work
from rhetoric.sources import Sources, list_sources
from rhetoric.workers import Job, run_locally, run_on_dask
from rhetoric.works import Search, Searched, Skipped, Work, search_work

# Starting a process and its models takes as long as searching this much text.
_WORKER_START_BYTES = 300_000


@dataclass(frozen=True)
class Findings:
    """The result of a search.

    Attributes:
        hits: The combined ranking, best first.
        works: One row for each work, in the order given.
        skipped: The files that could not be searched.
        labels: The readers' label for each rank that has an undisputed one.
        unlisted_labels: All the other labels that were given.
        lost_labels: Those of them whose passage is in none of the works.
    """

    figure: str
    threshold: float
    hits: list[Hit]
    works: list[Work]
    skipped: list[Skipped]
    labels: dict[int, Label]
    unlisted_labels: list[Label]
    lost_labels: list[Label]


def find_in_files(
    paths: str | Path | Iterable[str | Path] | Sources,
    detector: Detector,
    *,
    top: int | None = 20,
    workers: int | None = None,
    encoding: str | None = None,
    labels: Sequence[Label] | None = None,
    assume_english: bool = False,
    dask: Any = None,
    progress: Callable[[Work | Skipped], object] = lambda finished: None,
) -> Findings:
    """Rank the figures in files and folders. A file that cannot be read is reported, and the rest go on.

    Args:
        top: How many hits to list, whatever their scores; None for all that reach the threshold.
        workers: How many processes to use; by default, one for each core.
        dask: A `distributed.Client`, a scheduler's address, or "local".
        progress: Called as each work is finished or skipped.
    """
    for name, value in (("top", top), ("workers", workers)):
        if value is not None and value < 1:
            raise UserError(f"{name} must be at least 1, not {value}")
    sources = paths if isinstance(paths, Sources) else list_sources(paths)
    search = Search(detector, top, encoding and check_encoding(encoding), assume_english)
    ranking: list[tuple[Hit, Label | None]] = []
    works, skipped, anchored = [], [], set()
    for result in _search_all(search, sources, labels, workers or usable_cores(), dask):
        if isinstance(result, Skipped):
            skipped.append(result)
            progress(result)
            continue
        works.append(result.work)
        anchored.update(result.anchored)
        ranking += [(hit, result.hit_labels.get(index)) for index, hit in enumerate(result.hits)]
        if top is not None:
            ranking = heapq.nsmallest(top, ranking, key=_best_first)
        progress(result.work)
    ranking.sort(key=_best_first)
    listed = {label for _, label in ranking}
    order = {source: index for index, source in enumerate(sources.files)}
    return Findings(
        figure=detector.name,
        threshold=detector.threshold,
        hits=[replace(hit, rank=rank) for rank, (hit, _) in enumerate(ranking, 1)],
        works=sorted(works, key=lambda work: order[work.source]),
        skipped=sorted(skipped, key=lambda file: order.get(file.source, -1)),
        labels={rank: label for rank, (_, label) in enumerate(ranking, 1) if label},
        unlisted_labels=[label for label in labels or () if label not in listed],
        lost_labels=[label for label in labels or () if label not in anchored],
    )


def _best_first(entry: tuple[Hit, Label | None]) -> tuple[float, str]:
    # Sorting is stable, so ties within a work keep the detector's order.
    return -entry[0].score, entry[0].source


def _search_all(
    search: Search, sources: Sources, labels: Sequence[Label] | None, workers: int, dask: Any
) -> Iterator[Searched | Skipped]:
    yield from (Skipped(source, reason) for source, reason in sources.refused.items())
    unread: list[Skipped] = []
    by_source = {label.source: label for label in labels or ()}

    def jobs(files: Iterable[str]) -> Iterator[Job]:
        for source in files:
            names = {name for name, label in by_source.items() if names_work(label, source)}
            own = None if labels is None else [label for label in labels if label.source in names]
            try:
                yield search, source, read_work(source), own
            except UserError as error:
                unread.append(Skipped(source, str(error)))
            except OSError as error:
                unread.append(Skipped(source, f"{source}: {error.strerror}"))

    sizes = {source: _size(source) for source in sources.files}
    files = sorted(
        sizes, key=sizes.__getitem__, reverse=True
    )  # So that no core is left with a long one last.
    if dask is not None:
        yield from run_on_dask(search_work, jobs(files), dask, min(workers, len(files) or 1), _crashed)
    else:
        # A work that would keep one core busy long after the others shares out its own passages instead.
        total, first = sum(sizes.values()), 0
        while first < len(files) and sizes[files[first]] * workers > 1.4 * total:
            total -= sizes[files[first]]
            first += 1
        processes = min(workers, len(files) - first, total // _WORKER_START_BYTES)
        if processes < 2:
            first = len(files)
        yield from starmap(partial(search_work, workers=workers), jobs(files[:first]))
        if files[first:]:
            yield from run_locally(search_work, jobs(files[first:]), processes, _crashed)
    yield from unread


def _crashed(search: Search, source: str, *_: object) -> Searched | Skipped:
    return Skipped(
        source, f"{source}: the process that read it died; it may be damaged, or too large for memory"
    )


def _size(source: str) -> int:
    try:
        return Path(source).stat().st_size
    except OSError:
        return 0
