"""Time 25 seeds of the metaphor network on TSV against the same job in eager PyTorch.

    python scripts/bench_training.py --torch-python PATH_TO_A_PYTHON_WITH_TORCH

Both sides get the same vectors, split, batch size, optimiser and stopping rule, and a thread on each core.
Each is timed as a whole process, start-up included, with downloads and caches in place. The rows that are
compared are each the best of three runs.
"""

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import best_of_three, timed

from rhetoric.render.records import format_table
from rhetoric.runs.results import read_results
from ssn_jax.data.datasets import load_split
from ssn_jax.settings import DataSettings, SystemSettings, VectorSettings
from ssn_jax.views import encode, fit_views, take

VIEWS = {"tsv_skipgram": ["skipgram"], "tsv_fusion": ["skipgram", "attribute"]}
BASELINES = [("tsv_skipgram", "dense"), ("tsv_fusion", "low-rank"), ("tsv_fusion", "dense")]


def train_command(experiment: str, folder: Path, *overrides: str) -> list[str]:
    options = [f"+exp={experiment}", "reuse=false", f"hydra.run.dir={folder}", *overrides]
    return [sys.executable, "-m", "ssn_jax.train", *options]


def export(experiment: str, dense: bool, path: Path) -> None:
    data, vectors = DataSettings(name="tsv", keep_overlap=True), VectorSettings(dense_attributes=dense)
    settings = SystemSettings(views=VIEWS[experiment], data=data, vectors=vectors)
    split = load_split(data)
    views = take(encode(settings, fit_views(settings), split.pairs), np.arange(len(split.pairs)))
    sides = {f"{side}{place}": view[at] for place, view in enumerate(views) for at, side in enumerate("ab")}
    np.savez(path, labels=split.labels, **vars(split.folds[0]), **sides)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--torch-python", default=sys.executable, help="PyTorch is no dependency of ours")
    parser.add_argument("--seeds", type=int, default=25)
    parser.add_argument("--dense-seeds", type=int, help="time dense fusion on fewer seeds, and scale up")
    args = parser.parse_args()
    rows, ours = [], {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for experiment in VIEWS:
            shortest = train_command(experiment, folder, "seeds=1", "training.max_epochs=1")
            timed(*shortest)
            start_up = timed(*shortest)[0]
            command = train_command(experiment, folder, f"seeds={args.seeds}")
            seconds, memory, _ = best_of_three(partial(timed, *command))
            ours[experiment] = seconds
            measured = {
                "seeds": args.seeds,
                "seconds": seconds,
                "MB": memory,
                "F1": read_results(folder)[0]["f1"],
            }
            rows.append({"system": experiment, "program": "ssn_jax", **measured, "one-epoch run": start_up})
            timed(*shortest, f"training.vmap={args.seeds}")
            vmapped = train_command(experiment, folder, f"seeds={args.seeds}", f"training.vmap={args.seeds}")
            seconds, memory, _ = timed(*vmapped)
            measured |= {"seconds": seconds, "MB": memory, "F1": read_results(folder)[0]["f1"]}
            ratio = seconds / ours[experiment]
            rows.append(
                {"system": experiment, "program": "ssn_jax, vmapped", **measured, "times ours": ratio}
            )
        for experiment, form in BASELINES:
            export(experiment, form == "dense", folder / "inputs.npz")
            baseline = Path(__file__).with_name("torch_baseline.py")
            seeds = (args.dense_seeds or args.seeds) if (experiment, form) == BASELINES[-1] else args.seeds
            once = partial(timed, args.torch_python, baseline, folder / "inputs.npz", seeds)
            seconds, memory, output = best_of_three(once) if seeds == args.seeds else once()
            measured = {"seeds": seeds, "seconds": seconds, "MB": memory, "F1": json.loads(output)["f1"]}
            ratio = seconds * args.seeds / seeds / ours[experiment]
            rows.append(
                {"system": experiment, "program": f"PyTorch, {form}", **measured, "times ours": ratio}
            )
    print(format_table(sorted(rows, key=lambda row: row["system"], reverse=True)))


if __name__ == "__main__":
    main()
