"""The options that every `find` command shares. This imports little, so that `--help` answers at once."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from rhetoric.errors import UserError, friendly_errors
from rhetoric.system.decoding import check_encoding
from rhetoric.system.garbage import collect_less_often

FORMATS = ("text", "jsonl", "csv", "html")


def run_command(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> None:
    """Call the `run` of the chosen subcommand, and exit with the status that it returns."""
    args = parser.parse_args(argv)
    collect_less_often()
    with friendly_errors():
        sys.exit(args.run(args))


def add_find_arguments(parser: argparse.ArgumentParser) -> None:
    """All options but `--model` and the detector's own."""
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file (text, Markdown, HTML, EPUB, TEI, DOCX, PDF, subtitles, a table of works), "
        "a folder, or - for standard input",
    )
    add(
        "--top",
        type=_top,
        default=argparse.SUPPRESS,
        metavar="N",
        help="list a figure's N best hits whatever their scores (default: 20), or 'all' that are counted",
    )
    add(
        "--threshold",
        type=float,
        metavar="SCORE",
        help="count hits from this score (default: the model's own)",
    )
    add_output_arguments(parser)
    add(
        "--full-text",
        action="store_true",
        help="add each whole work to the page (-o page.html), with all its hits marked in place",
    )
    add("--explain", action="store_true", help="show what made each score")
    add(
        "--per-work",
        action="store_true",
        help="give the table of works (counts and rates) in place of the hits",
    )
    add(
        "--by",
        action="append",
        default=[],
        metavar="FIELD,...",
        help="give counts and rates for each speaker, chapter, act, word, topic or column of --metadata",
    )
    add(
        "--where",
        action="append",
        default=[],
        metavar="FIELD=PATTERN",
        help="search only these parts, as in 'speaker=ANNA|BORIS' or 'chapter!=*preface*'",
    )
    add(
        "--metadata",
        type=Path,
        metavar="TABLE",
        help="facts about each work, whose file a column 'file' names",
    )
    add(
        "--text-column",
        metavar="NAME",
        help="in a CSV or JSONL corpus with a work in each row (default: text)",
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


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=FORMATS,
        type=str.lower,
        help="default: what the name after -o suggests, or else text",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write to FILE, not to standard output"
    )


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
