"""Figure 2: test F1 against the number of training pairs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rhetoric.render.records import format_table
from rhetoric.runs.checks import require
from rhetoric.runs.experiment import Outcome
from rhetoric.runs.results import Row
from ssn_jax.data.datasets import load_split
from ssn_jax.experiments.runner import Runner


def data_curve(runner: Runner) -> Outcome:
    """Each size trains on the first pairs of one fixed order: the data set's own, then the extra sets'."""
    system, step = runner.systems[0], runner.settings.curve_step
    require(not system.data.balance, "data.balance", True, "false for a curve")
    require(system.data.repeat == 1, "data.repeat", system.data.repeat, "1 for a curve")
    split = load_split(system.data)
    most = max(len(fold.train) for fold in split.folds)
    results = []
    for size in [*range(step, most - step // 2, step), most]:
        smaller = replace(split, folds=[replace(fold, train=fold.train[:size]) for fold in split.folds])
        published = system.published if size == most else {}
        results.append(runner.train(replace(system, name=f"size_{size}", published=published), split=smaller))
    runner.save_model(results[-1])
    rows = [result.row() for result in results]
    own = len(load_split(replace(system.data, extra=[])).folds[0].train)
    _plot(rows, own, system.data.extra, runner.run_dir / "data_curve.png")
    headings = {"train_pairs": "Training pairs", "f1": "F1", "f1_std": "F1 s.d.", "dev_f1": "Dev F1"}
    table = [{heading: row[key] for key, heading in headings.items()} for row in rows]
    print(format_table(table))
    return runner.outcome(results, {"table": table})


def _plot(rows: Sequence[Row], own_pairs: int, extra: Sequence[str], path: Path) -> None:
    from rhetoric.render.plots import COLOURS, figure, save_figure

    sizes, f1, spread = (np.array([row[key] for row in rows]) for key in ("train_pairs", "f1", "f1_std"))
    canvas, axes = figure()
    axes.plot(sizes, f1, marker="o", markersize=3, label=f"mean of {rows[-1]['seeds']} seeds")
    axes.fill_between(
        sizes, f1 - spread, f1 + spread, alpha=0.2, linewidth=0, label="± one standard deviation"
    )
    if published := rows[-1].get("published_f1"):
        axes.plot(sizes[-1], published, "D", color=COLOURS[1], markersize=5, label=f"published ({published})")
    if extra:
        names = ", ".join(Path(name).stem.capitalize() for name in extra)
        axes.axvline(own_pairs, color="grey", linestyle=":", label=f"{names} pairs begin")
    axes.set(xlabel="Training pairs", ylabel="Test F1 (%)", xlim=(0, None))
    axes.legend(loc="lower right")
    save_figure(canvas, path)
