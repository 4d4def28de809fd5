"""Time `find` on folders of works: memory as the folder grows, one core against all, a repeated run,
and many short texts against one.

The works are days of the European Parliament. Each row but "again" starts with no parses or hits cached.

    python scripts/bench_corpus.py chiasmus --works 24
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import timed

from rhetoric.readers.europarl import sitting_files, sitting_text
from rhetoric.render.records import format_table
from rhetoric.runs.results import Row
from rhetoric.system.accelerator import usable_cores

MODULES = {"chiasmus": "chiasmus", "metaphor": "ssn_jax"}
SHORT_TEXTS = 3000


def run(module: str, works: list[Path], workers: int, cache: Path) -> Row:
    command = [sys.executable, "-m", module, "find", *map(str, works), "--workers", str(workers)]
    seconds, megabytes, output = timed(*command, "--per-work", "--format", "jsonl", cache=cache)
    words = sum(json.loads(line)["words"] for line in output.splitlines())
    return {
        "works": len(output.splitlines()),
        "words": words,
        "workers": workers,
        "seconds": seconds,
        "peak MB": megabytes,
    }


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
        # The same words, as thousands of short texts and as one.
        paragraphs = "\n\n".join(work.read_text("utf-8") for work in works[:12]).split("\n\n")
        paragraphs = [paragraph for paragraph in paragraphs if any(map(str.isalpha, paragraph))]
        (short := Path(folder, "short")).mkdir()
        for at, part in enumerate(np.array_split(np.array(paragraphs, object), SHORT_TEXTS)):
            (short / f"{at}.txt").write_text("\n\n".join(part), "utf-8")
        (whole := Path(folder, "whole.txt")).write_text("\n\n".join(paragraphs), "utf-8")
        for name, path in (("one text", whole), (f"{SHORT_TEXTS:,} short texts", short)):
            for workers in (1, cores):
                shutil.rmtree(cache)
                rows.append({"run": name, **run(module, [path], workers, cache)})
    print(format_table(rows))


if __name__ == "__main__":
    main()
