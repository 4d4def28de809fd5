"""The tagger as a Flax module, and its loss."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax

from ssn_jax.network.bases import BASES
from ssn_jax.network.encoder import Encoder, softmax
from ssn_jax.network.equations import logits, phrase_vector
from ssn_jax.network.module import FlaxLayers
from ssn_jax.settings import NetworkSettings
from ssn_jax.tagger.sentences import CLASSES, JUDGEMENTS, OUTPUTS, POINTERS
from ssn_jax.tagger.settings import TaggerSettings

_SIMILARITY = NetworkSettings(mapping_size=256, hidden_size=128)
_POINTER_WIDTH = 64
_POINTER_REACH = 16  # Words further apart than this are equally far.
_RARE = -2.5  # The log odds that every output starts from.
_CLASS_COST, _POINTER_COST = 0.1, 0.2


class Row(NamedTuple):
    """Sentences end to end. Any leading axes are batch axes.

    Attributes:
        tokens, positions: The published embeddings of the pieces and of their places, as (pieces, width).
        pooling: Averages each word's pieces: (words, pieces).
        numbers: Counts the words from 0: (words,).
        owners, word_owners: Which sentence each piece and each word is in, if there are several.
    """

    tokens: jax.Array
    positions: jax.Array
    pooling: jax.Array
    numbers: jax.Array
    owners: jax.Array | None = None
    word_owners: jax.Array | None = None


class Logits(NamedTuple):
    outputs: jax.Array  # (words, OUTPUTS)
    classes: jax.Array  # (words, CLASSES)
    pointers: jax.Array  # (words, POINTERS, words)

    def decided(self) -> tuple[jax.Array, jax.Array, jax.Array]:
        """The fields of `Tags`."""
        return nn.sigmoid(self.outputs), softmax(self.classes), self.pointers.argmax(axis=-1)


class Targets(NamedTuple):
    """What is known of each word. A weight of 0 leaves a target out; so does a row of zeros in `classes`."""

    outputs: jax.Array
    weights: jax.Array
    classes: jax.Array
    pointers: jax.Array
    pointer_weights: jax.Array


class TaggerNetwork(nn.Module):
    """The paper's network, with x1 the word in its sentence and x2 the word alone: its published embedding.

    What the sentence makes of a word thus gates the word's usual meaning. Plain layers over x1 give its
    class and its pointers, so that finding figures needs no parser.
    """

    settings: TaggerSettings

    @nn.compact
    def __call__(self, row: Row) -> Logits:
        settings = self.settings
        encoder = Encoder(BASES[settings.encoder], settings.dropout, settings.bfloat16, name="encoder")
        read = row.pooling @ encoder(row.tokens + row.positions, row.owners)[-1]
        read = nn.LayerNorm(name="read_norm")(read)
        read = nn.Dropout(settings.dropout, range(read.ndim - 2), deterministic=not self.has_rng("dropout"))(
            read
        )
        if settings.head == "similarity":
            alone = nn.LayerNorm(name="alone_norm")(row.pooling @ row.tokens)
            layers = FlaxLayers(
                self, nn.initializers.variance_scaling(0.5, "fan_in", "normal"), nn.initializers.zeros
            )
            judged = logits(
                _SIMILARITY, layers, phrase_vector(_SIMILARITY, layers, read, alone), len(JUDGEMENTS)
            )
        else:
            judged = nn.Dense(len(JUDGEMENTS), kernel_init=nn.initializers.zeros, name="output")(read)
        kinds = nn.Dense(len(OUTPUTS) - len(JUDGEMENTS), kernel_init=nn.initializers.zeros, name="kinds")(
            read
        )
        return Logits(
            jnp.concatenate([judged + _RARE, kinds], axis=-1),
            nn.Dense(len(CLASSES), kernel_init=nn.initializers.zeros, name="classes")(read),
            jnp.stack([_Pointer(name=name)(read, row) for name in POINTERS], axis=-2),
        )


class _Pointer(nn.Module):
    """Scores each word of the sentence as the one that a word points at: query . key + a bias by distance."""

    @nn.compact
    def __call__(self, read: jax.Array, row: Row) -> jax.Array:
        query, key = (nn.Dense(_POINTER_WIDTH, name=name)(read) for name in ("query", "key"))
        by_distance = self.param("distances", nn.initializers.zeros, (2 * _POINTER_REACH + 1,))
        away = jnp.clip(
            row.numbers[..., None, :] - row.numbers[..., :, None], -_POINTER_REACH, _POINTER_REACH
        )
        # Adam moves a weight by about its rate at each step, and a bias has further to go than a kernel.
        scores = query @ key.swapaxes(-2, -1) / _POINTER_WIDTH + 10 * jnp.take(
            by_distance, away + _POINTER_REACH
        )
        if row.word_owners is None:
            return scores
        return jnp.where(row.word_owners[..., :, None] == row.word_owners[..., None, :], scores, -1e9)


def loss(found: Logits, targets: Targets) -> jax.Array:
    """Weighted cross-entropy, for each place in the rows."""
    outputs = targets.weights * optax.sigmoid_binary_cross_entropy(found.outputs, targets.outputs)
    classes = optax.softmax_cross_entropy(found.classes, targets.classes)
    pointers = targets.pointer_weights * optax.softmax_cross_entropy_with_integer_labels(
        found.pointers, targets.pointers
    )
    return jnp.mean(outputs.sum(axis=-1) + _CLASS_COST * classes + _POINTER_COST * pointers.sum(axis=-1))
