"""One look for every plot: sized for a paper's column, and readable in grey or with colour blindness."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from rhetoric.system.storage import atomic_path

# Okabe and Ito's palette.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers reject the default, Type 3.
    "text.parse_math": False,  # A dollar sign in a user's name for a run stays a dollar sign.
}


def figure(*, width: float = 5.0, height: float = 3.4, rows: int = 1, columns: int = 1) -> tuple[Figure, Any]:
    """A figure, sized in inches, and its axes."""
    matplotlib.rcParams.update(_STYLE)
    canvas = Figure(figsize=(width, height), layout="constrained")
    return canvas, canvas.subplots(rows, columns)


def save_figure(canvas: Figure, path: Path) -> None:
    """Write the figure as a PNG to look at and a PDF to typeset, whatever suffix `path` has."""
    for suffix in (".png", ".pdf"):
        with atomic_path(path.with_suffix(suffix)) as temporary:
            canvas.savefig(temporary, dpi=170)
