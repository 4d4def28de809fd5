"""Every seed's score for every test pair: what a run keeps so that systems can be compared later."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from rhetoric.errors import newer_format
from rhetoric.render.records import as_csv
from rhetoric.system.storage import load_arrays, save_arrays, write_text
from ssn_jax.analysis.metrics import THRESHOLD, measure
from ssn_jax.pairs import Pair

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Predictions:
    """`scores` is (seeds, test pairs). `dev_f1` has one value a seed."""

    seeds: np.ndarray
    phrases: np.ndarray
    labels: np.ndarray
    scores: np.ndarray
    dev_f1: np.ndarray

    @property
    def metrics(self) -> dict[str, np.ndarray]:
        return measure(self.scores, self.labels)


def _path(run_dir: Path, name: str) -> Path:
    return run_dir / "predictions" / f"{name}.npz"


def save_predictions(predictions: Predictions, run_dir: Path, name: str) -> None:
    save_arrays(_path(run_dir, name), {"format": np.array(FORMAT), **vars(predictions)})


def load_predictions(run_dir: Path, name: str) -> Predictions | None:
    """None for a row that is not a trained system's."""
    if not (path := _path(run_dir, name)).exists():
        return None
    arrays = load_arrays(path)
    if arrays["format"] > FORMAT:
        raise newer_format(path, arrays["format"])
    return Predictions(*(arrays[field.name] for field in fields(Predictions)))


def save_examples(
    pairs: Sequence[Pair], scores: np.ndarray, run_dir: Path, name: str, threshold: float = THRESHOLD
) -> None:
    """For reading the errors: each example with its gold label, its score and its sentence."""
    rows = [
        {"word": pair.word, "noun": pair.noun, "relation": pair.relation, "gold": pair.label}
        | {"score": round(score, 4), "predicted": int(score >= threshold), "sentence": pair.sentence}
        for pair, score in zip(pairs, scores.tolist(), strict=True)
    ]
    write_text(_path(run_dir, name).with_suffix(".csv"), as_csv(rows))
