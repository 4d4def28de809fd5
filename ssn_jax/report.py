"""Compare finished runs or sweeps over their seeds, and say which differences the test set supports."""

import argparse
import sys
from datetime import datetime
from pathlib import Path

from rhetoric.errors import friendly_errors


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ssn_jax.report", description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN_DIR", help="a run, or a folder of runs")
    parser.add_argument(
        "--baseline", metavar="NAME", help="the system to test the others against (the first)"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="where tables and plots go (a new folder in outputs/report)",
    )
    args = parser.parse_args()
    with friendly_errors():
        from rhetoric.render.records import format_table
        from rhetoric.runs.results import require_own_folder, write_tables
        from rhetoric.system.storage import staged_folder
        from ssn_jax.analysis.comparison import compare
        from ssn_jax.analysis.runs import find_entries

        entries, unfinished = find_entries(args.runs)
        for run_dir in unfinished:
            print(f"{run_dir}: left out, as it did not finish", file=sys.stderr)
        folder = args.output or Path("outputs", "report", f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}")
        require_own_folder(folder)
        if len({entry.test_set for entry in entries}) > 1:
            print("Only systems with the same test pairs are tested against each other.", file=sys.stderr)
        with staged_folder(folder) as staging:
            tables = compare(entries, args.baseline, staging)
            write_tables(staging, tables)
        print("\n\n".join(map(format_table, tables.values())))
        print(f"Saved in {folder}", file=sys.stderr)


if __name__ == "__main__":
    main()
