"""The tables and plots of a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rhetoric.errors import UserError
from rhetoric.render.plots import COLOURS, figure, save_figure
from rhetoric.runs.results import Row
from ssn_jax.analysis.runs import Entry, varying_settings
from ssn_jax.analysis.statistics import Estimate, holm, seed_interval


def _interval(bounds: tuple[float, float] | tuple[None, None], least: float = 0) -> str | None:
    low, high = bounds
    return None if low is None or high is None else f"{max(low, least):.1f} to {min(high, 100):.1f}"


def compare(entries: Sequence[Entry], baseline: str | None, folder: Path) -> dict[str, list[Row]]:
    """Return the tables, and draw the plots into `folder`."""
    if baseline and baseline not in (names := [entry.name for entry in entries]):
        raise UserError(f"--baseline {baseline}: no such system; choose from {', '.join(names)}")
    estimates = {
        entry: Estimate.of(entry.predictions, is_random=entry.settings.get("network.kind") != "cosine")
        for entry in entries
    }
    tables = {"systems": [_summary(entry, estimates[entry]) for entry in entries]}
    if len(test_sets := list(dict.fromkeys(entry.test_set for entry in entries))) > 1:
        for entry, row in zip(entries, tables["systems"], strict=True):
            row["Test set"] = test_sets.index(entry.test_set) + 1
    if differences := _differences(estimates, baseline):
        tables["differences"] = differences
    _plot_seeds(estimates, folder / "systems.png")
    keys = varying_settings(entries)
    cells = {tuple(str(entry.settings.get(key)) for key in keys) for entry in entries}
    if len(keys) == 2 and len(cells) == len(entries) == len({entry.run_dir for entry in entries}) > 2:
        _plot_heat_map(entries, keys, folder / "heat_map.png")
    return tables


def _summary(entry: Entry, estimate: Estimate) -> Row:
    row = entry.row
    return {
        "System": entry.name,
        "Seeds": row["seeds"],
        "Dev F1": row["dev_f1"],
        "Acc": row["accuracy"],
        "P": row["precision"],
        "R": row["recall"],
        "F1": row["f1"],
        "F1 s.d.": row["f1_std"] if row["seeds"] > 1 else None,
        "95% over seeds": _interval(seed_interval(entry.predictions.metrics["f1"])),
        "95% over seeds and pairs": _interval(estimate.interval()),
    }


def _differences(estimates: dict[Entry, Estimate], baseline: str | None) -> list[Row]:
    """Each system against the baseline, or else the first system, that has the same test pairs."""
    references: dict[object, Entry] = {}
    for entry in sorted(estimates, key=lambda entry: entry.name != baseline):
        references.setdefault(entry.test_set, entry)
    rows, tested = [], []
    for entry in estimates:
        if (reference := references[entry.test_set]) is not entry:
            gap = estimates[entry] - estimates[reference]
            row: Row = {"System": entry.name, "Against": reference.name, "F1 difference": gap.mean}
            row |= {"95% interval": _interval(gap.interval(), least=-100), "p": None, "p (Holm)": None}
            rows.append(row := row | {"Differs": "not tested: needs 2 seeds"})
            tested += [(row, gap.p())] if gap.is_testable else []
    for (row, p), adjusted in zip(tested, holm([p for _, p in tested]), strict=True):
        row |= {
            "p": f"{p:.4f}",
            "p (Holm)": f"{adjusted:.4f}",
            "Differs": "yes" if adjusted < 0.05 else "not shown",
        }
    return rows


def _plot_seeds(estimates: dict[Entry, Estimate], path: Path) -> None:
    longest, count = max(len(entry.name) for entry in estimates), len(estimates)
    canvas, axes = figure(width=4.6 + 0.07 * longest, height=1.1 + 0.3 * min(count, 150))
    for place, (entry, estimate) in enumerate(estimates.items()):
        f1 = entry.predictions.metrics["f1"]
        offsets = np.linspace(-0.25, 0.25, len(f1) + 2)[1:-1]
        axes.plot(f1, place + offsets, ".", color="darkgrey", markersize=3, label="seeds")
        if estimate.is_testable:
            interval = np.clip(np.array(estimate.interval()), 0, 100)
            axes.plot(interval, [place, place], color=COLOURS[0], label="95% over seeds and pairs")
        axes.plot(f1.mean(), place, "o", color=COLOURS[0], markersize=5, label="mean")
        if published := entry.row.get("published_f1"):
            axes.plot(published, place, "D", color=COLOURS[1], markersize=4, label="published")
    axes.set_yticks(range(count), [entry.name for entry in estimates])
    axes.set(xlabel="Test F1 (%)", ylim=(count - 0.5, -0.5))
    legend = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    canvas.legend(legend.values(), legend, loc="outside lower center", ncols=4)
    save_figure(canvas, path)


def _plot_heat_map(entries: Sequence[Entry], keys: Sequence[str], path: Path) -> None:
    """Development F1, since a sweep is for choosing and the test set must have no say in that."""

    def order(value: Any) -> tuple[bool, Any]:
        return (False, value) if isinstance(value, int | float) else (True, str(value))

    rows, columns = (
        list(dict.fromkeys(map(str, sorted((entry.settings.get(key) for entry in entries), key=order))))
        for key in keys
    )
    grid = np.full((len(rows), len(columns)), np.nan)
    for entry in entries:
        row, column = (str(entry.settings.get(key)) for key in keys)
        grid[rows.index(row), columns.index(column)] = entry.row["dev_f1"]
    canvas, axes = figure(width=2.4 + 0.6 * len(columns), height=1.4 + 0.45 * len(rows))
    image = axes.imshow(grid, cmap="viridis", origin="lower", aspect="auto")
    for (y, x), value in np.ndenumerate(grid):
        if not np.isnan(value):
            colour = "black" if image.norm(value) > 0.55 else "white"
            axes.text(x, y, f"{value:.1f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.set(ylabel=keys[0], xlabel=keys[1])
    canvas.colorbar(image, label="Development F1 (%)")
    save_figure(canvas, path)
