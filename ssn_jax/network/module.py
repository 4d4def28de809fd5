"""The network of `equations.py` as a Flax module."""

from collections.abc import Callable, Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp

from ssn_jax.network.equations import fusion, fusion_weights, log_odds, phrase_vector, similarity
from ssn_jax.settings import NetworkSettings

# The paper is silent on initial values; its authors drew them, biases too, with this spread.
INIT_STD = 0.1
_AS_PAPER = nn.initializers.normal(INIT_STD)

Views = Sequence[tuple[jax.Array, jax.Array]]
Equation = Callable[..., jax.Array]


class FlaxLayers:
    """Layers that are parameters of a module."""

    xp = jnp
    sigmoid = staticmethod(nn.sigmoid)
    softmax = staticmethod(nn.softmax)

    def __init__(
        self,
        module: nn.Module,
        kernels: nn.initializers.Initializer = _AS_PAPER,
        biases: nn.initializers.Initializer = _AS_PAPER,
    ) -> None:
        self.module, self.kernels, self.biases = module, kernels, biases

    def dense(self, name: str, size: int, inputs: jax.Array) -> jax.Array:
        return nn.Dense(size, kernel_init=self.kernels, bias_init=self.biases, name=name, parent=self.module)(
            inputs
        )

    def weight(self, name: str, shape: tuple[int, ...]) -> jax.Array:
        return self.module.param(name, _AS_PAPER, shape)


class Similarity(nn.Module):
    """The layers of one view."""

    settings: NetworkSettings

    @nn.compact
    def __call__(self, first: jax.Array, second: jax.Array, equation: Equation = similarity) -> jax.Array:
        return equation(self.settings, FlaxLayers(self), first, second)


class Network(nn.Module):
    """One `Similarity` for each view, fused. A view is two arrays shaped (..., width).

    Call it for scores from 0 to 1, shaped (...). Give `apply` the `method` "logits" or "layer_m" for those.
    """

    settings: NetworkSettings = NetworkSettings()

    def __call__(self, views: Views) -> jax.Array:
        scores, weights = self._each_view(views, similarity)
        return fusion(scores, weights)

    def logits(self, views: Views) -> jax.Array:
        """The log-odds of the scores, shaped (...), which stay exact where a score has rounded to 0 or 1."""
        own, weights = self._each_view(views, log_odds)
        stacked = jnp.stack(own, axis=-1)
        shares = jnp.broadcast_to(weights, stacked.shape)
        yes, no = (nn.logsumexp(nn.log_sigmoid(sign * stacked), axis=-1, b=shares) for sign in (1, -1))
        return yes - no

    def layer_m(self, views: Views) -> list[jax.Array]:
        """For each view, the vector of the phrase, shaped (..., mapping size)."""
        return self._each_view(views, phrase_vector)[0]

    @nn.compact
    def _each_view(self, views: Views, equation: Equation) -> tuple[list[jax.Array], jax.Array]:
        own = [Similarity(self.settings, name=f"view{at}")(*view, equation) for at, view in enumerate(views)]
        return own, fusion_weights(FlaxLayers(self), len(views))
