"""The Supervised Similarity Network, its baselines and its loss (Rei et al. 2017, section 3)."""

from collections.abc import Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp

from ssn_jax.metrics import THRESHOLD
from ssn_jax.settings import NetworkSettings

# Flax is asked for shapes only; `Learner.init` draws the values.
_ZEROS = nn.initializers.zeros

_COMBINE = {
    "multiply": jnp.multiply,
    "add": jnp.add,
    "difference": lambda first, second: jnp.abs(first - second),
    "concatenate": lambda first, second: jnp.concatenate([first, second], axis=-1),
}


def _dense(size: int, name: str) -> nn.Dense:
    return nn.Dense(size, kernel_init=_ZEROS, name=name)


class Similarity(nn.Module):
    """Scores a pair in one view. x1 is the adjective or verb and x2 the noun; leading axes are batch axes.

    g = sigmoid(Wg x1)                              the gate (equations 2 and 3)
    z1 = tanh(Wz1 x1), z2 = tanh(Wz2 (x2 * g))      the mappings (4 and 5)
    m = z1 * z2, d = tanh(Wd m)                     the weighted cosine (7 and 8)
    y = sigmoid(Wy d)                               the score (9)

    The feed-forward baseline gives x1 and x2 straight to d. The cosine baseline's only parameter is its
    threshold t: y = 1/2 + (t - cos(x1, x2)) / 4, so that unlike words score above one half.
    """

    settings: NetworkSettings

    @nn.compact
    def __call__(self, first: jax.Array, second: jax.Array) -> jax.Array:
        settings = self.settings
        if settings.kind == "cosine":
            lengths = jnp.linalg.norm(first, axis=-1) * jnp.linalg.norm(second, axis=-1)
            cosine = jnp.sum(first * second, axis=-1) / jnp.maximum(
                lengths, 1e-12
            )  # Unknown words are zeros.
            return THRESHOLD + (self.param("threshold", _ZEROS, ()) - cosine) / 4
        if settings.kind == "ffn":
            phrase = _COMBINE["concatenate"](first, second)
        else:
            if settings.gate:
                second = second * nn.sigmoid(_dense(second.shape[-1], "gate")(first))
            if settings.mapping:
                first = nn.tanh(_dense(settings.mapping_size, "map_first")(first))
                second = nn.tanh(_dense(settings.mapping_size, "map_second")(second))
            phrase = _COMBINE[settings.combine](first, second)
        self.sow("intermediates", "phrase", phrase)
        hidden = nn.tanh(_dense(settings.hidden_size, "hidden")(phrase))
        return nn.sigmoid(_dense(1, "output")(hidden))[..., 0]


class Network(nn.Module):
    """One `Similarity` per view, and a learned weighted average of their scores (section 6).

    The weights are softmax(w, 0). For the paper's two views that is sigmoid(w) and 1 - sigmoid(w).
    """

    settings: NetworkSettings

    @nn.compact
    def __call__(self, views: Sequence[tuple[jax.Array, jax.Array]]) -> jax.Array:
        scores = [Similarity(self.settings, name=f"view{place}")(*view) for place, view in enumerate(views)]
        if len(scores) == 1:
            return scores[0]
        weights = nn.softmax(jnp.append(self.param("fusion", _ZEROS, (len(scores) - 1,)), 0.0))
        return sum((weight * score for weight, score in zip(weights, scores, strict=True)), jnp.zeros(()))


def example_losses(scores: jax.Array, labels: jax.Array, *, margin: float) -> jax.Array:
    """(label - score)^2 where the error is above `margin`, else 0 (equation 11). Margin 0 is squared loss."""
    errors = labels - scores
    return jnp.where(jnp.abs(errors) > margin, errors**2, 0.0)
