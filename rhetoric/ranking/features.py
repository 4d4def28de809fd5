"""Features: named columns over all the candidates for a figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from rhetoric.hits import Reason

Compute = Callable[[Any], NDArray]


@dataclass(frozen=True)
class Feature:
    """One named column over all candidates. Its values are never negative.

    Attributes:
        text: What a value above zero tells a reader. It may have slots for words, such as {A}.
        sign: Whether it speaks for a figure (+1), against (-1) or either way (0).
            Learning keeps a weight on that side.
        parsed_up_to: None if the feature needs no parse. Otherwise its largest value, which says how much
            a candidate can gain by being parsed.
    """

    name: str
    text: str
    sign: Literal[1, 0, -1]
    parsed_up_to: float | None
    compute: Compute


class Features(dict[str, Feature]):
    """A figure's features by name, in the order in which they were added."""

    def add(
        self, sign: Literal[1, 0, -1], text: str, *, parsed_up_to: float | None = None
    ) -> Callable[[Compute], Compute]:
        """A decorator. The function's column can then be weighted, searched, learned and explained."""

        def register(compute: Compute) -> Compute:
            self[compute.__name__] = Feature(compute.__name__, text, sign, parsed_up_to, compute)
            return compute

        return register

    def explain(
        self, values: Mapping[str, float], weights: Mapping[str, float], **words: str
    ) -> list[Reason]:
        """The terms of one candidate's score, greatest first. `words` fill the slots in their texts."""
        quoted = {slot: f"“{word}”" for slot, word in words.items()}
        reasons = [
            Reason(name, self[name].text.format(**quoted), round(value, 4), round(value * weights[name], 4))
            for name, value in values.items()
            if value
        ]
        return sorted(reasons, key=lambda reason: -reason.contribution)
