"""The paper's two kinds of word representation, each an affine map of pretrained word vectors."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError
from rhetoric.parse.word_vectors import WordVectors, default_vectors
from rhetoric.runs.checks import require
from rhetoric.system.cache import cached_arrays
from rhetoric.system.downloads import fetch
from rhetoric.system.storage import Arrays, digest
from ssn_jax.settings import VectorSettings
from ssn_jax.views.vector_files import read_vectors

# Principal axes are estimated from at most this many rows, spread evenly over the table.
_PCA_ROWS = 100_000


def word_vectors(settings: VectorSettings) -> WordVectors:
    return read_vectors(Path(settings.file).expanduser()) if settings.file else default_vectors()


def unknown_words(settings: VectorSettings, words: Iterable[str]) -> list[str]:
    """The distinct words that have no vector, in the order given."""
    distinct = list(dict.fromkeys(filter(None, words)))
    return [
        word for word, row in zip(distinct, word_vectors(settings).rows(distinct), strict=True) if row < 0
    ]


def project(settings: VectorSettings, fitted: Arrays, words: Sequence[str]) -> np.ndarray:
    """Each word's `vector @ matrix + offset`, or its vector if there is no map. Unknown words are 0."""
    vectors = word_vectors(settings).lookup(words)
    if not fitted:
        return vectors
    return (vectors @ fitted["matrix"] + fitted["offset"]) * vectors.any(axis=1, keepdims=True)


def fit_reduction(settings: VectorSettings) -> Arrays:
    """The map on to the first `dimensions` principal axes. Vectors no wider than that stay as they are."""
    vectors = word_vectors(settings)
    if settings.dimensions is None or settings.dimensions >= vectors.table.shape[1]:
        return {}

    def build() -> Arrays:
        sample = np.array(vectors.table[:: -(-len(vectors.table) // _PCA_ROWS)])
        mean = sample.mean(axis=0)
        sample -= mean
        matrix = principal_axes(sample, settings.dimensions)
        return {"matrix": matrix, "offset": -mean @ matrix}

    return cached_arrays("reductions", digest(vectors.key, settings.dimensions), build)


def principal_axes(centred: np.ndarray, count: int | None) -> np.ndarray:
    """The directions in which the rows vary most, as columns."""
    axes = np.linalg.eigh((centred.T @ centred).astype(np.float64)).eigenvectors[:, ::-1]
    return _with_fixed_signs(axes[:, :count]).astype(np.float32)


def _with_fixed_signs(columns: np.ndarray) -> np.ndarray:
    """An eigenvector's sign is up to the linear algebra library; results should not be."""
    return columns * np.sign(columns[np.abs(columns).argmax(axis=0), np.arange(columns.shape[1])])


def fit_attributes(settings: VectorSettings) -> Arrays:
    """Partial least squares from word vectors to McRae's 2,526 attributes (Fagarasan et al. 2015).

    The map gives a word's latent scores; `scores @ basis` is its attribute vector. The basis is
    orthonormal, with one row per component and one for the mean, so both forms have the same lengths and
    angles. They are scaled to the word vectors' mean length, which suits N(0, 0.1) initial weights.
    """
    norms = fetch("mcrae/CONCS_FEATS_concstats_brm.txt")
    reduction = fit_reduction(settings)

    def build() -> Arrays:
        from sklearn.cross_decomposition import PLSRegression

        concepts, frequencies = _read_norms(norms)
        vectors = project(settings, reduction, concepts).astype(np.float64)
        known = vectors.any(axis=1)
        vectors, frequencies = vectors[known], frequencies[known]
        rank, width = settings.attribute_rank, vectors.shape[1]
        require(rank <= width, "vectors.attribute_rank", rank, f"at most the vectors' {width} dimensions")
        if len(vectors) <= rank:
            raise UserError(
                f"{settings.file}: only {len(vectors)} of McRae's concepts have a vector, too few for "
                f"vectors.attribute_rank={rank}; use a larger vocabulary or a lower rank"
            )
        regression = PLSRegression(rank, scale=False).fit(vectors, frequencies)
        matrix, offset = regression.coef_.T, regression.predict(np.zeros((1, width)))[0]
        scale = (
            np.linalg.norm(vectors, axis=1).mean() / np.linalg.norm(vectors @ matrix + offset, axis=1).mean()
        )
        if reduction:
            matrix, offset = reduction["matrix"] @ matrix, reduction["offset"] @ matrix + offset
        directions = np.linalg.svd(np.vstack([matrix, offset]), full_matrices=False).Vh[: rank + 1]
        columns = _with_fixed_signs(directions.T)
        fitted = {"matrix": scale * matrix @ columns, "offset": scale * offset @ columns, "basis": columns.T}
        return {name: np.ascontiguousarray(array, np.float32) for name, array in fitted.items()}

    key = digest(word_vectors(settings).key, settings.dimensions, settings.attribute_rank, norms)
    return cached_arrays("attributes", key, build)


def _read_norms(path: Path) -> tuple[list[str], np.ndarray]:
    """Concepts and their production frequencies. The senses of a word such as bat_(animal) are added up."""
    with path.open(encoding="latin-1", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    concepts, concept_of = np.unique(
        [re.sub(r"_\(.*", "", row["Concept"]) for row in rows], return_inverse=True
    )
    features, feature_of = np.unique([row["Feature"] for row in rows], return_inverse=True)
    frequencies = np.zeros((len(concepts), len(features)))
    np.add.at(frequencies, (concept_of, feature_of), [float(row["Prod_Freq"]) for row in rows])
    return concepts.tolist(), frequencies
