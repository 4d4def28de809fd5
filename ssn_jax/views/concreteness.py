"""How concrete a word is, predicted from its vector by a small network fitted to Brysbaert's ratings.

Fitted to nine tenths of the rated words, it correlates 0.89 with the rest; a linear fit gives 0.85.
"""

import csv
import warnings
from collections.abc import Sequence

import numpy as np

from rhetoric.errors import UserError
from rhetoric.system.cache import cached_arrays
from rhetoric.system.downloads import fetch
from rhetoric.system.storage import Arrays, digest
from ssn_jax.settings import VectorSettings
from ssn_jax.views.embeddings import word_vectors

MIDDLE_RATING = 3  # Ratings run from 1 (abstract) to 5 (concrete).
_INPUT_LENGTH = 8
_REGRESSION = {"hidden_layer_sizes": (128,), "alpha": 0.03, "max_iter": 12, "random_state": 0}
_FEWEST_WORDS = 200


def fit_concreteness(settings: VectorSettings) -> Arrays:
    """The regression's weights. A model keeps them, so scoring needs no ratings."""
    path, vectors = fetch("brysbaert/Concreteness_ratings_Brysbaert_et_al_BRM.txt"), word_vectors(settings)

    def build() -> Arrays:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        with path.open(encoding="utf-8", newline="") as file:
            rating_of = {row["Word"]: float(row["Conc.M"]) for row in csv.DictReader(file, delimiter="\t")}
        inputs = _of_one_length(vectors.lookup(rating_of))
        known = inputs.any(axis=1)
        if known.sum() < _FEWEST_WORDS:
            raise UserError(
                f"{settings.file}: only {known.sum()} of the words rated for concreteness have a vector; "
                "use a larger vocabulary, or leave that view out"
            )
        ratings = np.fromiter(rating_of.values(), np.float32) - MIDDLE_RATING
        with warnings.catch_warnings(
            action="ignore", category=ConvergenceWarning
        ):  # It stops early on purpose.
            regression = MLPRegressor(**_REGRESSION).fit(inputs[known], ratings[known])
        names = ("hidden", "output", "hidden_bias", "output_bias")
        return dict(zip(names, [*regression.coefs_, *regression.intercepts_], strict=True))

    return cached_arrays("concreteness", digest(vectors.key, path), build)


def predict_concreteness(settings: VectorSettings, fitted: Arrays, words: Sequence[str]) -> np.ndarray:
    """Each word's rating, as a column. A word with no vector gets the middle of the scale."""
    inputs = _of_one_length(word_vectors(settings).lookup(words))
    hidden = np.maximum(inputs @ fitted["hidden"] + fitted["hidden_bias"], 0)
    lead = hidden @ fitted["output"] + fitted["output_bias"]
    return MIDDLE_RATING + lead * inputs.any(axis=1, keepdims=True)


def _of_one_length(vectors: np.ndarray) -> np.ndarray:
    return _INPUT_LENGTH * vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
