"""The optimisers, schedules and losses that conf/optimiser, conf/schedule and conf/loss choose between."""

import inspect
from collections.abc import Callable

import jax
import jax.numpy as jnp
import optax

from rhetoric.errors import UserError
from ssn_jax.settings import TrainingSettings


def optimiser_of(training: TrainingSettings) -> optax.GradientTransformation:
    """Any of optax's optimisers, by name. It gets `rho` and `eps` if it has them."""
    make = getattr(optax, training.optimiser, None)
    accepted = inspect.signature(make).parameters if inspect.isfunction(make) else {}
    if make is None or "learning_rate" not in accepted:
        raise UserError(f"training.optimiser: optax has no optimiser {training.optimiser!r}; try adam or sgd")
    if unknown := [name for name in training.options if name not in accepted]:
        raise UserError(
            f"training.options: {training.optimiser} has no {unknown[0]}; choose from {', '.join(accepted)}"
        )
    own = {name: getattr(training, name) for name in ("learning_rate", "rho", "eps") if name in accepted}
    return make(**own | training.options)


def try_optimiser(training: TrainingSettings) -> None:
    """One step on made-up weights, so that settings which optax cannot use are named before any work."""
    weights = jax.ShapeDtypeStruct((2, 2), jnp.float32)
    try:
        optimiser = optimiser_of(training)
        jax.eval_shape(lambda own: optimiser.update(own, optimiser.init(own), own), weights)
    except (TypeError, ValueError) as error:
        raise UserError(
            f"training.optimiser: {training.optimiser} cannot take a step ({str(error).splitlines()[0]}); "
            "check training.options, or choose one that needs only the gradient"
        ) from error


def schedule_of(training: TrainingSettings) -> Callable[[jax.Array], jax.Array | float]:
    """The share of the learning rate to use after so many epochs."""
    warmup, length = training.warmup_epochs, training.decay_epochs or training.max_epochs
    decay = {
        "constant": optax.constant_schedule(1.0),
        "linear": optax.linear_schedule(1.0, 0.0, length),
        "cosine": optax.cosine_decay_schedule(1.0, length),
    }[training.schedule]
    return (
        optax.join_schedules([optax.linear_schedule(0.0, 1.0, warmup), decay], [warmup]) if warmup else decay
    )


def example_losses(
    training: TrainingSettings, output: Callable[[str], jax.Array], labels: jax.Array
) -> jax.Array:
    """`output` runs a method of the network: "__call__" for its scores, or "logits".

    The hinge is (label - score)^2 where the error is above the margin, and else 0 (equation 11).
    """
    if training.loss == "cross_entropy":
        return optax.sigmoid_binary_cross_entropy(output("logits"), labels)
    errors = labels - output("__call__")
    return jnp.where(jnp.abs(errors) > training.margin, errors**2, 0.0)
