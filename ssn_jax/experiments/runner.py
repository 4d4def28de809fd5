"""Turns a Hydra config into systems, and trains them with progress shown and results saved."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf
from tqdm import tqdm

from rhetoric.errors import UserError
from rhetoric.runs.checks import require
from rhetoric.runs.experiment import Outcome, Settings, checked
from rhetoric.runs.results import Row
from ssn_jax.analysis.predictions import save_examples, save_predictions
from ssn_jax.data.datasets import load_split
from ssn_jax.data.splits import Split
from ssn_jax.model import MODEL_FILE, save_model
from ssn_jax.network.recipes import try_optimiser
from ssn_jax.settings import SystemSettings
from ssn_jax.system import Result, run_system, words_without_vectors
from ssn_jax.tagger.settings import TaggerSettings
from ssn_jax.views import named_view

# Not `vectors`: the paper's are not published, so any others stand in for them.
_DEFINING = ("data", "views", "network", "training", "optimiser", "schedule", "loss")


@dataclass(frozen=True)
class TaggerRun:
    name: str = ""
    seeds: int = 1
    first_seed: int = 0
    reuse: bool | None = None
    tagger: TaggerSettings = field(default_factory=TaggerSettings)


@dataclass(frozen=True)
class ExperimentSettings(SystemSettings):
    """A system's settings, and those that say what to do with it."""

    task: str = "systems"
    systems: dict[str, Any] = field(default_factory=dict)
    other_authors: list[Any] = field(default_factory=list)
    curve_step: int = 500
    examples: int = 16
    phrases: int = 40
    tagger: TaggerSettings = field(default_factory=TaggerSettings)
    wandb: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, row in self.systems.items():
            require(isinstance(row, dict | None), f"systems.{name}", row, "a group of settings")
        for other in self.other_authors:
            require(isinstance(other, dict) and "name" in other, "other_authors", other, "rows with a name")
        require(self.curve_step >= 10, "curve_step", self.curve_step, "at least 10")
        require(self.examples >= 4, "examples", self.examples, "at least 4")
        require(10 <= self.phrases <= 200, "phrases", self.phrases, "between 10 and 200")


def table_rows(config: DictConfig, overridden: Collection[str], schema: type[Settings]) -> list[Settings]:
    """A row keeps what sets it apart. The command line's keys, `overridden`, change what all rows share."""
    resolved = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))
    base = {one.name: resolved[one.name] for one in fields(cast(Any, schema))}
    changes = {name: OmegaConf.create(row or {}) for name, row in resolved["systems"].items()}
    for key in overridden:
        values = [OmegaConf.select(row, key, default=...) for row in changes.values()]
        if values and ... not in values and key != "name":
            if any(value != values[0] for value in values):
                raise UserError(
                    f"each row of {config.name} sets its own {key}; change it in one, as systems.ROW.{key}"
                )
            for row in changes.values():
                OmegaConf.update(row, key, OmegaConf.select(config, key))
    return [
        checked(schema, OmegaConf.merge(base, OmegaConf.masked_copy(row, list(base)), {"name": name}))
        for name, row in (changes or {config.name: OmegaConf.create()}).items()
    ]


def _systems(config: DictConfig, overridden: Collection[str]) -> list[SystemSettings]:
    """A published figure stays only with the system and the data that it was published for."""

    def is_changed(name: str) -> bool:
        keys = (key.removeprefix(f"systems.{name}.") for key in overridden)
        return any(key.partition(".")[0] in _DEFINING and key != "training.vmap" for key in keys)

    return [
        replace(one, published={}) if one.data.file or is_changed(one.name) else one
        for one in table_rows(config, overridden, SystemSettings)
    ]


class Runner:
    """Every system's settings are checked on construction, before any work starts."""

    def __init__(self, config: DictConfig, run_dir: Path, overridden: Collection[str] = ()) -> None:
        self.run_dir = run_dir
        self.settings = checked(ExperimentSettings, config)
        for name, row in self.settings.systems.items():  # So that a mistyped key of either kind is named.
            checked(
                ExperimentSettings, OmegaConf.merge(OmegaConf.to_container(config), row or {}, {"name": name})
            )
        self.systems = _systems(config, overridden)
        self.taggers = table_rows(config, overridden, TaggerRun)
        single = self.settings.task in ("systems", "tagger") or len(self.systems) == 1
        require(single, "task", self.settings.task, "systems for a table of several systems")
        for system in self.systems:
            require(Path(system.name).name == system.name, "name", system.name, "a name with no slash in it")
            for view in system.views:
                named_view(view)
            try_optimiser(system.training)
        if "training.optimiser" in overridden and "training.learning_rate" not in overridden:
            raise UserError(
                "training.optimiser needs its own training.learning_rate; "
                "or write optimiser=adam, which brings one"
            )
        self._reported: set[str] = set()

    def train(self, settings: SystemSettings, *, split: Split | None = None) -> Result:
        split = split or load_split(settings.data)
        self._report_unknown_words(settings, split)
        trained = False

        def progress(finished: Iterator[Any], total: int) -> Iterable[Any]:
            nonlocal trained
            trained = True
            return tqdm(finished, desc=settings.name, total=total, unit=" networks", mininterval=1)

        result = run_system(settings, split=split, progress=progress)
        if not trained:
            print(f"{settings.name}: reused a finished result (reuse=false trains again)", file=sys.stderr)
        save_predictions(result.predictions, self.run_dir, settings.name)
        tested = [split.pairs[place] for place in split.pooled("test")]
        save_examples(tested, result.predictions.scores.mean(axis=0), self.run_dir, settings.name)
        return result

    def save_model(self, result: Result) -> None:
        name = result.settings.name
        save_model(
            result.model, self.run_dir / (MODEL_FILE if name == self.settings.name else f"models/{name}.npz")
        )

    def outcome(self, results: Sequence[Result], tables: dict[str, Sequence[Row]]) -> Outcome:
        """The summary and curves are those of the system named like the experiment, or else the last."""
        headline = next((one for one in results if one.settings.name == self.settings.name), results[-1])
        row = headline.row()
        if headline.settings.network.kind != "cosine":
            _plot_training(headline, self.run_dir / "training.png")
        return Outcome(
            [result.row() for result in results],
            {"dev_f1": row["dev_f1"], "test_f1": row["f1"]},
            {name: curve.tolist() for name, curve in headline.curves.items()},
            {**tables, "seeds": [seed for result in results for seed in result.seed_rows()]},
        )

    def _report_unknown_words(self, settings: SystemSettings, split: Split) -> None:
        unknown = words_without_vectors(settings, split)
        if fresh := [word for word in unknown if word not in self._reported]:
            self._reported.update(fresh)
            test = [split.pairs[place] for place in split.pooled("test")]
            affected = sum(not self._reported.isdisjoint((pair.word, pair.noun)) for pair in test)
            print(
                f"Words with no vector: {len(fresh)} ({', '.join(fresh[:5])}{', ...' if fresh[5:] else ''}). "
                f"They are read as zeros and their pairs are kept (test pairs: {affected} of {len(test)}).",
                file=sys.stderr,
            )


def _plot_training(result: Result, path: Path) -> None:
    from rhetoric.render.plots import figure, save_figure

    canvas, panels = figure(width=6.0, height=2.6, columns=2)
    for axes, name, label in zip(
        panels, ("loss", "dev_f1"), ("Training loss", "Development F1 (%)"), strict=True
    ):
        axes.plot(range(1, len(result.curves[name]) + 1), result.curves[name], marker=".")
        axes.set(xlabel="Epoch", ylabel=label)
        axes.locator_params(axis="x", integer=True)
    canvas.suptitle(f"{result.settings.name}: mean of the seeds still training", fontsize=10)
    save_figure(canvas, path)
