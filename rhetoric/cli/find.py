"""What every `find` command does, once it has its detectors: search, write the results, and sum them up."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from pathlib import Path

from tqdm import tqdm

from rhetoric.corpus import DEFAULT_TOP, find_in_files
from rhetoric.errors import UserError
from rhetoric.figures import Detector
from rhetoric.findings import Findings, Skipped
from rhetoric.groups import fields_of
from rhetoric.rates import group_records
from rhetoric.readers.sources import Sources, list_sources
from rhetoric.render import listing
from rhetoric.render.output import PLOT_FORMATS, Output
from rhetoric.render.page import review_page
from rhetoric.render.records import printable
from rhetoric.review.agreement import agreement
from rhetoric.review.labels import Label, read_label_files
from rhetoric.search import Searched


def run_find(args: argparse.Namespace, detectors: Sequence[Detector]) -> int:
    """Search and report. The exit status is 1 if a file, or a part of one, was not read."""
    sources = list_sources(
        args.paths, text_column=args.text_column, metadata=args.metadata, encoding=args.encoding
    )
    args.by = fields_of([*["work"] * args.per_work, *args.by])
    output = Output.from_arguments(
        args, [*sources.named, args.metadata, *(args.labels or ())], may_plot=bool(args.by)
    )
    args.is_page = output.format == "html" and args.by != ("work",)
    if args.full_text and not args.is_page:
        raise UserError("--full-text is for the page of hits; add -o page.html, and leave out any --per-work")
    args.top = getattr(args, "top", None if args.full_text or (args.is_page and args.by) else DEFAULT_TOP)
    labels = read_label_files(args.labels, [one.figure for one in detectors]) if args.labels else None
    findings = _search(args, detectors, sources, labels)
    if findings.works:  # An earlier output is worth more than an empty one.
        _write(findings, output, args)
        _summarise(findings, sources, output, args)
        _compare(labels or ())
    return 1 if findings.skipped or findings.unread else 0


def _search(
    args: argparse.Namespace, detectors: Sequence[Detector], sources: Sources, labels: list[Label] | None
) -> Findings:
    total = len(sources.files) + len(sources.refused)
    with tqdm(total=total, unit="work", delay=1, leave=False, disable=True if total == 1 else None) as bar:

        def progress(finished: Searched | Skipped) -> None:
            if isinstance(finished, Skipped):
                bar.write(printable(f"{'error' if total == 1 else 'skipped'}: {finished.reason}"), sys.stderr)
            else:
                for part in finished.unread:
                    bar.write(printable(f"not all read: {part.reason}"), sys.stderr)
            bar.update()

        return find_in_files(
            sources,
            detectors,
            top=args.top,
            workers=args.workers,
            encoding=args.encoding,
            labels=labels,
            assume_english=args.assume_english,
            by=args.by,
            where=args.where,
            full_text=args.full_text,
            dask=args.dask,
            progress=progress,
        )


def _write(findings: Findings, output: Output, args: argparse.Namespace) -> None:
    title = f"Rates of {', '.join(findings.figures)}{findings.scope}"
    if args.is_page:
        output.write(review_page(findings))
    elif output.format in PLOT_FORMATS:
        from rhetoric.render.rate_plot import rate_plot

        output.write_bytes(rate_plot(group_records(findings), findings.by, output.format, findings.scope))
    elif findings.by and findings.by != ("work",):
        output.write_records(
            group_records(findings), as_text=partial(listing.groups_as_text, findings), title=title
        )
    elif findings.by:
        records = [
            work.to_record() | {"threshold": findings.thresholds[work.figure], "work": work.source}
            for work in findings.works
        ]
        output.write_records(records, as_text=lambda _: listing.works_as_text(findings), title=title)
    elif output.format == "csv":
        output.write(listing.hits_as_csv(findings, explain=args.explain))
    elif output.format == "jsonl":
        output.write(listing.hits_as_jsonl(findings, explain=args.explain))
    else:
        colour = output.is_terminal and not os.environ.get("NO_COLOR")
        parts = [listing.hits_as_text(findings, explain=args.explain, colour=colour)]
        if len(findings.works) > len(findings.figures) or args.labels:
            parts.append(listing.works_as_text(findings))
        output.write("\n".join(filter(None, parts)))


def _summarise(findings: Findings, sources: Sources, output: Output, args: argparse.Namespace) -> None:
    if sources.passed_over:
        kinds = Counter(Path(name).suffix.lower() for name in sources.passed_over)
        listed = ", ".join(f"{count} {suffix}" for suffix, count in kinds.most_common(5))
        _say(f"not read, as they are not documents: {listed} (name a file to have it read as text)")
    if lost := findings.lost_labels:
        _say(f"{_some(len(lost), 'label')} matched no passage in these works; the first is {lost[0].place}")
    counts = {
        name: sum(work.hits for work in findings.works if work.figure == name) for name in findings.figures
    }
    counted, words = sum(counts.values()), sum({work.source: work.words for work in findings.works}.values())
    summary = f"{_some(words, 'word')}; {_some(counted, 'hit')} at or above the threshold"
    if len(counts) == 1:
        summary += f" of {listing.describe_thresholds(findings)}"
    else:
        summary += ": " + ", ".join(f"{count:,} {name}" for name, count in counts.items())
    if counted > sum(map(findings.is_counted, findings.hits)) and not findings.by:
        summary += " (--top all lists them)"
    if findings.skipped:
        summary += f"; {_some(len(findings.skipped), 'file')} skipped"
    _say(summary + (f"; wrote {output.path}" if output.path else ""))


def _compare(labels: Sequence[Label]) -> None:
    readers: dict[str, list[Label]] = {}
    for label in labels:
        if label.label:
            readers.setdefault(label.reader, []).append(label)
    for first, second in combinations(readers.values(), 2):
        with suppress(UserError):  # Files about different works have nothing to agree on.
            _say(f"{first[0].reader} and {second[0].reader}: {agreement(first, second)}")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
