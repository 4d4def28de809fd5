"""The network of `equations.py` as a Flax module, and its loss."""

from collections.abc import Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp

from ssn_jax.network.equations import fusion, similarity
from ssn_jax.settings import NetworkSettings

# The paper is silent on initial values; its authors drew them, biases too, with this spread.
INIT_STD = 0.1
_AS_PAPER = nn.initializers.normal(INIT_STD)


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
    """Scores a pair in one view."""

    settings: NetworkSettings

    @nn.compact
    def __call__(self, first: jax.Array, second: jax.Array) -> jax.Array:
        return similarity(self.settings, FlaxLayers(self), first, second)


class Network(nn.Module):
    """One `Similarity` per view, fused. A view is two arrays shaped (..., width); the scores are (...)."""

    settings: NetworkSettings = NetworkSettings()

    @nn.compact
    def __call__(self, views: Sequence[tuple[jax.Array, jax.Array]]) -> jax.Array:
        scores = [Similarity(self.settings, name=f"view{place}")(*view) for place, view in enumerate(views)]
        return fusion(FlaxLayers(self), scores)


def example_losses(scores: jax.Array, labels: jax.Array, *, margin: float) -> jax.Array:
    """(label - score)^2 where the error is above `margin`, else 0 (equation 11). Margin 0 is squared loss."""
    errors = labels - scores
    return jnp.where(jnp.abs(errors) > margin, errors**2, 0.0)
