"""The command line that `chiasmus find` and `metaphor find` share."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from rhetoric.decoding import check_encoding
from rhetoric.errors import UserError
from rhetoric.output import Output, add_output_arguments, as_csv, as_jsonl, printable

if TYPE_CHECKING:
    from rhetoric.corpus import Findings
    from rhetoric.hits import Detector
    from rhetoric.labels import Label
    from rhetoric.sources import Sources


def add_find_arguments(parser: argparse.ArgumentParser) -> None:
    """All options but `--model` and the detector's own."""
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file (text, Markdown, HTML, EPUB, TEI, DOCX, PDF), a folder, or - for standard input",
    )
    add(
        "--top",
        type=_top,
        default=20,
        metavar="N",
        help="list the N best hits whatever their scores (default: 20), or 'all' that reach the threshold",
    )
    add_output_arguments(parser)
    add("--explain", action="store_true", help="show what made each score")
    add(
        "--per-work",
        action="store_true",
        help="give the table of works (counts and rates) in place of the hits",
    )
    add(
        "--labels",
        action="append",
        type=Path,
        metavar="FILE",
        help="labels saved from the review page, to show and count; give it twice to compare two readers",
    )
    add(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="for text that is not UTF-8, UTF-16 or Windows-1252",
    )
    add("--assume-english", action="store_true", help="search a text even if it does not look like English")
    add("--workers", type=_count, metavar="N", help="processes to use (default: one for each core)")
    add("--dask", metavar="ADDRESS", help="run on the Dask cluster with this scheduler, or on a 'local' one")


def run_find(args: argparse.Namespace, detector: Detector) -> int:
    """Search and report. The exit status is 1 if a file was skipped."""
    from rhetoric.labels import read_labels
    from rhetoric.sources import list_sources

    sources = list_sources(args.paths)
    output = Output.from_arguments(args, [*sources.files, *(args.labels or ())])
    readers = [read_labels(path, figure=detector.name) for path in args.labels or ()]
    findings = _search(
        args, detector, sources, [label for reader in readers for label in reader] if readers else None
    )
    if findings.works:  # An earlier output is worth more than an empty one.
        _write(findings, output, args)
        _summarise(findings, sources, output, args)
        _compare(readers)
    return 1 if findings.skipped else 0


def _search(
    args: argparse.Namespace, detector: Detector, sources: Sources, labels: list[Label] | None
) -> Findings:
    from tqdm import tqdm

    from rhetoric.corpus import find_in_files
    from rhetoric.works import Skipped, Work

    total = len(sources.files) + len(sources.refused)
    with tqdm(total=total, unit="work", delay=1, leave=False, disable=True if total == 1 else None) as bar:

        def progress(finished: Work | Skipped) -> None:
            if isinstance(finished, Skipped):
                bar.write(printable(f"{'error' if total == 1 else 'skipped'}: {finished.reason}"), sys.stderr)
            bar.update()

        return find_in_files(
            sources,
            detector,
            top=args.top,
            workers=args.workers,
            encoding=args.encoding,
            labels=labels,
            assume_english=args.assume_english,
            dask=args.dask,
            progress=progress,
        )


def _write(findings: Findings, output: Output, args: argparse.Namespace) -> None:
    from rhetoric import listing

    def works_as_text() -> str:
        return listing.works_as_text([work.to_record() for work in findings.works], findings.threshold)

    if args.per_work:
        records = [work.to_record() | {"threshold": findings.threshold} for work in findings.works]
        output.write_records(records, as_text=lambda _: works_as_text(), title=f"Rates of {findings.figure}")
    elif output.format == "html":
        from rhetoric.page import review_page

        output.write(review_page(findings))
    elif output.format == "csv":
        output.write(as_csv(listing.hit_rows(findings, explain=args.explain), listing.hit_columns(findings)))
    elif output.format == "jsonl":
        output.write(
            as_jsonl(
                hit.to_record(explain=args.explain)
                | ({"label": findings.labels[hit.rank].label} if hit.rank in findings.labels else {})
                for hit in findings.hits
            )
        )
    else:
        colour = output.is_terminal and not os.environ.get("NO_COLOR")
        parts = [listing.hits_as_text(findings, explain=args.explain, colour=colour)]
        if len(findings.works) > 1 or args.labels:
            parts.append(works_as_text())
        output.write("\n".join(filter(None, parts)))


def _summarise(findings: Findings, sources: Sources, output: Output, args: argparse.Namespace) -> None:
    if sources.passed_over:
        kinds = Counter(Path(name).suffix.lower() for name in sources.passed_over)
        listed = ", ".join(f"{count} {suffix}" for suffix, count in kinds.most_common(5))
        _say(f"not read, as they are not documents: {listed} (name a file to have it read as text)")
    if lost := findings.lost_labels:
        _say(f"{_some(len(lost), 'label')} matched no passage in these works; the first is {lost[0].place}")
    counted, words = sum(work.hits for work in findings.works), sum(work.words for work in findings.works)
    summary = f"{_some(words, 'word')}; {_some(counted, 'hit')} "
    summary += f"at or above the threshold of {findings.threshold:.3g}"
    if counted > len(findings.hits) and not args.per_work:
        summary += " (--top all lists them)"
    if findings.skipped:
        summary += f"; {_some(len(findings.skipped), 'file')} skipped"
    _say(summary + (f"; wrote {output.path}" if output.path else ""))


def _compare(readers: Sequence[Sequence[Label]]) -> None:
    from rhetoric.labels import agreement

    for first, second in combinations(filter(None, readers), 2):
        with suppress(UserError):  # Files about different works have nothing to agree on.
            _say(f"{first[0].file} and {second[0].file}: {agreement(first, second)}")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _count(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"needs a whole number from 1 up, not {value!r}")
    return int(value)


def _top(value: str) -> int | None:
    return None if value.lower() == "all" else _count(value)


def _encoding(value: str) -> str:
    try:
        return check_encoding(value)
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
