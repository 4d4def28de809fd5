"""Features: named columns over candidates, each defined once."""

import importlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chiasmus.candidates import Candidates
from chiasmus.features.crossings import FEATURES, Crossings
from chiasmus.syntax import Syntax
from rhetoric.text.arrays import Indices
from rhetoric.text.words import Words

# Importing a module adds its features to the table, in this order.
for _module in ("paper", "surface", "setting", "grammar", "meaning"):
    importlib.import_module(f"{__name__}.{_module}")

# Small enough that a batch's working arrays stay in the processor's cache.
_BATCH_CANDIDATES = 1 << 14


def feature_matrix(
    names: Sequence[str], words: Words, keys: Indices, syntax: Syntax | None, candidates: Candidates
) -> NDArray[np.float32]:
    """Values shaped (features, candidates). Tokens count as the same word where `keys` are equal."""
    matrix = np.empty((len(names), candidates.shape[1]), np.float32)
    for start in range(0, candidates.shape[1], _BATCH_CANDIDATES):
        batch = slice(start, start + _BATCH_CANDIDATES)
        crossings = Crossings(words, keys, syntax, candidates[:, batch])
        for row, name in enumerate(names):
            matrix[row, batch] = FEATURES[name].compute(crossings)
    return matrix
