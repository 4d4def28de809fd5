"""Times all six figures of repetition beside `chiasmus find`, as whole commands with empty caches.

Each time is the best of three.

python scripts/bench_repetition.py
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import Timing, best_of_three, timed

from repetition.detector import PATTERNS
from rhetoric.render.records import format_table
from rhetoric.system.downloads import fetch, files_in


def from_empty_cache(*command: object) -> Timing:
    with tempfile.TemporaryDirectory() as cache:
        return timed(sys.executable, "-m", *command, cache=Path(cache))


def main() -> None:
    six, rows = ("rhetoric", "find", "--figures", ",".join(PATTERNS)), []
    with tempfile.TemporaryDirectory() as name:
        folder, holmes = Path(name), fetch(files_in("holmes")[0])
        tasks = {"chiasmus, Holmes": ("chiasmus", "find", holmes), "all six, Holmes": (*six, holmes)}
        for unit, text in (("word", "no, "), ("line", "We ask for bread and salt.\n")):
            for count in (25_000, 100_000):
                (path := folder / f"{unit}{count}.txt").write_text(text * count)
                tasks[f"all six, one {unit} {count:,} times"] = (*six, "--assume-english", path)
        for task, command in tasks.items():
            seconds, megabytes, _ = best_of_three(partial(from_empty_cache, *command))
            rows.append({"task": task, "seconds": seconds, "MB": megabytes})
    print(format_table(rows, digits=2))


if __name__ == "__main__":
    main()
