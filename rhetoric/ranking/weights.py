"""A ranker is a weight for each feature, kept in a small YAML file."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from rhetoric.errors import UserError, newer_format
from rhetoric.system.decoding import decode
from rhetoric.system.storage import write_text

FORMAT = 1
RUN_FILE = "weights.yaml"
# Scores are single-precision sums, exact to three decimals only while they stay in the thousands.
MAX_WEIGHT = 1000

_MAX_FILE_BYTES = 100_000
_KEYS = ("format", "figure", "base", "match", "threshold", "weights")


@dataclass(frozen=True)
class Family:
    """What the rankers of one figure share.

    Attributes:
        features: The names of all that may be weighted, in order.
        built_in: The folder of its built-in weights files.
        matches: What a file's `match` may be.
    """

    figure: str
    features: tuple[str, ...]
    built_in: Path
    matches: tuple[str, ...]

    @property
    def built_in_names(self) -> list[str]:
        return sorted(path.stem for path in self.built_in.glob("*.yaml"))

    def check_feature(self, name: object, place: str) -> str:
        if name not in self.features:
            close = difflib.get_close_matches(str(name), self.features, n=1)
            fix = f"did you mean {close[0]}?" if close else f"`{self.figure} features` lists them"
            raise UserError(f"{place}: there is no feature {name}; {fix}")
        return str(name)


@dataclass(frozen=True)
class Ranker:
    """
    Attributes:
        match: When two tokens are the same word: "lemma" by spaCy's lemmas, as in the paper, or "root" by
            their spelling, which needs no parse and also pairs near derivations.
        threshold: The score from which a hit is counted in a work's rate.
    """

    family: Family = field(repr=False)
    name: str
    match: str
    threshold: float
    weights: Mapping[str, float]

    @property
    def features(self) -> list[str]:
        """Those that have a weight, in the table's order."""
        return [name for name in self.family.features if self.weights.get(name)]

    def vector(self, features: Iterable[str]) -> NDArray[np.float32]:
        return np.array([self.weights.get(name, 0.0) for name in features], np.float32)

    def with_vector(self, features: Iterable[str], weights: NDArray[np.floating]) -> "Ranker":
        """With these weights and no others."""
        return replace(
            self, weights=dict(zip(features, weights.astype(float).round(4).tolist(), strict=True))
        )

    def with_threshold(self, threshold: float | None) -> "Ranker":
        return (
            self if threshold is None else replace(self, threshold=check_number(threshold, "the threshold"))
        )

    def with_weights(self, changes: Mapping[str, Any], place: str = "weights") -> "Ranker":
        checked = {
            self.family.check_feature(name, place): check_number(value, f"{place}: {name}")
            for name, value in changes.items()
        }
        return replace(self, weights={**self.weights, **checked})


def load_weights(family: Family, model: str | Path) -> Ranker:
    """A built-in ranker by name, a weights file, or the folder of a tuning run."""
    built_in = isinstance(model, str) and model in family.built_in_names
    path = family.built_in / f"{model}.yaml" if built_in else Path(model).expanduser()
    if path.is_dir():
        path /= RUN_FILE
    if not path.is_file():
        raise UserError(
            f"{path}: no such weights file; the built-in rankers are {', '.join(family.built_in_names)}"
        )
    content = _read(path)
    if content.get("figure", family.figure) != family.figure:
        raise UserError(
            f"{path}: these weights are for {content['figure']!s:.40}; give some for {family.figure}"
        )
    if "base" in content:
        if content["base"] not in family.built_in_names:
            raise UserError(f"{path}: base must be one of {', '.join(family.built_in_names)}")
        base = load_weights(family, content["base"])
        content = {"match": base.match, "threshold": base.threshold, **content}
    if content.get("match") not in family.matches:
        choices = " or ".join(f"`match: {match}`" for match in family.matches)
        raise UserError(f"{path}: needs {choices}, or a `base` ranker to take it from")
    threshold = check_number(content.get("threshold"), f"{path}: threshold")
    ranker = Ranker(family, path.stem, content["match"], threshold, base.weights if "base" in content else {})
    ranker = ranker.with_weights(content.get("weights") or {}, str(path))
    if not ranker.features:
        raise UserError(f"{path}: every weight is zero; give at least one feature a weight")
    return ranker


def save_ranker(ranker: Ranker, path: Path, comment: str) -> None:
    weights = {name: round(float(ranker.weights[name]), 4) for name in ranker.features}
    content = {"format": FORMAT, "figure": ranker.family.figure, "match": ranker.match}
    content |= {"threshold": ranker.threshold, "weights": weights}
    write_text(path, f"# {comment}\n" + yaml.safe_dump(content, sort_keys=False))


def check_number(value: Any, place: str) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)  # YAML reads 1e-3 as a string.
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) <= MAX_WEIGHT:
        shown = "a list" if isinstance(value, list | dict) else f"{value!r:.40}"
        raise UserError(f"{place} must be a number from -{MAX_WEIGHT} to {MAX_WEIGHT}, not {shown}")
    return number


def _read(path: Path) -> dict[str, Any]:
    not_ours = (
        f"{path}: not a weights file, which has `format: {FORMAT}` and `weights:`; a tuning run writes one"
    )
    if path.stat().st_size > _MAX_FILE_BYTES:
        raise UserError(not_ours)
    try:
        content = yaml.safe_load(decode(path.read_bytes(), str(path)))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise UserError(f"{place}: not valid YAML; write each weight as `  name: number`") from error
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise UserError(not_ours)
    if content["format"] > FORMAT:
        raise newer_format(path, content["format"])
    if unknown := [key for key in content if key not in _KEYS]:
        raise UserError(f"{path}: unknown key {unknown[0]}; the keys are {', '.join(_KEYS)}")
    if not isinstance(content.get("weights") or {}, dict):
        raise UserError(f"{path}: write each weight under `weights:` as `  name: number`")
    return content
