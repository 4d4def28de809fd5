"""Time `find` on folders of works: memory as the folder grows, one core against all, and a repeated run.

The works are days of the European Parliament. Each row but the last starts with no parses or hits cached.

    python scripts/bench_corpus.py chiasmus --works 24
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from timing import timed

from rhetoric.readers.europarl import sitting_files, sitting_text
from rhetoric.render.records import format_table
from rhetoric.runs.results import Row
from rhetoric.system.accelerator import usable_cores

MODULES = {"chiasmus": "chiasmus", "metaphor": "ssn_jax"}


def run(module: str, works: list[Path], workers: int, cache: Path) -> Row:
    command = [sys.executable, "-m", module, "find", *map(str, works), "--workers", str(workers)]
    seconds, megabytes, output = timed(*command, "--per-work", "--format", "jsonl", cache=cache)
    words = sum(json.loads(line)["words"] for line in output.splitlines())
    return {"works": len(works), "words": words, "workers": workers, "seconds": seconds, "peak MB": megabytes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=MODULES)
    parser.add_argument("--works", type=int, default=24)
    args = parser.parse_args()
    module, cores, rows, works = MODULES[args.figure], usable_cores(), [], []
    with tempfile.TemporaryDirectory() as folder:
        for sitting in sitting_files(training=True)[: args.works]:
            works.append(Path(folder, f"{sitting.stem}.txt"))
            works[-1].write_text(sitting_text(sitting), "utf-8")
        cache = Path(folder, "cache")
        run(module, works[-1:], 1, cache)  # Compiles, and fills the caches that do not depend on the text.
        for count, workers in ((len(works) // 8, 1), (len(works), 1), (len(works), cores)):
            for kind in ("parses", "hits"):
                shutil.rmtree(cache / kind, ignore_errors=True)
            rows.append({"run": "first", **run(module, works[:count], workers, cache)})
        rows.append({"run": "again", **run(module, works, cores, cache)})
    print(format_table(rows))


if __name__ == "__main__":
    main()
