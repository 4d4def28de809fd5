"""How far two readers agree."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rhetoric.errors import UserError
from rhetoric.review.labels import Label


@dataclass(frozen=True)
class Agreement:
    """Two readers over the hits that both labelled. `kappa` is NaN if both only ever gave one verdict."""

    shared: int
    agreed: int
    kappa: float

    def __str__(self) -> str:
        kappa = "undefined, as only one verdict was used" if math.isnan(self.kappa) else f"{self.kappa:.2f}"
        return f"the same verdict on {self.agreed} of {self.shared} shared hits; Cohen's kappa {kappa}"


def cohens_kappa(first: Sequence[str], second: Sequence[str]) -> float:
    """(observed - chance) / (1 - chance), with chance from each reader's own shares of the verdicts."""
    total = len(first)
    agreed = sum(one == other for one, other in zip(first, second, strict=True))
    counts = Counter(second)
    by_chance = sum(counts[verdict] for verdict in first)
    return (agreed * total - by_chance) / (total**2 - by_chance) if by_chance < total**2 else math.nan


def agreement(first: Sequence[Label], second: Sequence[Label]) -> Agreement:
    """Cohen's kappa over the four verdicts, on the hits that both readers labelled."""
    waiting: dict[tuple[object, ...], list[Label]] = {}
    for label in second:
        waiting.setdefault(label.identity, []).append(label)
    pairs = []
    # A refrain is the same passage on several lines: those on the same line pair off first.
    lines = {(label.identity, label.line) for label in second}
    for label in sorted(first, key=lambda label: (label.identity, label.line) not in lines):
        if others := waiting.get(label.identity):
            other = min(others, key=lambda other: (other.line != label.line, other.source != label.source))
            others.remove(other)
            pairs.append((label.label, other.label))
    if not pairs:
        files = " and ".join(str(labels[0].file) for labels in (first, second) if labels) or "the labels"
        raise UserError(f"{files}: no hit was labelled by both readers; have them review the same page")
    ours, theirs = zip(*pairs, strict=True)
    return Agreement(len(pairs), sum(one == other for one, other in pairs), cohens_kappa(ours, theirs))
