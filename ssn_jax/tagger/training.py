"""Fine-tuning the encoder and the tagger's head together, with checkpoints."""

import functools
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from tqdm import tqdm

from rhetoric.system.cache import entry_path, load_entry, save_entry
from rhetoric.system.storage import digest
from ssn_jax.network.bases import BASES
from ssn_jax.network.encoder import published_params
from ssn_jax.tagger.batches import inputs_of, plan, targets_of
from ssn_jax.tagger.examples import Examples
from ssn_jax.tagger.network import Row, TaggerNetwork, Targets, loss
from ssn_jax.tagger.settings import TaggerSettings

Params = dict[str, Any]

CHECKPOINT_SECONDS = 300.0
_WARM_UP = 0.06


class State(NamedTuple):
    params: Params
    optimiser: optax.OptState


def initial_params(settings: TaggerSettings, seed: int) -> Params:
    """The published encoder under a new head."""
    base = BASES[settings.encoder]
    row = Row(jnp.zeros((1, base.width)), jnp.zeros((1, base.width)), jnp.zeros((1, 1)), jnp.zeros(1, int))

    @jax.jit
    def head(key: jax.Array) -> Params:
        params = TaggerNetwork(settings).init(key, row)["params"]
        return {name: part for name, part in params.items() if name != "encoder"}

    return {**head(jax.random.key(seed)), "encoder": published_params(base)}


def optimiser(settings: TaggerSettings, steps: int) -> optax.GradientTransformation:
    """AdamW, warmed up and then decayed linearly. The lower a layer of the encoder, the less it moves."""
    depth = BASES[settings.encoder].layers

    def rate(path: Any) -> float:
        part, layer = path[0].key, path[1].key.removeprefix("layer")
        if part != "encoder":
            return settings.head_learning_rate
        return settings.learning_rate * settings.layer_decay ** (
            depth - 1 - (int(layer) if layer.isdigit() else 0)
        )

    def schedule(step: Any) -> jax.Array:
        return jnp.minimum((step + 1) / max(_WARM_UP * steps, 1), (steps - step) / ((1 - _WARM_UP) * steps))

    return optax.chain(
        optax.clip_by_global_norm(1.0),
        optax.adamw(schedule, b2=0.98, eps=1e-8, weight_decay=0.01),
        optax.stateless(
            lambda updates, _: jax.tree.map_with_path(lambda path, one: rate(path) * one, updates)
        ),
    )


def train(
    settings: TaggerSettings,
    sets: Sequence[Examples],
    passes: Sequence[int],
    params: Params,
    *,
    seed: int,
    reuse: bool = True,
) -> tuple[Params, np.ndarray]:
    """The trained parameters and the loss at each step. With `reuse`, it goes on from the last checkpoint."""
    sentences = [examples.sentences for examples in sets]
    batches = plan(sentences, passes, settings.batch_rows, seed)
    network, transform = TaggerNetwork(settings), optimiser(settings, len(batches))

    @functools.partial(jax.jit, donate_argnums=0)
    def step(
        state: State, frozen: Params, row: Row, targets: Targets, number: jax.Array
    ) -> tuple[State, jax.Array]:
        # Dropout draws millions of bits a step, and this generator is the quick one.
        key = jax.random.fold_in(jax.random.key(seed, impl="rbg"), number)

        def cost(params: Params) -> jax.Array:
            found: Any = network.apply({"params": _with_layers(params, frozen)}, row, rngs={"dropout": key})
            return loss(found, targets)

        value, gradient = jax.value_and_grad(cost)(state.params)
        updates, moments = transform.update(gradient, state.optimiser, state.params)
        trained: Any = optax.apply_updates(state.params, updates)
        return State(trained, moments), value

    path = _checkpoint_path(settings, sets, passes, params, seed)
    lowest = (
        ["norm", *(f"layer{index}" for index in range(settings.frozen_layers))]
        if settings.frozen_layers
        else []
    )
    params = jax.tree.map(jnp.array, params)
    frozen = {name: params["encoder"].pop(name) for name in lowest if name in params["encoder"]}
    state = State(params, transform.init(params))
    state, losses = _restore(path, state) if reuse else (state, [])
    saved_at = time.monotonic()
    for number in tqdm(
        range(len(losses), len(batches)), "training", len(batches), initial=len(losses), mininterval=10
    ):
        row, slots = inputs_of(batches[number], sentences, settings.batch_rows)
        state, value = step(state, frozen, row, targets_of(slots, sets, settings.batch_rows), number)
        losses.append(float(value))
        if (finished := len(losses) == len(batches)) or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            leaves = jax.tree.leaves(state.params if finished else state)
            save_entry(path, {"losses": np.array(losses)} | {str(at): leaf for at, leaf in enumerate(leaves)})
            saved_at = time.monotonic()
    return jax.device_get(_with_layers(state.params, frozen)), np.array(losses)


def _with_layers(params: Params, layers: Params) -> Params:
    return params | {"encoder": params["encoder"] | layers}


def _checkpoint_path(
    settings: TaggerSettings, sets: Sequence[Examples], passes: Sequence[int], params: Params, seed: int
) -> Path:
    data = [
        array
        for one in sets
        for array in (
            one.sentences.pieces,
            one.sentences.edges,
            one.weights,
            one.pointer_weights,
            *vars(one.targets).values(),
        )
    ]
    own = (
        replace(settings, start=None, teacher=None, passes={}, eight_bits=True, test=True),
        BASES[settings.encoder].revision,
        list(passes),
        seed,
    )
    return entry_path("checkpoints", __name__, digest(own, *data, *map(np.asarray, jax.tree.leaves(params))))


def _restore(path: Path, state: State) -> tuple[State, list[float]]:
    """A finished run keeps only its parameters, which are the first of the state's leaves."""
    if (entry := load_entry(path)) is None:
        return state, []
    leaves, layout = jax.tree.flatten(state)
    restored = [jnp.asarray(entry.get(str(at), leaf)) for at, leaf in enumerate(leaves)]
    return jax.tree.unflatten(layout, restored), entry["losses"].tolist()
