"""A trained model: one file that holds the settings, the fitted views and the weights."""

import functools
import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rhetoric.errors import UserError
from rhetoric.storage import Arrays, load_arrays, save_arrays
from ssn_jax.embeddings import unknown_words, word_vectors
from ssn_jax.metrics import THRESHOLD
from ssn_jax.pairs import Pair
from ssn_jax.settings import NetworkSettings, SystemSettings, settings_from_dict
from ssn_jax.views import encode, group_arrays, take, ungroup_arrays

FORMAT = 1
MODEL_FILE = "model.npz"

_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Model:
    """`members` are flat weights, best on development data first. The score is their mean.

    `calibration` is a slope and an intercept for the mean's log-odds. `find_threshold` is the score from
    which a pair in running text counts as a hit.
    """

    settings: SystemSettings
    fitted: list[Arrays]
    members: list[Arrays]
    calibration: tuple[float, float] | None = None
    find_threshold: float = THRESHOLD

    def score(self, pairs: Sequence[Pair]) -> np.ndarray:
        """A score from 0 to 1 for each pair. A word with no vector is read as zeros: see `unknown_words`."""
        mean = np.mean(self._apply(self.members, pairs, layer=None), axis=0)
        if self.calibration is None:
            return mean
        slope, intercept = self.calibration
        return 1 / (1 + np.exp(-slope * log_odds(mean) - intercept))

    def phrase_vectors(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The paper's layer m for each pair, from the best member's first view."""
        return self._apply(self.members[:1], pairs, layer="phrase")[0]

    def unknown_words(self, pairs: Sequence[Pair]) -> list[str]:
        return unknown_words(
            self.settings.vectors, (word for pair in pairs for word in (pair.word, pair.noun))
        )

    def cannot_read(self, words: Collection[str]) -> set[str]:
        """The words with no vector, and numbers and marks, whose vectors say nothing of use."""
        no_letters = {word for word in words if not any(map(str.isalpha, word))}
        return no_letters.union(unknown_words(self.settings.vectors, words))

    def _apply(self, members: Sequence[Arrays], pairs: Sequence[Pair], layer: str | None) -> np.ndarray:
        from flax.traverse_util import unflatten_dict

        if not pairs:
            return np.zeros((len(members), 0), np.float32)
        weights = [unflatten_dict(member, sep="/") for member in members]
        forward = _forward(self.settings.network, layer)
        inputs = encode(self.settings, self.fitted, pairs)
        blocks = np.resize(np.arange(len(pairs)), (-(-len(pairs) // _BLOCK), _BLOCK))
        batches = (take(inputs, block) for block in blocks)
        outputs = [np.stack([forward(params, batch) for params in weights]) for batch in batches]
        return np.concatenate(outputs, axis=1)[:, : len(pairs)]


def log_odds(scores: np.ndarray) -> np.ndarray:
    bounded = np.clip(scores, 1e-6, 1 - 1e-6)
    return np.log(bounded / (1 - bounded))


@functools.cache
def _forward(network: NetworkSettings, layer: str | None) -> Callable[..., Any]:
    import jax

    from ssn_jax.network import Network

    def forward(params: Any, views: Any) -> Any:
        scores, state = Network(network).apply(params, views, mutable="intermediates")
        return state["intermediates"]["view0"][layer][0] if layer else scores

    return jax.jit(forward)


def save_model(model: Model, path: Path) -> None:
    settings = asdict(model.settings)
    if model.settings.vectors.file:
        settings["vectors"]["file"] = str(Path(model.settings.vectors.file).expanduser().absolute())
    header = {
        "format": FORMAT,
        "settings": settings,
        "members": len(model.members),
        "calibration": model.calibration,
        "find_threshold": model.find_threshold,
        "vectors": word_vectors(model.settings.vectors).key,
    }
    arrays = {**group_arrays("view", model.fitted), **group_arrays("member", model.members)}
    save_arrays(path, {"header": np.array(json.dumps(header)), **arrays})


def load_model(path: Path | str) -> Model:
    """Load a model file, or the model of a run's folder."""
    path = Path(path)
    if path.is_dir():
        if not (path / MODEL_FILE).exists():
            found = ", ".join(map(str, sorted(path.glob("models/*.npz"))))
            fix = f"name one of {found}" if found else "name the folder that a training run printed"
            raise UserError(f"{path}: no {MODEL_FILE} here; {fix}")
        path = path / MODEL_FILE
    arrays = load_arrays(path)
    if "header" not in arrays:
        raise UserError(f"{path}: not a metaphor model; name a training run's folder or its {MODEL_FILE}")
    header = json.loads(str(arrays["header"]))
    if header["format"] > FORMAT:
        raise UserError(
            f"{path}: format {header['format']} is newer than this release reads; upgrade Rhetoric"
        )
    settings = settings_from_dict(header["settings"])
    file = settings.vectors.file
    if (file and not Path(file).exists()) or word_vectors(settings.vectors).key != header["vectors"]:
        raise UserError(
            f"{path}: trained on vectors in {file} that have moved or changed; put that file back"
        )
    fitted = ungroup_arrays("view", arrays, len(settings.views))
    members = ungroup_arrays("member", arrays, header["members"])
    calibration = header["calibration"] and tuple(header["calibration"])
    return Model(settings, fitted, members, calibration, header["find_threshold"])
