"""Word vectors as a memory-mapped table, so that a look-up reads only the rows it needs."""

import functools
import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import xxhash

from rhetoric.pretrained import MODEL_VERSION, loading, spacy_model_path
from rhetoric.system.cache import cached_arrays
from rhetoric.system.storage import Arrays

DEFAULT_VECTORS = "en_core_web_lg"


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`table` has the most frequent words first. `key` names the content, for caches."""

    key: str
    table: np.ndarray
    sorted_hashes: np.ndarray
    row_of_hash: np.ndarray

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """Each word's row whatever its letter case, or -1 where it has none."""
        hashes = _hashes(words)
        places = np.searchsorted(self.sorted_hashes, hashes).clip(max=len(self.sorted_hashes) - 1)
        return np.where(self.sorted_hashes[places] == hashes, self.row_of_hash[places], -1)

    def lookup(self, words: Iterable[str]) -> np.ndarray:
        """One vector a word; zeros for an unknown word."""
        rows = self.rows(words)
        vectors = np.asarray(self.table[rows])
        vectors[rows < 0] = 0
        return vectors


def _hashes(words: Iterable[str]) -> np.ndarray:
    folded = (unicodedata.normalize("NFKC", word).lower().encode(errors="replace") for word in words)
    return np.fromiter(map(xxhash.xxh3_64_intdigest, folded), np.uint64)


def index_words(words: Sequence[str], rows: np.ndarray) -> Arrays:
    """The index fields of `WordVectors`. Among spellings of a word, lower case wins, then the first row."""
    order = np.lexsort((rows, np.array([word != word.lower() for word in words])))
    hashes, first = np.unique(_hashes(words)[order], return_index=True)
    return {"sorted_hashes": hashes, "row_of_hash": rows[order][first].astype(np.int32)}


@functools.cache
def default_vectors() -> WordVectors:
    """The 300-dimensional vectors of en_core_web_lg. Only the first use ever imports spaCy."""
    vocab = spacy_model_path(DEFAULT_VECTORS) / "vocab"

    def build_index() -> Arrays:
        import srsly
        from spacy.strings import get_string_id

        row_of_id = srsly.read_msgpack(vocab / "key2row")
        words = json.loads((vocab / "strings.json").read_bytes())
        rows = np.array([row_of_id.get(get_string_id(word), -1) for word in words])
        return index_words([word for word, row in zip(words, rows, strict=True) if row >= 0], rows[rows >= 0])

    key = f"{DEFAULT_VECTORS}-{MODEL_VERSION}"
    with loading(vocab.parent):
        table = np.load(vocab / "vectors", mmap_mode="r")
        return WordVectors(key, table, **cached_arrays("word-index", key, build_index))
