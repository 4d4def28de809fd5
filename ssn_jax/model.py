"""A trained model: one file that holds the settings, the fitted views and the weights."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError, newer_format
from rhetoric.system.storage import Arrays, load_arrays, save_arrays
from ssn_jax.analysis.metrics import THRESHOLD
from ssn_jax.network.equations import fusion, fusion_weights, phrase_vector, similarity
from ssn_jax.pairs import Pair
from ssn_jax.settings import SystemSettings, settings_from_dict
from ssn_jax.views import encode, group_arrays, take, ungroup_arrays
from ssn_jax.views.embeddings import unknown_words, word_vectors
from ssn_jax.views.forms import as_read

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
        mean = np.zeros(len(pairs), np.float32)
        inputs = encode(self.settings, self.fitted, pairs) if pairs else []
        for start in range(0, len(pairs), _BLOCK):
            block = slice(start, start + _BLOCK)
            views = take(inputs, block)
            mean[block] = np.mean([self._member_score(member, views) for member in self.members], axis=0)
        if self.calibration is None:
            return mean
        slope, intercept = self.calibration
        return _sigmoid(slope * log_odds(mean) + intercept)

    def phrase_vectors(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The paper's layer m for each pair, from the best member's first view."""
        view = take(encode(self.settings, self.fitted, pairs), slice(None))[0]
        return phrase_vector(self.settings.network, _SavedLayers(self.members[0], "params/view0/"), *view)

    def unknown_words(self, pairs: Sequence[Pair]) -> list[str]:
        read = as_read(self.settings, pairs)
        return unknown_words(
            self.settings.vectors, (word for pair in read for word in (pair.word, pair.noun))
        )

    def cannot_read(self, words: Collection[str]) -> set[str]:
        """The words with no vector, and numbers and marks, whose vectors say nothing of use."""
        no_letters = {word for word in words if not any(map(str.isalpha, word))}
        return no_letters.union(unknown_words(self.settings.vectors, words))

    def _member_score(self, member: Arrays, views: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        scores = [
            similarity(self.settings.network, _SavedLayers(member, f"params/view{place}/"), *view)
            for place, view in enumerate(views)
        ]
        return fusion(scores, fusion_weights(_SavedLayers(member, "params/"), len(views)))


@dataclass(frozen=True)
class _SavedLayers:
    """The layers of a member whose names begin with `prefix`, in NumPy."""

    member: Arrays
    prefix: str
    xp = np

    def dense(self, name: str, size: int, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weight(f"{name}/kernel") + self.weight(f"{name}/bias")

    def weight(self, name: str, shape: tuple[int, ...] = ()) -> np.ndarray:
        return self.member[self.prefix + name]

    def sigmoid(self, inputs: np.ndarray) -> np.ndarray:
        return _sigmoid(inputs)

    def softmax(self, inputs: np.ndarray) -> np.ndarray:
        powers = np.exp(inputs - inputs.max())
        return powers / powers.sum()


def _sigmoid(inputs: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(inputs / 2)) / 2  # This form cannot overflow.


def log_odds(scores: np.ndarray) -> np.ndarray:
    bounded = np.clip(scores, 1e-6, 1 - 1e-6)
    return np.log(bounded / (1 - bounded))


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
        raise newer_format(path, header["format"])
    header["settings"]["data"].setdefault("lemmas", True)  # Files of release 0.1.0 do not say.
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
