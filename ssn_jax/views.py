"""Views: each turns a pair into two vectors, one for the adjective or verb and one for the noun."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rhetoric.storage import Arrays
from ssn_jax import embeddings
from ssn_jax.pairs import Pair
from ssn_jax.settings import SystemSettings, require_one_of


class Side(NamedTuple):
    """Pair i has the vector `table[rows[i]]`, so a word's vector is stored once however often it occurs."""

    table: Any
    rows: Any


Sides = tuple[Side, Side]


def per_pair(vectors: np.ndarray) -> Side:
    return Side(vectors.astype(np.float32), np.arange(len(vectors), dtype=np.int32))


def per_word(words: Sequence[str], embed: Callable[[list[str]], np.ndarray]) -> Side:
    row_of: dict[str, int] = {}
    rows = np.array([row_of.setdefault(word, len(row_of)) for word in words], np.int32)
    return Side(embed(list(row_of)).astype(np.float32), rows)


def take(inputs: Sequence[Sides], examples: Any) -> list[tuple[Any, Any]]:
    """The network's input for some of the pairs. Works on NumPy and JAX arrays alike."""
    return [(one.table[one.rows[examples]], two.table[two.rows[examples]]) for one, two in inputs]


@dataclass(frozen=True)
class View:
    """`fit` returns what `encode` needs. That is saved with a model, so scoring needs no data set."""

    fit: Callable[[SystemSettings], Arrays]
    encode: Callable[[SystemSettings, Arrays, Sequence[Pair]], Sides]


def _encode_skipgram(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
    def embed(words: list[str]) -> np.ndarray:
        return embeddings.project(settings.vectors, fitted, words)

    return per_word([pair.word for pair in pairs], embed), per_word([pair.noun for pair in pairs], embed)


def _encode_attribute(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
    """A word that only linear layers read is given as its latent scores, which say the same in less."""
    network = settings.network
    gated = network.kind == "ssn" and network.gate
    dense_word = settings.vectors.dense_attributes or (gated and not network.mapping)
    word, noun = _encode_skipgram(settings, fitted, pairs)

    def widen(side: Side) -> Side:
        return Side(side.table @ fitted["basis"], side.rows)

    return widen(word) if dense_word else word, widen(noun) if dense_word or gated else noun


VIEWS = {
    "skipgram": View(lambda settings: embeddings.fit_reduction(settings.vectors), _encode_skipgram),
    "attribute": View(lambda settings: embeddings.fit_attributes(settings.vectors), _encode_attribute),
}


def fit_views(settings: SystemSettings) -> list[Arrays]:
    for name in settings.views:
        require_one_of("views", name, VIEWS)
    return [VIEWS[name].fit(settings) for name in settings.views]


def encode(settings: SystemSettings, fitted: Sequence[Arrays], pairs: Sequence[Pair]) -> list[Sides]:
    return [
        VIEWS[name].encode(settings, one, pairs) for name, one in zip(settings.views, fitted, strict=True)
    ]
