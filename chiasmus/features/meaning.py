"""Features from word vectors. A ranker that gives them no weight never loads the vectors."""

import functools

import numpy as np
from numpy.typing import NDArray

from chiasmus.features.crossings import Crossings, feature
from rhetoric.parse.word_vectors import DEFAULT_VECTORS, default_vectors
from rhetoric.pretrained import spacy_model_path
from rhetoric.system.cache import cached_arrays
from rhetoric.system.storage import Arrays
from rhetoric.text.word_classes import Kind


def _distinct_pairs(c: Crossings) -> tuple[list[str], NDArray, NDArray]:
    """The words, each distinct pair of them, and the pair that each candidate's A and B make."""
    used = c.words.lower.take(c.candidates[:2].ravel()).compact()
    a, b = used.ids.reshape(2, -1).astype(np.int64)
    pairs, pair_of = np.unique(a * len(used.values) + b, return_inverse=True)
    return list(used.values), np.stack(np.divmod(pairs, len(used.values))), pair_of


def _both_content(c: Crossings) -> NDArray:
    return c.is_(Kind.CONTENT, c.a) & c.is_(Kind.CONTENT, c.b)


@feature(+1, "{A} and {B} are akin or opposed in meaning")
def relatedness(c: Crossings) -> NDArray:
    """The cosine of two content words, if positive. Opposites are as close in these vectors as synonyms."""
    words, (a, b), pair_of = _distinct_pairs(c)
    vectors = default_vectors().lookup(words)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.einsum("pd,pd->p", vectors[a], vectors[b]).clip(0)[pair_of] * _both_content(c)


@feature(+1, "neither {A} nor {B} is a common word")
def rarity(c: Crossings) -> NDArray:
    """log10 of the frequency rank of the commoner word."""
    words, pairs, pair_of = _distinct_pairs(c)
    rows, ranks = default_vectors().rows(words), _frequency_ranks()
    return np.log10(1 + np.where(rows < 0, ranks.max(), ranks[rows]))[pairs].min(axis=0)[pair_of]


@functools.cache
def _frequency_ranks() -> NDArray:
    """For each row of the vector table. The model lists its words from the most frequent down."""

    def build() -> Arrays:
        import srsly

        rows = list(srsly.read_msgpack(spacy_model_path(DEFAULT_VECTORS) / "vocab" / "key2row").values())
        ranks = np.full(len(default_vectors().table), len(rows), np.int32)
        np.minimum.at(ranks, rows, np.arange(len(rows)))
        return {"ranks": ranks}

    return cached_arrays("word-ranks", default_vectors().key, build)["ranks"]
