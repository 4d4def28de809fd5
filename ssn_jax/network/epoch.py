"""One epoch of one seed as a pure function: the compiled part of training."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax

from ssn_jax.network.module import Network
from ssn_jax.network.recipes import example_losses, optimiser_of, schedule_of
from ssn_jax.settings import NetworkSettings, TrainingSettings
from ssn_jax.views import Sides, take

Params = Any


class State(NamedTuple):
    params: Params
    optimiser: optax.OptState
    smoothed: Params  # None without `training.smoothing`
    key: jax.Array  # for dropout
    epochs: jax.Array  # how many are done

    @property
    def scoring_params(self) -> Params:
        return self.params if self.smoothed is None else self.smoothed


class Data(NamedTuple):
    inputs: Sequence[Sides]
    labels: Any


@dataclass(frozen=True)
class Learner:
    """A network with its loss and optimiser. A batch is an array of example numbers, padded with -1."""

    network: NetworkSettings
    training: TrainingSettings

    def start(self, params: Params, key: jax.Array) -> State:
        smoothed = params if self.training.smoothing else None
        return State(params, optimiser_of(self.training).init(params), smoothed, key, jnp.zeros(()))

    def score(
        self,
        params: Params,
        inputs: Sequence[Sides],
        batch: jax.Array,
        dropout_key: jax.Array | None = None,
        method: str = "__call__",
    ) -> jax.Array:
        views = take(inputs, batch)
        if dropout_key is not None:
            views = _dropped(views, self.training.dropout, dropout_key)
        return jnp.asarray(Network(self.network).apply(params, views, method=method))

    def losses(
        self, params: Params, data: Data, batch: jax.Array, dropout_key: jax.Array | None = None
    ) -> jax.Array:
        output = partial(self.score, params, data.inputs, batch, dropout_key)
        return jnp.where(batch >= 0, example_losses(self.training, output, data.labels[batch]), 0.0)

    def step(self, state: State, data: Data, batch: jax.Array, epochs: jax.Array) -> tuple[State, jax.Array]:
        """`epochs` says how far training has come, for the schedule."""
        key, dropout_key = jax.random.split(state.key) if self.training.dropout else (state.key, None)
        loss, gradient = jax.value_and_grad(lambda own: self.losses(own, data, batch, dropout_key).sum())(
            state.params
        )
        updates, optimiser = optimiser_of(self.training).update(gradient, state.optimiser, state.params)
        updates = optax.tree.scale(schedule_of(self.training)(epochs), updates)
        params, smoothed = optax.apply_updates(state.params, updates), state.smoothed
        if smoothed is not None:
            smoothed = optax.incremental_update(params, smoothed, 1 - self.training.smoothing)
        return State(params, optimiser, smoothed, key, state.epochs), loss

    def epoch(self, state: State, data: Data, batches: jax.Array) -> tuple[State, jax.Array]:
        """Train on each batch in turn, and sum the loss. Batches that are all padding cost nothing."""
        count = jnp.sum(batches[:, 0] >= 0)

        def advance(place: jax.Array, carry: tuple[State, jax.Array]) -> tuple[State, jax.Array]:
            state, loss = self.step(carry[0], data, batches[place], carry[0].epochs + (place + 0.5) / count)
            return state, carry[1] + loss

        state, loss = jax.lax.fori_loop(0, count, advance, (state, jnp.zeros(())))
        return state._replace(epochs=state.epochs + 1), loss


def _dropped(views: Any, rate: float, key: jax.Array) -> Any:
    """Hide a share of the input values, and scale up the rest.

    Drawing a number for every value would cost more than the network does, so the examples of a batch
    read one random strip, each from its own random offset.
    """
    sides, layout = jax.tree.flatten(views)
    count, width = len(sides[0]), max(side.shape[1] for side in sides)
    draws = jax.random.uniform(key, (2 * width + len(sides) * count,))
    strip = (draws[: 2 * width] >= rate) / (1 - rate)
    offsets = (draws[2 * width :].reshape(len(sides), count) * width).astype(int)
    masks = jax.vmap(jax.vmap(lambda offset: jax.lax.dynamic_slice(strip, (offset,), (width,))))(offsets)
    return jax.tree.unflatten(
        layout, [side * mask[:, : side.shape[1]] for side, mask in zip(sides, masks, strict=True)]
    )
