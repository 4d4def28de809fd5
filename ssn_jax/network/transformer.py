"""The forward pass of RoBERTa and MPNet over their published safetensors weights, without PyTorch.

Texts are packed end to end into rows of one fixed shape and kept apart by the attention mask, so that
one compilation of one layer serves every layer and every text, and almost nothing is spent on padding.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

ROW_TOKENS = 128
BATCH_ROWS = 4
HEAD_WIDTH = 64
FIRST_POSITION = 2  # Both models number positions from their padding id plus one.

Floats = NDArray[np.float32]
Affine = tuple[jax.Array, jax.Array]

_SHARED_PARTS = {"expand": "intermediate.dense", "contract": "output.dense", "last_norm": "output.LayerNorm"}
_ROBERTA_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
}
_MPNET_PARTS = {
    "query": "attention.attn.q",
    "key": "attention.attn.k",
    "value": "attention.attn.v",
    "merge": "attention.attn.o",
    "first_norm": "attention.LayerNorm",
}


@dataclass(frozen=True)
class Transformer:
    """A frozen encoder's weights."""

    token_table: Floats
    position_table: Floats
    embedding_norm: Affine
    distance_bias: jax.Array  # (heads, ROW_TOKENS, ROW_TOKENS); zero for RoBERTa
    layers: tuple[dict[str, Affine], ...]

    @classmethod
    def from_weights(cls, published: Mapping[str, Floats]) -> "Transformer":
        """Arrange the tensors of a Hugging Face checkpoint."""
        weights = {name.removeprefix("roberta."): tensor for name, tensor in published.items()}

        def affine(name: str) -> Affine:
            return jnp.asarray(weights[f"{name}.weight"].T), jnp.asarray(weights[f"{name}.bias"])

        tokens = weights["embeddings.word_embeddings.weight"]
        positions = weights["embeddings.position_embeddings.weight"][FIRST_POSITION:]
        if (by_bucket := weights.get("encoder.relative_attention_bias.weight")) is not None:
            parts, bias = _MPNET_PARTS, by_bucket[_distance_buckets()].transpose(2, 0, 1)
        else:
            parts, bias = _ROBERTA_PARTS, np.zeros((1, ROW_TOKENS, ROW_TOKENS), np.float32)
            positions = positions + weights["embeddings.token_type_embeddings.weight"]
        depth = sum(name.endswith(".intermediate.dense.bias") for name in weights)
        layers = tuple(
            {part: affine(f"encoder.layer.{index}.{name}") for part, name in (parts | _SHARED_PARTS).items()}
            for index in range(depth)
        )
        return cls(tokens, positions, affine("embeddings.LayerNorm"), jnp.asarray(bias), layers)

    def hidden_states(
        self, texts: Sequence[Sequence[int]], layers: Sequence[int]
    ) -> Iterator[tuple[int, Floats]]:
        """Yield each text's index and its (layers, tokens, width) states, in no fixed order.

        Texts are token ids, at most ROW_TOKENS of them. Layers count from 1.
        """
        rows = _pack([len(ids) for ids in texts])
        for first in range(0, len(rows), BATCH_ROWS):
            ids, positions, owners = np.zeros((3, BATCH_ROWS, ROW_TOKENS), np.int32)
            places = []
            for row, members in enumerate(rows[first : first + BATCH_ROWS]):
                end = 0
                for index in members:
                    start, end = end, end + len(texts[index])
                    ids[row, start:end] = texts[index]
                    positions[row, start:end] = np.arange(end - start)
                    owners[row, start:end] = index + 1
                    places.append((index, row, slice(start, end)))
            states = [_normalise(self.token_table[ids] + self.position_table[positions], self.embedding_norm)]
            for layer in self.layers[: max(layers)]:
                states.append(_apply_layer(layer, states[-1], owners, self.distance_bias))
            kept = np.stack([states[layer] for layer in layers])
            for index, row, tokens in places:
                yield index, kept[:, row, tokens]


def _pack(lengths: Sequence[int]) -> list[list[int]]:
    """Fill row after row with the longest text that still fits."""
    waiting: list[list[int]] = [[] for _ in range(ROW_TOKENS + 1)]
    for index, length in enumerate(lengths):
        waiting[length].append(index)
    rows = []
    while any(waiting):
        row, room = [], ROW_TOKENS
        for length in range(ROW_TOKENS, 0, -1):
            while waiting[length] and length <= room:
                row.append(waiting[length].pop())
                room -= length
        rows.append(row)
    return rows


def _distance_buckets() -> NDArray[np.int64]:
    """MPNet's 32 buckets: 16 a direction, exact up to 8 tokens apart and logarithmic from there to 128."""
    offset = np.arange(ROW_TOKENS)[None, :] - np.arange(ROW_TOKENS)[:, None]
    distance = np.abs(offset)
    far = np.minimum(8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(np.int64), 15)
    buckets: NDArray[np.int64] = 16 * (offset > 0) + np.where(distance < 8, distance, far)
    return buckets


@jax.jit
def _normalise(states: jax.Array, norm: Affine) -> jax.Array:
    centred = states - states.mean(-1, keepdims=True)
    scale, shift = (jnp.broadcast_to(part, states.shape) for part in norm)
    return centred * jax.lax.rsqrt((centred**2).mean(-1, keepdims=True) + 1e-5) * scale + shift


@jax.jit
def _apply_layer(
    layer: dict[str, Affine], states: jax.Array, owners: jax.Array, bias: jax.Array
) -> jax.Array:
    def dense(part: str, inputs: jax.Array) -> jax.Array:
        return inputs @ layer[part][0] + layer[part][1][None]

    flat = states.reshape(-1, states.shape[-1])
    query, key, value = (
        dense(part, flat).reshape(*owners.shape, -1, HEAD_WIDTH).swapaxes(1, 2)
        for part in ("query", "key", "value")
    )
    same_text = owners[:, None, :, None] == owners[:, None, None, :]
    logits = query @ key.swapaxes(2, 3) / HEAD_WIDTH**0.5 + bias[None]
    attended = jax.nn.softmax(jnp.where(same_text, logits, -1e9)) @ value
    flat = _normalise(flat + dense("merge", attended.swapaxes(1, 2).reshape(flat.shape)), layer["first_norm"])
    expanded = dense("expand", flat)
    activated = 0.5 * expanded * (1 + jax.lax.erf(expanded * 0.5**0.5))
    flat = _normalise(flat + dense("contract", activated), layer["last_norm"])
    return flat.reshape(states.shape)
