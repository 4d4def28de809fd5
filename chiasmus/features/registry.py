"""The one table of features. Decorating a function with `feature` adds its column everywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from numpy.typing import NDArray

from chiasmus.features.crossings import Crossings

Compute = Callable[[Crossings], NDArray]


@dataclass(frozen=True)
class Feature:
    """One named column over all candidates. Its values are never negative.

    Attributes:
        text: What a value above zero tells a reader. {A} and {B} stand for the two words.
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


FEATURES: dict[str, Feature] = {}


def feature(
    sign: Literal[1, 0, -1], text: str, *, parsed_up_to: float | None = None
) -> Callable[[Compute], Compute]:
    def register(compute: Compute) -> Compute:
        FEATURES[compute.__name__] = Feature(compute.__name__, text, sign, parsed_up_to, compute)
        return compute

    return register
