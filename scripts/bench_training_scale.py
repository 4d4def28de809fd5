"""Time the training command on small inputs and at ten times the usual size, from an empty cache.

    python scripts/bench_training_scale.py

The inputs are generated: 100,000 labelled pairs, and a text file of a million 300-dimensional vectors
(2.2 GB, in the temporary folder). Epochs are capped, since made-up labels say nothing of real stopping.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import timed

from rhetoric.render.records import format_table
from ssn_jax.data.datasets import RESOURCES
from ssn_jax.data.pair_files import read_labelled_pairs


def write_inputs(folder: Path) -> None:
    random = np.random.default_rng(0)
    pairs = read_labelled_pairs(RESOURCES / "starter.csv")
    words, nouns = sorted({pair.word for pair in pairs}), sorted({pair.noun for pair in pairs})
    label_of = {pair.noun: pair.label for pair in pairs}
    for count in (10_000, 100_000):
        chosen = zip(random.choice(words, count), random.choice(nouns, count), strict=True)
        lines = (f"{label_of[noun]} {word} {noun}\n" for word, noun in chosen)
        (folder / f"{count}.txt").write_text("".join(lines), encoding="utf-8")
    rows = [" ".join(f"{value:.4f}" for value in row) for row in random.normal(0, 0.4, (5000, 300))]
    vocabulary = [*words, *nouns, *(f"w{place}" for place in range(10**6))][: 10**6]
    with (folder / "million.vec").open("w", encoding="utf-8") as file:
        file.writelines(f"{word} {rows[place % len(rows)]}\n" for place, word in enumerate(vocabulary))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(Path(scratch))
        os.environ["RHETORIC_CACHE"] = f"{scratch}/cache"
        train = [sys.executable, "-m", "ssn_jax.train", "reuse=false", f"hydra.run.dir={scratch}/run"]
        short = [*train, "seeds=2", "training.max_epochs=5"]
        commands = {
            "starter pairs, 25 seeds, empty cache": train,
            "starter pairs, 25 seeds, again": train,
            "report on that run": [sys.executable, "-m", "ssn_jax.report", f"{scratch}/run", "-o", scratch],
            "10,000 pairs, 2 seeds, 5 epochs": [*short, f"data.file={scratch}/10000.txt"],
            "100,000 pairs, 2 seeds, 5 epochs": [*short, f"data.file={scratch}/100000.txt"],
            "a million vectors, first use": [*short, f"vectors.file={scratch}/million.vec"],
            "a million vectors, again": [*short, f"vectors.file={scratch}/million.vec"],
        }
        rows = []
        for name, command in commands.items():
            seconds, memory, _ = timed(*command)
            rows.append({"job": name, "seconds": seconds, "MB": memory})
    print(format_table(rows))


if __name__ == "__main__":
    main()
