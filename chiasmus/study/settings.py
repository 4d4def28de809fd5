"""What `chiasmus.evaluate` and `chiasmus.tune` share: their settings and their command line."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.types import Quote, QuotedString
from omegaconf import DictConfig

from chiasmus.candidates import DEFAULT_WINDOW, check_window
from chiasmus.detector import CHIASMUS
from chiasmus.features import FEATURES
from chiasmus.ranker import load_ranker
from chiasmus.study.judged_texts import CORPORA, Corpus, labelled
from rhetoric.errors import UserError
from rhetoric.ranking.weights import Ranker
from rhetoric.review.agreement import agreement
from rhetoric.review.labels import read_labels
from rhetoric.runs.checks import require_counts, require_one_of
from rhetoric.runs.experiment import Outcome, run_experiment
from rhetoric.system.accelerator import usable_cores
from rhetoric.system.downloads import record_input

_FILE_SETTINGS = ("labels", "texts", "model")

# Hydra overrides only keys that exist, so `weights.NAME=...` needs every feature's name in the config.
ConfigStore.instance().store(name="every_feature", node=dict.fromkeys(FEATURES))


@dataclass(frozen=True)
class Settings:
    """The settings of both commands. conf/chiasmus/shared.yaml says what each one does."""

    name: str = ""
    wandb: Any = None
    corpus: str = ""
    model: str | None = None
    weights: dict[str, Any] = field(default_factory=dict)
    labels: Any = None
    texts: Any = None
    window: int = DEFAULT_WINDOW
    top: int = 200
    workers: int | None = None

    def __post_init__(self) -> None:
        check_window(self.window)
        require_one_of("corpus", self.corpus, CORPORA)
        require_counts("", self, "top", "workers")
        if self.texts and not self.labels:
            raise UserError(
                "texts are where labelled works are looked for; name the labels too, with --labels"
            )
        for text in _paths(self.texts):
            if not text.exists():
                raise UserError(f"{text}: no such file or folder; check the name")

    @property
    def processes(self) -> int:
        return self.workers or usable_cores()

    def ranker(self, model: str) -> Ranker:
        """The named ranker, with the weights that the settings change."""
        if Path(model).is_file():
            record_input(Path(model))
        changes = {name: weight for name, weight in self.weights.items() if weight is not None}
        ranker = load_ranker(model).with_weights(changes)
        if not ranker.features:
            raise UserError("every weight is zero; give at least one feature a weight")
        return ranker

    def load_corpus(self) -> tuple[Corpus, list[dict[str, Any]]]:
        """The user's labelled works if there are any, and Cohen's kappa for each pair of readers."""
        if not self.labels:
            return CORPORA[self.corpus](), []
        readers = [
            [label for label in read_labels(record_input(path), [CHIASMUS]) if label.figure == CHIASMUS.name]
            for path in _paths(self.labels)
        ]
        for path, labels in zip(_paths(self.labels), readers, strict=True):
            if not labels:
                raise UserError(f"{path}: no hit is labelled; mark some on the review page and save again")
        agreements = []
        for first, second in combinations(readers, 2):
            if {label.identity for label in first} & {label.identity for label in second}:
                found = agreement(first, second)
                print(f"{first[0].file} and {second[0].file}: {found}")
                files = {"first": str(first[0].file), "second": str(second[0].file)}
                kappa = found.kappa if found.kappa == found.kappa else None
                agreements.append(files | {"shared": found.shared, "agreed": found.agreed, "kappa": kappa})
        return labelled(readers, _paths(self.texts)), agreements


def _paths(setting: Any) -> list[Path]:
    return [
        Path(str(name)).expanduser() for name in (setting if isinstance(setting, list) else [setting]) if name
    ]


def run_command(config_name: str, run: Callable[[DictConfig, Path], Outcome]) -> None:
    sys.argv[1:] = file_overrides(sys.argv[1:])
    run_experiment(f"chiasmus/{config_name}", run)


def file_overrides(arguments: Sequence[str]) -> list[str]:
    """Turns `--labels FILE`, `--texts PATH` and `--model PATH` into overrides.

    Hydra's grammar rejects commas, brackets and accents in a bare value, and file names have them all.
    """
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in _FILE_SETTINGS:
        parser.add_argument(f"--{name}", action="append", default=[])
    given, others = parser.parse_known_args(arguments)
    rest = []
    for argument in others:
        name, _, value = argument.partition("=")
        if name in _FILE_SETTINGS and value and Path(value).exists():
            getattr(given, name).append(value)
        else:
            rest.append(argument)
    overrides = []
    for name in _FILE_SETTINGS:
        quoted = [
            QuotedString(value.replace("${", r"\${"), Quote.single).with_quotes()
            for value in getattr(given, name)
        ]
        if quoted:
            overrides.append(f"model={quoted[-1]}" if name == "model" else f"{name}=[{','.join(quoted)}]")
    # Hydra takes all overrides in one run, with no option among them.
    at = next(
        (index for index, argument in enumerate(rest) if "=" in argument and argument[0] != "-"), len(rest)
    )
    return [*rest[:at], *overrides, *rest[at:]]
