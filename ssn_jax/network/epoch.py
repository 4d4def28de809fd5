"""One epoch of one seed as a pure function: the compiled part of training."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax

from ssn_jax.network.module import INIT_STD, Network, example_losses
from ssn_jax.settings import NetworkSettings, TrainingSettings
from ssn_jax.views import Sides, take

Params = Any


class State(NamedTuple):
    params: Params
    averages: optax.OptState
    # Batches with no gradient since the last update. AdaDelta would only have multiplied its
    # averages by rho for each of them, so the next update makes up for them all at once.
    idle_steps: jax.Array
    smoothed: Params  # None without `training.smoothing`
    key: jax.Array  # for dropout

    @property
    def scoring_params(self) -> Params:
        return self.params if self.smoothed is None else self.smoothed


@dataclass(frozen=True)
class Learner:
    """A network with its loss and optimiser. `sparse` spends no work on examples that have no gradient.

    Sparse and plain epochs compute the same thing. Sparse ones branch, which pays on a CPU; under
    vmap every branch would run.
    """

    network: NetworkSettings
    training: TrainingSettings
    sparse: bool

    @property
    def optimiser(self) -> optax.GradientTransformation:
        return optax.adadelta(self.training.learning_rate, rho=self.training.rho, eps=self.training.eps)

    def init(self, seed: int, shapes: State) -> State:
        """Every weight and bias from N(0, 0.1). NumPy draws them: JAX would take seconds to compile that."""
        random = np.random.default_rng([seed, 0])
        state = jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), shapes)
        params = jax.tree.map(
            lambda leaf: np.asarray(INIT_STD * random.standard_normal(leaf.shape), leaf.dtype), shapes.params
        )
        smoothed = params if self.training.smoothing else None
        return state._replace(params=params, smoothed=smoothed, key=np.array([0, seed], np.uint32))

    def shapes(self, inputs: Sequence[Sides]) -> State:
        def start(inputs: Sequence[Sides]) -> State:
            params = Network(self.network).init(jax.random.key(0), take(inputs, jnp.zeros(1, int)))
            return State(
                params, self.optimiser.init(params), jnp.zeros((), int), None, jnp.zeros(2, "uint32")
            )

        return jax.eval_shape(start, inputs)

    def score(
        self, params: Params, inputs: Sequence[Sides], batch: jax.Array, dropout_key: jax.Array | None = None
    ) -> jax.Array:
        views = take(inputs, batch)
        if dropout_key is not None:
            views = _dropped(views, self.training.dropout, dropout_key)
        return jnp.asarray(Network(self.network).apply(params, views))

    def epoch(
        self, state: State, inputs: Sequence[Sides], labels: jax.Array, batches: jax.Array
    ) -> tuple[State, jax.Array]:
        """Train on each row of example numbers in turn, and sum the loss. -1 is padding and costs nothing."""
        training = self.training
        sparse = self.sparse and training.margin and not (training.dropout or training.smoothing)
        step = self._sparse_step if sparse else self._plain_step

        def advance(place: jax.Array, carry: tuple[State, jax.Array]) -> tuple[State, jax.Array]:
            state, loss = step(carry[0], inputs, labels, batches[place])
            return state, carry[1] + loss

        return jax.lax.fori_loop(0, jnp.sum(batches[:, 0] >= 0), advance, (state, jnp.zeros(())))

    def _losses(
        self,
        params: Params,
        inputs: Sequence[Sides],
        labels: jax.Array,
        batch: jax.Array,
        dropout_key: jax.Array | None = None,
    ) -> jax.Array:
        scores = self.score(params, inputs, batch, dropout_key)
        return jnp.where(batch >= 0, example_losses(scores, labels[batch], margin=self.training.margin), 0.0)

    def _update(self, state: State, gradient: Params) -> State:
        decay = self.training.rho ** state.idle_steps.astype(float)
        averages = jax.tree.map(lambda average: average * decay, state.averages)
        updates, averages = self.optimiser.update(gradient, averages, state.params)
        params, smoothed = optax.apply_updates(state.params, updates), state.smoothed
        if smoothed is not None:
            smoothed = optax.incremental_update(params, smoothed, 1 - self.training.smoothing)
        return State(params, averages, jnp.zeros((), int), smoothed, state.key)

    def _plain_step(
        self, state: State, inputs: Sequence[Sides], labels: jax.Array, batch: jax.Array
    ) -> tuple[State, jax.Array]:
        dropout_key = None
        if self.training.dropout:
            key, dropout_key = jax.random.split(state.key)
            state = state._replace(key=key)
        loss, gradient = jax.value_and_grad(
            lambda p: self._losses(p, inputs, labels, batch, dropout_key).sum()
        )(state.params)
        return self._update(state, gradient), loss

    def _sparse_step(
        self, state: State, inputs: Sequence[Sides], labels: jax.Array, batch: jax.Array
    ) -> tuple[State, jax.Array]:
        """Score the whole batch, then differentiate only the few examples outside the margin."""
        outputs: dict[tuple[str, ...], jax.Array] = {}
        with _at_dense_layers(outputs.setdefault):
            losses = self._losses(state.params, inputs, labels, batch)
        active = jnp.sum(losses > 0)
        places = jnp.nonzero(losses, size=len(batch), fill_value=-1)[0]
        # Shapes are fixed at compile time, so the active examples are padded to the next of these.
        sizes = [math.ceil(len(batch) * share) for share in (1 / 8, 3 / 8, 1)]

        def loss_of_first(size: int, params: Params) -> jax.Array:
            chosen = places[:size]
            with _at_dense_layers(lambda path, output: _known(output, outputs[path][chosen])):
                return self._losses(params, inputs, labels, jnp.where(chosen >= 0, batch[chosen], -1)).sum()

        def learn(state: State) -> State:
            branches = [jax.grad(partial(loss_of_first, size)) for size in sizes]
            return self._update(
                state, jax.lax.switch(jnp.sum(active > jnp.array(sizes)), branches, state.params)
            )

        def idle(state: State) -> State:
            return state._replace(idle_steps=state.idle_steps + 1)

        return jax.lax.cond(active > 0, learn, idle, state), losses.sum()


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


def _at_dense_layers(
    change: Callable[[tuple[str, ...], jax.Array], jax.Array],
) -> AbstractContextManager[None]:
    """Pass each dense layer's path and output through `change`."""

    def intercept(method: Callable[..., Any], args: Any, kwargs: Any, context: Any) -> Any:
        output = method(*args, **kwargs)
        is_layer = isinstance(context.module, nn.Dense) and context.method_name == "__call__"
        return change(context.module.path, output) if is_layer else output

    return nn.intercept_methods(intercept)


@jax.custom_jvp
def _known(computed: jax.Array, value: jax.Array) -> jax.Array:
    """`value`, with the derivative of `computed`, which the compiler then need not compute a second time."""
    return value


_known.defjvp(lambda primals, tangents: (primals[1], tangents[0]))
