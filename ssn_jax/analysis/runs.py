"""Finished runs as found on disk, named by the settings in which they differ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from rhetoric.errors import UserError
from rhetoric.runs.results import Row, read_results
from rhetoric.system.storage import CONF_DIR
from ssn_jax.analysis.predictions import Predictions, load_predictions

# Settings that do not change what a system does.
_COSMETIC = (
    "name",
    "reuse",
    "wandb",
    "published",
    "other_authors",
    "systems",
    "task",
    "tagger",
    "training.vmap",
)


@dataclass(frozen=True, eq=False)
class Entry:
    """One row of one run. `settings` is flat: {"network.hidden_size": 50, ...}."""

    name: str
    run_dir: Path
    row: Row
    settings: dict[str, Any]
    predictions: Predictions

    @property
    def test_set(self) -> tuple[tuple[str, float], ...]:
        return tuple(zip(self.predictions.phrases.tolist(), self.predictions.labels.tolist(), strict=True))


def find_entries(folders: Sequence[Path]) -> tuple[list[Entry], list[Path]]:
    """The systems in runs and sweep folders, and the runs there that never finished."""
    entries: list[Entry] = []
    unfinished: list[Path] = []
    seen = set()
    for folder in folders:
        runs = sorted((path.parent for path in folder.rglob("results.json")), key=_natural_order)
        runs = [run_dir for run_dir in runs if not run_dir.name.startswith(".unfinished-")]
        found = [entry for run_dir in runs for entry in _entries(run_dir)]
        if not found:
            raise UserError(
                f"{folder}: no finished metaphor run here; name a folder that ssn_jax.train wrote"
            )
        entries += [entry for entry in found if entry.run_dir.resolve() not in seen]
        seen |= {run_dir.resolve() for run_dir in runs}
        unfinished += sorted(path.parent for path in folder.rglob(".hydra") if path.parent not in runs)
    return _named_apart(entries), unfinished


def varying_settings(entries: Sequence[Entry]) -> list[str]:
    keys = dict.fromkeys(key for entry in entries for key in entry.settings)
    return [key for key in keys if len({str(entry.settings.get(key)) for entry in entries}) > 1]


def _natural_order(path: Path) -> list[str]:
    return [part.zfill(8) if part.isdigit() else part for part in path.parts]


def _entries(run_dir: Path) -> Iterator[Entry]:
    for row in read_results(run_dir):
        if predictions := load_predictions(run_dir, row["name"]):
            try:
                config = yaml.safe_load((run_dir / "config.yaml").read_bytes())
                settings = _flat(config) | _flat(config["systems"].get(row["name"]) or {})
            except (yaml.YAMLError, KeyError, AttributeError) as error:
                raise UserError(
                    f"{run_dir / 'config.yaml'}: damaged; copy it again or repeat the run"
                ) from error
            yield Entry(row["name"], run_dir, row, settings, _in_phrase_order(predictions))


def _flat(config: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in config.items():
        if f"{prefix}{key}" not in _COSMETIC:
            flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value}
    return flat


def _in_phrase_order(predictions: Predictions) -> Predictions:
    """So that cross-validations with different folds can still be compared pair by pair."""
    order = np.lexsort((predictions.labels, predictions.phrases))
    phrases, labels, scores = (
        predictions.phrases[order],
        predictions.labels[order],
        predictions.scores[:, order],
    )
    return replace(predictions, phrases=phrases, labels=labels, scores=scores)


def _implied(entry: Entry, keys: Sequence[str]) -> set[str]:
    """The settings that came with an optimiser, schedule or loss that its name shows."""
    implied = set()
    for group in ("optimiser", "schedule", "loss"):
        path = CONF_DIR / group / f"{entry.settings.get(own := f'training.{group}')}.yaml"
        if own in keys and path.is_file():
            preset = _flat(yaml.safe_load(path.read_bytes()))
            implied |= {
                key for key, value in preset.items() if key != own and entry.settings.get(key) == value
            }
    return implied


def _named_apart(entries: list[Entry]) -> list[Entry]:
    """Add to a repeated name the settings that differ, and then, if that is not enough, its folder."""
    named = []
    for entry in entries:
        keys = varying_settings([other for other in entries if other.name == entry.name])
        differences = [
            f"{key.removeprefix('network.').removeprefix('training.')}={entry.settings.get(key)}"
            for key in keys
            if key in entry.settings and key not in _implied(entry, keys)
        ]
        named.append(replace(entry, name=" ".join([entry.name, *differences])))
    counts = Counter(entry.name for entry in named)
    return [
        replace(one, name=f"{one.name} ({one.run_dir})") if counts[one.name] > 1 else one for one in named
    ]
