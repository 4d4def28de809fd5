"""Groups' rates with their intervals, as a figure for a paper."""

import io
import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from rhetoric.errors import UserError
from rhetoric.rates import WIDEST_RATIO
from rhetoric.readers.sources import PLOT_MAKER
from rhetoric.render.listing import describe_fields, describe_group
from rhetoric.render.plots import figure
from rhetoric.render.records import Record, printable

_MOST_GROUPS = 30
_TICKS = [step * 10.0**power for power in range(-4, 5) for step in (1, 2, 5)]


def rate_plot(records: Sequence[Record], by: Sequence[str], kind: str, scope: str = "") -> bytes:
    """A row for each figure: its rates, and their ratios if there are enough works to give those intervals.

    Of many groups, those with the most hits are drawn, and the title says so.
    """
    rated = (record for record in records if record["words"])
    panels = [(name, list(own)) for name, own in groupby(rated, lambda record: record["figure"])]
    if not panels:
        raise UserError("there is nothing to plot, since no hit reaches the threshold")
    chosen = [_most_hits(own) for _, own in panels]
    columns = 1 + any(_has_interval(record) for drawn in chosen for record in drawn)
    heights = [1.1 + 0.24 * len(drawn) for drawn in chosen]
    canvas, _ = figure(width=6.5, height=sum(heights), rows=len(panels), columns=columns)
    canvas.axes[0].get_gridspec().set_height_ratios(heights)  # type: ignore[union-attr]
    for (name, own), drawn, row in zip(
        panels, chosen, np.reshape(np.array(canvas.axes, object), (-1, columns)), strict=True
    ):
        _intervals(row[0], drawn, "rate", range(len(drawn)))
        row[0].set_yticks(range(len(drawn)), [_label(one, by) for one in drawn])
        row[0].set(xlabel="Hits per 100,000 words\n(exact 95% Poisson intervals)", xlim=(0, None))
        some = f": the {len(drawn)} of {len(own):,} with most hits" if len(drawn) < len(own) else ""
        title = textwrap.fill(
            printable(f"{name.capitalize()} by {describe_fields(by)}{scope}{some}"), 90 // columns - 10
        )
        row[0].set_title(title, loc="left", fontsize=10)
        for axes in row[1:]:
            _intervals(axes, drawn, "ratio", [at for at, one in enumerate(drawn) if _has_interval(one)])
            axes.axvline(1, color="0.5", lw=1)
            axes.set(xlabel="Ratio to the rest\n(95% intervals, clustered by work)", xscale="log", yticks=[])
            low, high = axes.get_xlim()
            ticks = [tick for tick in _TICKS[:: 1 if high < 100 * low else 3] if low <= tick <= high]
            axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
            axes.minorticks_off()
    canvas.savefig(file := io.BytesIO(), format=kind, dpi=300, metadata={"Creator": PLOT_MAKER})
    return file.getvalue()


def _most_hits(records: list[Record]) -> list[Record]:
    if len(records) > _MOST_GROUPS:
        most = sorted(records, key=lambda record: -record["hits"])[:_MOST_GROUPS]
        records = [record for record in most if record["hits"]] or most
    return sorted(records, key=lambda record: record["rate"])


def _has_interval(record: Record) -> bool:
    return bool(record.get("ratio_high")) and record["ratio_high"] <= WIDEST_RATIO * record["ratio"]


def _intervals(axes: Any, drawn: Sequence[Record], name: str, rows: Sequence[int]) -> None:
    values = [[drawn[at][name + end] for end in ("", "_low", "_high")] for at in rows]
    middle, low, high = np.reshape(values, (-1, 3)).T
    axes.errorbar(middle, rows, xerr=[middle - low, high - middle], fmt="o", color="black", ms=4, lw=1)
    axes.set_ylim(-0.7, len(drawn) - 0.3)
    axes.grid(axis="x", color="0.9")


def _label(record: Record, by: Sequence[str]) -> str:
    name = textwrap.shorten(printable(describe_group(record, by)), 50, placeholder="…")
    return f"{name} ({record['hits']:,})"
