"""The network of `equations.py` as a Flax module, and its loss."""

from collections.abc import Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp

from ssn_jax.network.equations import fusion, similarity
from ssn_jax.settings import NetworkSettings

# Flax is asked for shapes only; `Learner.init` draws the values.
_ZEROS = nn.initializers.zeros


class FlaxLayers:
    """Layers that are parameters of a module."""

    xp = jnp
    sigmoid = staticmethod(nn.sigmoid)
    softmax = staticmethod(nn.softmax)

    def __init__(self, module: nn.Module, initialiser: nn.initializers.Initializer = _ZEROS) -> None:
        self.module, self.initialiser = module, initialiser

    def dense(self, name: str, size: int, inputs: jax.Array) -> jax.Array:
        return nn.Dense(size, kernel_init=self.initialiser, name=name, parent=self.module)(inputs)

    def weight(self, name: str, shape: tuple[int, ...]) -> jax.Array:
        return self.module.param(name, _ZEROS, shape)


class Similarity(nn.Module):
    """Scores a pair in one view."""

    settings: NetworkSettings

    @nn.compact
    def __call__(self, first: jax.Array, second: jax.Array) -> jax.Array:
        return similarity(self.settings, FlaxLayers(self), first, second)


class Network(nn.Module):
    """One `Similarity` per view, fused."""

    settings: NetworkSettings

    @nn.compact
    def __call__(self, views: Sequence[tuple[jax.Array, jax.Array]]) -> jax.Array:
        scores = [Similarity(self.settings, name=f"view{place}")(*view) for place, view in enumerate(views)]
        return fusion(FlaxLayers(self), scores)


def example_losses(scores: jax.Array, labels: jax.Array, *, margin: float) -> jax.Array:
    """(label - score)^2 where the error is above `margin`, else 0 (equation 11). Margin 0 is squared loss."""
    errors = labels - scores
    return jnp.where(jnp.abs(errors) > margin, errors**2, 0.0)
