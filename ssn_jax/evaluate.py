"""Score a saved pair model or tagger on labelled sets, and list each example with its score."""

import argparse
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from rhetoric.errors import friendly_errors
from ssn_jax.tagger.settings import KINDS


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m ssn_jax.evaluate", description=__doc__)
    add = parser.add_argument
    add(
        "data",
        nargs="+",
        metavar="DATA",
        help="a file of labelled pairs, or a set: tsv, moh, lcc, vua20, ...",
    )
    add("--model", default="pairs", help="'pairs' (the default), 'default' (the tagger), or a run's folder")
    add("--kind", choices=KINDS, type=str.lower, help="for a tagger: what the labels judge (default: all)")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="where the results go (a new folder in outputs/evaluate)",
    )
    args = parser.parse_args(argv)
    with friendly_errors():
        from rhetoric.render.records import format_table, printable
        from rhetoric.runs.results import require_own_folder, write_results, write_tables
        from rhetoric.system.storage import staged_folder
        from ssn_jax.assessment import evaluate

        folder = args.output or Path("outputs", "evaluate", f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}")
        require_own_folder(folder)
        with staged_folder(folder, last="results.json") as staging:
            rows = evaluate(args.model, args.data, args.kind, staging)
            write_tables(staging, {"table": rows})
            write_results(staging, rows)
        print(printable(format_table(rows)))
        print(f"Saved in {folder}", file=sys.stderr)


if __name__ == "__main__":
    main()
