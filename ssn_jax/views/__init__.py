"""Views: each turns a pair into two vectors, one for the adjective or verb and one for the noun."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rhetoric.runs.checks import require_one_of
from rhetoric.system.storage import Arrays
from ssn_jax.pairs import RELATIONS, Pair
from ssn_jax.settings import SystemSettings
from ssn_jax.views import embeddings
from ssn_jax.views.concreteness import MIDDLE_RATING, fit_concreteness, predict_concreteness
from ssn_jax.views.forms import as_read

# A value or two beside hundreds of others need to be larger than those to be noticed.
_WEIGHT = 2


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
    dense_word = settings.vectors.dense_attributes or (network.kind == "ssn" and not network.mapping)
    word, noun = _encode_skipgram(settings, fitted, pairs)

    def widen(side: Side) -> Side:
        return Side(side.table @ fitted["basis"], side.rows)

    return widen(word) if dense_word else word, widen(noun) if dense_word or gated else noun


def _encode_concreteness(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
    def embed(words: list[str]) -> np.ndarray:
        return _WEIGHT * (predict_concreteness(settings.vectors, fitted, words) - MIDDLE_RATING)

    return per_word([pair.word for pair in pairs], embed), per_word([pair.noun for pair in pairs], embed)


def _encode_relation(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
    """One-hot, beside the word. No relation is all zeros, which dropout teaches the network to read."""
    rows = np.array([(*RELATIONS, None).index(pair.relation) for pair in pairs], np.int32)
    table = _WEIGHT * np.eye(len(RELATIONS) + 1, len(RELATIONS), dtype=np.float32)
    return Side(table, rows), Side(np.zeros((1, 1), np.float32), np.zeros_like(rows))


def _fit_encoders(settings: SystemSettings) -> Arrays:
    from ssn_jax.views.contextual import fit_projections

    return fit_projections(settings.encoder)


def _encode_phrase(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
    """The two words, read together."""
    from ssn_jax.views.contextual import in_frame, read

    words, nouns = zip(*map(in_frame, pairs), strict=True)
    return (
        per_pair(read(settings.encoder, fitted, words, side="word")),
        per_pair(read(settings.encoder, fitted, nouns, side="noun")),
    )


def _encode_context(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
    """The word in its sentence, against the word alone."""
    from ssn_jax.views.contextual import alone, in_sentence, read

    embed = partial(read, settings.encoder, fitted, side="word")
    return (
        per_pair(embed([in_sentence(pair) for pair in pairs])),
        per_word([pair.word for pair in pairs], lambda words: embed([alone(word) for word in words])),
    )


def _encode_word(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
    """The vector of the adjective or verb on both sides, for data that names no noun."""
    word, _ = _encode_skipgram(settings, fitted, pairs)
    return word, word


VIEWS = {
    "skipgram": View(lambda settings: embeddings.fit_reduction(settings.vectors), _encode_skipgram),
    "attribute": View(lambda settings: embeddings.fit_attributes(settings.vectors), _encode_attribute),
    "word": View(lambda settings: embeddings.fit_reduction(settings.vectors), _encode_word),
    "concreteness": View(lambda settings: fit_concreteness(settings.vectors), _encode_concreteness),
    "relation": View(lambda settings: {}, _encode_relation),
    "phrase": View(_fit_encoders, _encode_phrase),
    "context": View(_fit_encoders, _encode_context),
}


def group_arrays(prefix: str, groups: Sequence[Arrays]) -> Arrays:
    return {
        f"{prefix}{place}/{name}": array
        for place, group in enumerate(groups)
        for name, array in group.items()
    }


def ungroup_arrays(prefix: str, arrays: Arrays, count: int) -> list[Arrays]:
    starts = [f"{prefix}{place}/" for place in range(count)]
    return [
        {name.removeprefix(start): arrays[name] for name in arrays if name.startswith(start)}
        for start in starts
    ]


def named_view(name: str) -> View:
    """One of VIEWS, or for "a+b" the vectors of a and b side by side."""
    parts = [part.strip() for part in name.split("+")]
    for part in parts:
        require_one_of("views", part, VIEWS)
    if len(parts) == 1:
        return VIEWS[parts[0]]

    def fit(settings: SystemSettings) -> Arrays:
        return group_arrays("part", [VIEWS[part].fit(settings) for part in parts])

    def encode_joined(settings: SystemSettings, fitted: Arrays, pairs: Sequence[Pair]) -> Sides:
        own = ungroup_arrays("part", fitted, len(parts))
        encoded = [VIEWS[part].encode(settings, one, pairs) for part, one in zip(parts, own, strict=True)]
        return _side_by_side([word for word, _ in encoded]), _side_by_side([noun for _, noun in encoded])

    return View(fit, encode_joined)


def _side_by_side(sides: Sequence[Side]) -> Side:
    rows = np.zeros(len(sides[0].rows), np.int64)
    for side in sides:
        _, examples, rows = np.unique(
            rows * len(side.table) + side.rows, return_index=True, return_inverse=True
        )
    return Side(np.hstack([side.table[side.rows[examples]] for side in sides]), rows.astype(np.int32))


def fit_views(settings: SystemSettings) -> list[Arrays]:
    views = [named_view(name) for name in settings.views]  # Every name is checked before any work starts.
    return [view.fit(settings) for view in views]


def encode(settings: SystemSettings, fitted: Sequence[Arrays], pairs: Sequence[Pair]) -> list[Sides]:
    pairs = as_read(settings, pairs)
    return [
        named_view(name).encode(settings, one, pairs)
        for name, one in zip(settings.views, fitted, strict=True)
    ]
