"""The equations of the Supervised Similarity Network and its baselines (Rei et al. 2017, sections 3 and 6).

They are written once, over whatever supplies the layers: Flax in training (`module.py`), and NumPy for a
saved model (`model.py`), where importing JAX would take five times as long as scoring a phrase.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar

import numpy as np

from ssn_jax.analysis.metrics import THRESHOLD
from ssn_jax.settings import NetworkSettings

if TYPE_CHECKING:
    import jax

# Annotations give each array's shape, in which "..." stands for any batch axes.
Array = TypeVar("Array", np.ndarray, "jax.Array")


class Layers(Protocol[Array]):
    @property
    def xp(self) -> Any:
        """`numpy` or `jax.numpy`."""

    def dense(
        self, name: str, size: int, inputs: Annotated[Array, "... width"]
    ) -> Annotated[Array, "... size"]: ...

    def weight(self, name: str, shape: tuple[int, ...]) -> Array: ...

    def sigmoid(self, inputs: Array) -> Array: ...

    def softmax(self, inputs: Array) -> Array: ...


def similarity(
    settings: NetworkSettings,
    layers: Layers[Array],
    first: Annotated[Array, "... width1"],
    second: Annotated[Array, "... width2"],
) -> Annotated[Array, "..."]:
    """Score a pair in one view. x1 is the adjective or verb and x2 the noun.

    d = tanh(Wd m)          the weighted cosine (equation 8), over `phrase_vector`
    y = sigmoid(Wy d)       the score (9)

    The cosine baseline's only parameter is its threshold t: y = 1/2 + (t - cos(x1, x2)) / 4, so that unlike
    words score above one half.
    """
    xp = layers.xp
    if settings.kind == "cosine":
        lengths = xp.linalg.norm(first, axis=-1) * xp.linalg.norm(second, axis=-1)
        # Unknown words are zeros.
        cosine = xp.sum(first * second, axis=-1) / xp.maximum(lengths, 1e-12)
        return THRESHOLD + (layers.weight("threshold", ()) - cosine) / 4
    return layers.sigmoid(log_odds(settings, layers, first, second))


def log_odds(
    settings: NetworkSettings,
    layers: Layers[Array],
    first: Annotated[Array, "... width1"],
    second: Annotated[Array, "... width2"],
) -> Annotated[Array, "..."]:
    """Wy d. The cosine baseline has no such layer, so there it is worked back from the score."""
    if settings.kind == "cosine":
        score = similarity(settings, layers, first, second)
        return layers.xp.log(score / (1 - score))
    return logits(settings, layers, phrase_vector(settings, layers, first, second))[..., 0]


def logits(
    settings: NetworkSettings, layers: Layers[Array], phrase: Annotated[Array, "... m"], outputs: int = 1
) -> Annotated[Array, "... outputs"]:
    """Wy d, from the layer m."""
    hidden = layers.xp.tanh(layers.dense("hidden", settings.hidden_size, phrase))
    return layers.dense("output", outputs, hidden)


def phrase_vector(
    settings: NetworkSettings,
    layers: Layers[Array],
    first: Annotated[Array, "... width1"],
    second: Annotated[Array, "... width2"],
) -> Annotated[Array, "... m"]:
    """The layer m. The feed-forward baseline has x1 and x2 side by side in its place.

    g = sigmoid(Wg x1)                              the gate (equations 2 and 3)
    z1 = tanh(Wz1 x1), z2 = tanh(Wz2 (x2 * g))      the mappings (4 and 5)
    m = z1 * z2                                     (7)
    """
    xp = layers.xp
    if settings.kind == "ssn" and settings.gate:
        second = second * layers.sigmoid(layers.dense("gate", second.shape[-1], first))
    if settings.kind == "ssn" and settings.mapping:
        first = xp.tanh(layers.dense("map_first", settings.mapping_size, first))
        second = xp.tanh(layers.dense("map_second", settings.mapping_size, second))
    match settings.combine if settings.kind == "ssn" else "concatenate":
        case "multiply":
            return first * second
        case "add":
            return first + second
        case "difference":
            return xp.abs(first - second)
        case _:
            return xp.concatenate([first, second], axis=-1)


def fusion_weights(layers: Layers[Array], views: int) -> Annotated[Array, "views"]:
    """softmax(w, 0). For the paper's two views that is sigmoid(w) and 1 - sigmoid(w)."""
    free = layers.weight("fusion", (views - 1,)) if views > 1 else np.zeros(0, np.float32)
    return layers.softmax(layers.xp.append(free, np.float32(0)))


def fusion(
    scores: Sequence[Annotated[Array, "..."]], weights: Annotated[Array, "views"]
) -> Annotated[Array, "..."]:
    """The weighted average of the views' scores."""
    first, *others = (weight * score for weight, score in zip(weights, scores, strict=True))
    return sum(others, first)
