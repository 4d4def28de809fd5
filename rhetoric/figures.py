"""Figures as plug-ins. A package offers one through an entry point in the group `rhetoric.figures`.

The entry point has the figure's name, and leads to a function that returns its `Detector`. That takes the
keywords `model` and `threshold`, both optional.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from typing import Any, Protocol

from rhetoric.errors import UserError
from rhetoric.hits import Hit
from rhetoric.text.document import Document
from rhetoric.topics import ANY_TOPIC, Topics

ENTRY_POINTS = "rhetoric.figures"
# The role of a word that a figure is said of. Counts and the page treat it apart from the figure's own words.
TOPIC = "topic"


@dataclass(frozen=True)
class Figure:
    """All that search, labels, counts and the page know of a figure of speech.

    Attributes:
        roles: Those that its words may have. A prime marks a word that answers another: A and A'.
        size: How many words it has, if that never varies.
        relations: How its words may be related, each with the phrase that the page puts between them.
        known_by: If set, a label belongs to the hit that has the label's first word in this role. Otherwise
            they must have all the same words.
    """

    name: str
    roles: tuple[str, ...]
    size: int | None = None
    relations: Mapping[str, str] = field(default_factory=dict)
    known_by: str | None = None


class Detector(Protocol):
    """Picklable and cheap to build: models load on the first `find`, once per process.

    One whose hits depend on nothing beyond a divider may set `is_local` to True. It is then given many short
    works as one document. One that lists only the figures of some topics names them in `about`.
    """

    @property
    def figure(self) -> Figure: ...

    @property
    def threshold(self) -> float:
        """The score from which a hit is counted in a work's rate."""

    @property
    def key(self) -> str:
        """A fingerprint of the settings and models that its results depend on. The cache adds its source."""

    def find(self, document: Document, *, top: int, workers: int) -> list[Hit]:
        """The `top` best hits (it may be 0) and all that reach the threshold, best first.

        A longer list begins with the shorter one. `workers` is the number of processes that it may use.
        """


def topics_of(detector: Detector) -> Topics:
    return getattr(detector, "about", ANY_TOPIC)


def load_detectors(names: str | Iterable[str] | None = None, **options: Any) -> list[Detector]:
    """The detectors of these figures, or of all that are installed. Options need a single figure."""
    offered = {point.name: point for point in sorted(entry_points(group=ENTRY_POINTS))}
    given = offered if names is None else names.replace(",", " ").split() if isinstance(names, str) else names
    chosen = list(dict.fromkeys(name.casefold() for name in given))
    for name in chosen or [""]:
        if name not in offered:
            raise UserError(f"there is no figure {name!r}; choose from {', '.join(offered)}")
    options = {name: value for name, value in options.items() if value is not None}
    if options and len(chosen) > 1:
        raise UserError(f"each figure has its own {next(iter(options))}; choose one figure with --figures")
    return [offered[name].load()(**options) for name in chosen]
