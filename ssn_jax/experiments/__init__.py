"""The kinds of experiment that the setting `task` chooses between."""

from collections.abc import Callable, Collection
from pathlib import Path

from omegaconf import DictConfig

from rhetoric.runs.checks import require_one_of
from rhetoric.runs.experiment import Outcome
from rhetoric.system.accelerator import (
    fuse_loops_with_several_outputs,
    keep_freed_memory,
    prepare_jax,
)
from ssn_jax.experiments.curve import data_curve
from ssn_jax.experiments.examples import example_table
from ssn_jax.experiments.runner import Runner
from ssn_jax.experiments.shipping import ship
from ssn_jax.experiments.spaces import phrase_spaces
from ssn_jax.experiments.systems import compare_systems
from ssn_jax.experiments.tagging import train_taggers

TASKS: dict[str, Callable[[Runner], Outcome]] = {
    "systems": compare_systems,
    "examples": example_table,
    "curve": data_curve,
    "tsne": phrase_spaces,
    "ship": ship,
    "tagger": train_taggers,
}


def perform(config: DictConfig, run_dir: Path, overridden: Collection[str]) -> Outcome:
    require_one_of("task", config.task, TASKS)
    keep_freed_memory() if config.task == "tagger" else fuse_loops_with_several_outputs()
    prepare_jax()
    return TASKS[config.task](Runner(config, run_dir, overridden))
