"""BERT, RoBERTa and MPNet as one Flax module, which loads their published weights."""

from functools import partial
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from ssn_jax.network.bases import ROW_TOKENS, Base

# Each part of a layer, with its published name in BERT and RoBERTa, and in MPNet if that differs.
_PUBLISHED_NAMES = {
    "query": ("attention.self.query", "attention.attn.q"),
    "key": ("attention.self.key", "attention.attn.k"),
    "value": ("attention.self.value", "attention.attn.v"),
    "merge": ("attention.output.dense", "attention.attn.o"),
    "first_norm": ("attention.output.LayerNorm", "attention.LayerNorm"),
    "expand": ("intermediate.dense",),
    "contract": ("output.dense",),
    "last_norm": ("output.LayerNorm",),
}


class Encoder(nn.Module):
    """From a row's embeddings, shaped (tokens, width), to its states after each layer.

    A row may hold several texts: a token attends only to those with the same number in `owners`. Dropout
    is on if the call is given a "dropout" key.
    """

    base: Base
    dropout: float = 0.0
    bfloat16: bool = False

    @nn.compact
    def __call__(self, embeddings: jax.Array, owners: jax.Array | None = None) -> list[jax.Array]:
        bias = (
            None
            if owners is None
            else jnp.where(owners[..., :, None] == owners[..., None, :], 0, -1e9)[..., None, :, :]
        )
        if self.base.distance_buckets:
            by_bucket = self.param(
                "distances", nn.initializers.zeros, (self.base.distance_buckets, self.base.heads)
            )
            size = embeddings.shape[-2]
            by_distance = by_bucket[_distance_buckets()[:size, :size]].transpose(2, 0, 1)
            by_distance = jnp.broadcast_to(by_distance, (*embeddings.shape[:-2], *by_distance.shape))
            bias = by_distance if bias is None else bias + by_distance
        states = [nn.LayerNorm(self.base.epsilon, name="norm")(embeddings)]
        for index in range(self.base.layers):
            states.append(
                _Layer(self.base, self.dropout, self.bfloat16, name=f"layer{index}")(states[-1], bias)
            )
        return states[1:]


class _Layer(nn.Module):
    base: Base
    dropout: float
    bfloat16: bool

    @nn.compact
    def __call__(self, states: jax.Array, bias: jax.Array | None) -> jax.Array:
        width, heads = self.base.width, self.base.heads
        dense = partial(nn.Dense, dot_general=_half_precision_dot if self.bfloat16 else None)
        # The rows of a batch share a mask. Drawing one for each would add an eighth to a step on a CPU.
        drop = nn.Dropout(self.dropout, range(states.ndim - 2), deterministic=not self.has_rng("dropout"))
        query, key, value = (
            dense(width, name=name)(states)
            .reshape(*states.shape[:-1], heads, width // heads)
            .swapaxes(-3, -2)
            for name in ("query", "key", "value")
        )
        logits = (query * (width // heads) ** -0.5) @ key.swapaxes(-2, -1)
        attended = (softmax(logits if bias is None else logits + bias) @ value).swapaxes(-3, -2)
        merged = dense(width, name="merge")(attended.reshape(states.shape))
        states = nn.LayerNorm(self.base.epsilon, name="first_norm")(states + drop(merged))
        expanded = dense(4 * width, name="expand")(states)
        contracted = dense(width, name="contract")(gelu(expanded))
        return nn.LayerNorm(self.base.epsilon, name="last_norm")(states + drop(contracted))


# These two are compiled by name, so that the export can make each a single operation.
@jax.jit
def gelu(inputs: jax.Array) -> jax.Array:
    return inputs * (1 + jax.lax.erf(inputs / 2**0.5)) * 0.5


@jax.jit
def softmax(inputs: jax.Array) -> jax.Array:
    return nn.softmax(inputs)


def published_params(base: Base) -> dict[str, Any]:
    """The parameters of `Encoder(base)` as they were published."""
    tensors = base.tensors()

    def part(*names: str) -> dict[str, np.ndarray]:
        name = next(name for name in names if f"{name}.bias" in tensors)
        weight = np.ascontiguousarray(tensors[f"{name}.weight"].T)
        return {"kernel" if weight.ndim == 2 else "scale": weight, "bias": tensors[f"{name}.bias"]}

    params: dict[str, Any] = {"norm": part("embeddings.LayerNorm")}
    for index in range(base.layers):
        params[f"layer{index}"] = {
            ours: part(*(f"encoder.layer.{index}.{name}" for name in names))
            for ours, names in _PUBLISHED_NAMES.items()
        }
    if base.distance_buckets:
        params["distances"] = tensors["encoder.relative_attention_bias.weight"]
    return params


def _distance_buckets() -> NDArray[np.int64]:
    """MPNet's 32 buckets: 16 a direction, exact up to 8 tokens apart and logarithmic from there to 128."""
    offset = np.arange(ROW_TOKENS)[None, :] - np.arange(ROW_TOKENS)[:, None]
    distance = np.abs(offset)
    far = np.minimum(8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(np.int64), 15)
    buckets: NDArray[np.int64] = 16 * (offset > 0) + np.where(distance < 8, distance, far)
    return buckets


def _half_precision_dot(inputs: jax.Array, kernel: jax.Array, *_: Any, **__: Any) -> jax.Array:
    """A dense layer's product, with its factors rounded to bfloat16 and its sums in single precision."""
    return _product(inputs.reshape(-1, len(kernel)), kernel).reshape(*inputs.shape[:-1], -1)


def _dot(left: jax.Array, right: jax.Array, right_axis: int = 0) -> jax.Array:
    rounded = left.astype(jnp.bfloat16), right.astype(jnp.bfloat16)
    return jax.lax.dot_general(*rounded, (([1], [right_axis]), ([], [])), preferred_element_type=jnp.float32)


def _product_gradients(
    factors: tuple[jax.Array, jax.Array], gradient: jax.Array
) -> tuple[jax.Array, jax.Array]:
    """On a CPU, XLA goes back to single precision for a transposed factor, so it is not shown one."""
    inputs, kernel = factors
    narrow, wide = sorted((inputs, gradient), key=lambda factor: factor.shape[1])
    product = _dot(jax.lax.optimization_barrier(narrow.T.ravel()).reshape(-1, len(narrow)), wide)
    if narrow is gradient:  # The narrower factor is the cheaper to transpose.
        product = jax.lax.optimization_barrier(product.ravel()).reshape(product.shape).T
    return _dot(gradient, kernel, right_axis=1), product


_product = jax.custom_vjp(lambda inputs, kernel: _dot(inputs, kernel))
_product.defvjp(lambda inputs, kernel: (_dot(inputs, kernel), (inputs, kernel)), _product_gradients)
