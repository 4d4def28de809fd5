"""Groups' rates with their intervals, as a figure for a paper."""

import io
import textwrap
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError
from rhetoric.readers.sources import PLOT_MAKER
from rhetoric.render.plots import figure
from rhetoric.render.records import Record, printable

_MOST_GROUPS = 30


def rate_plot(records: Sequence[Record], by: Sequence[str], kind: str) -> bytes:
    """A panel for each figure. Of many groups, those with the most hits are drawn, and the title says so."""
    rated = (record for record in records if record["words"])
    panels = [(name, list(own)) for name, own in groupby(rated, lambda record: record["figure"])]
    if not panels:
        raise UserError("there is nothing to plot, since no hit reaches the threshold")
    heights = [0.9 + 0.24 * min(len(own), _MOST_GROUPS) for _, own in panels]
    canvas, _ = figure(width=6.5, height=sum(heights), rows=len(panels))
    canvas.axes[0].get_gridspec().set_height_ratios(heights)  # type: ignore[union-attr]
    for axes, (name, own) in zip(canvas.axes, panels, strict=True):
        drawn = sorted(own, key=lambda record: -record["hits"])[:_MOST_GROUPS]
        drawn.sort(key=lambda record: record["rate"])
        rate, low, high = np.array([[one["rate"], one["rate_low"], one["rate_high"]] for one in drawn]).T
        axes.errorbar(
            rate, range(len(drawn)), xerr=[rate - low, high - rate], fmt="o", color="black", ms=4, lw=1
        )
        axes.set_yticks(range(len(drawn)), [_label(one, by) for one in drawn])
        some = f": the {len(drawn)} of {len(own):,} with most hits" if len(drawn) < len(own) else ""
        axes.set_title(f"{name.capitalize()} by {' and '.join(by)}{some}", loc="left", fontsize=10)
        axes.set(
            xlabel="Hits per 100,000 words, with exact 95% Poisson intervals",
            xlim=(0, None),
            ylim=(-0.7, len(drawn) - 0.3),
        )
        axes.grid(axis="x", color="0.9")
    canvas.savefig(file := io.BytesIO(), format=kind, dpi=300, metadata={"Creator": PLOT_MAKER})
    return file.getvalue()


def _label(record: Record, by: Sequence[str]) -> str:
    names = (Path(record[name]).stem if name == "work" else record[name] or "(none)" for name in by)
    return f"{textwrap.shorten(printable(', '.join(names)), 50, placeholder='…')} ({record['hits']:,})"
