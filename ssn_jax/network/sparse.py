"""The paper's training, several times faster on a CPU, and with the same result as `Learner.epoch`.

The hinge gives no gradient inside its margin, where most examples soon are. So a step scores its batch, and
then differentiates only the few examples outside. If there are none, AdaDelta would only multiply its
averages by rho, and the next update makes up for that.
"""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp

from ssn_jax.network.epoch import Data, Learner, Params, State
from ssn_jax.settings import TrainingSettings

# Shapes are fixed at compile time, so the examples that have a gradient are padded to one of these shares.
_SHARES_OF_BATCH = (1 / 8, 3 / 8, 1)


def is_exact_for(training: TrainingSettings) -> bool:
    """Any other optimiser, and a running average, would move the weights in a step with no gradient."""
    is_papers = (training.optimiser, training.loss) == ("adadelta", "hinge") and training.margin > 0
    is_steady = training.schedule == "constant" and not training.warmup_epochs
    return is_papers and is_steady and not (training.options or training.dropout or training.smoothing)


@dataclass(frozen=True)
class SparseLearner(Learner):
    """Its state's `optimiser` has AdaDelta's two averages, and the count of batches since an update."""

    def start(self, params: Params, key: jax.Array) -> State:
        averages = (jax.tree.map(jnp.zeros_like, params),) * 2
        return super().start(params, key)._replace(optimiser=(averages, jnp.zeros(())))

    def step(self, state: State, data: Data, batch: jax.Array, epochs: jax.Array) -> tuple[State, jax.Array]:
        outputs: dict[tuple[str, ...], jax.Array] = {}
        with _at_dense_layers(outputs.setdefault):
            losses = self.losses(state.params, data, batch)
        active, places = jnp.sum(losses > 0), jnp.nonzero(losses, size=len(batch), fill_value=-1)[0]
        sizes = [math.ceil(len(batch) * share) for share in _SHARES_OF_BATCH]

        def loss_of_first(size: int, params: Params) -> jax.Array:
            chosen = places[:size]
            with _at_dense_layers(lambda path, output: _known(output, outputs[path][chosen])):
                return self.losses(params, data, jnp.where(chosen >= 0, batch[chosen], -1)).sum()

        def learn(state: State) -> State:
            branches = [jax.grad(partial(loss_of_first, size)) for size in sizes]
            gradient = jax.lax.switch(jnp.sum(active > jnp.array(sizes)), branches, state.params)
            averages, idle_steps = state.optimiser
            update = partial(_adadelta, self.training, self.training.rho**idle_steps)
            moved = jax.tree.map(update, state.params, gradient, *averages)
            params, averages = jax.tree.transpose(jax.tree.structure(gradient), None, moved)
            return state._replace(params=params, optimiser=(averages, jnp.zeros(())))

        def idle(state: State) -> State:
            averages, idle_steps = state.optimiser
            return state._replace(optimiser=(averages, idle_steps + 1))

        return jax.lax.cond(active > 0, learn, idle, state), losses.sum()


def _adadelta(
    training: TrainingSettings,
    decay: jax.Array,
    weights: jax.Array,
    gradient: jax.Array,
    *averages: jax.Array,
) -> tuple[jax.Array, tuple[jax.Array, jax.Array]]:
    """`optax.adadelta` after both averages have decayed, in the form that XLA runs in fewest passes."""
    rho, eps, (of_gradients, of_steps) = training.rho, training.eps, averages
    of_gradients = decay * rho * of_gradients + (1 - rho) * gradient * gradient
    ratio = (decay * of_steps + eps) / (of_gradients + eps)
    of_steps = decay * rho * of_steps + (1 - rho) * ratio * gradient * gradient
    return weights - training.learning_rate * jnp.sqrt(ratio) * gradient, (of_gradients, of_steps)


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
