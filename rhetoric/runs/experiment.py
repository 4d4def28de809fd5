"""What every Hydra command does around its own work: check settings, record the run, log to W&B."""

import difflib
import functools
import os
import platform
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, fields
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import ConfigKeyError, OmegaConfBaseException

from rhetoric.errors import UserError, friendly_errors
from rhetoric.runs import tracking
from rhetoric.runs.results import Row, require_own_folder, write_json, write_results, write_tables
from rhetoric.system.downloads import take_input_checksums
from rhetoric.system.fingerprint import code_record
from rhetoric.system.garbage import collect_less_often
from rhetoric.system.storage import CONF_DIR, staged_folder, write_text

_RECORDED_PACKAGES = ("rhetoric", "jax", "flax", "optax", "numpy", "spacy", "hydra-core", "scikit-learn")

Settings = TypeVar("Settings")

# So that a run on a user's file can be named for it.
OmegaConf.register_new_resolver("stem_or", lambda file, name: Path(str(file)).stem if file else name)


@dataclass(frozen=True)
class Outcome:
    """`rows` go to results.json and `tables` to .md, .tex and .csv files. W&B gets all four."""

    rows: Sequence[Row]
    summary: Mapping[str, float] = field(default_factory=dict)
    curves: Mapping[str, Sequence[float]] = field(default_factory=dict)
    tables: Mapping[str, Sequence[Row]] = field(default_factory=dict)
    axis: str = "epoch"  # What the points of the curves count, from 1.


def run_experiment(config_name: str, run: Callable[[DictConfig, Path], Outcome]) -> None:
    """Give the command line to Hydra, which calls `run(config, folder)` once or over a sweep.

    What `run` writes in that folder moves to Hydra's run directory when it has finished.
    """

    @functools.wraps(run)
    def task(config: DictConfig) -> None:
        own = HydraConfig.get()
        try:
            with nullcontext() if own.mode == RunMode.MULTIRUN else friendly_errors():
                _record(run, config, Path(own.runtime.output_dir), config_name)
        except UserError as error:
            # Hydra goes on with the other jobs, and raises the first one's error at the end.
            print(f"failed: {' '.join(own.overrides.task)}: {error}", file=sys.stderr)
            raise UserError(
                "not every run finished; mend the settings on the lines marked 'failed'"
            ) from error

    collect_less_often()
    primary = CONF_DIR / config_name
    # Otherwise Hydra prints its own errors, with advice that suits its developers more than our users.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    with friendly_errors():
        try:
            hydra.main(str(primary.parent), primary.name, version_base="1.3")(task)()
        except HydraException as error:
            raise _hydra_error(error) from error


def _record(
    run: Callable[[DictConfig, Path], Outcome], config: DictConfig, run_dir: Path, command: str
) -> None:
    require_own_folder(run_dir, command)
    wandb = checked(tracking.WandbSettings, config.wandb)
    try:
        resolved = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))
    except OmegaConfBaseException as error:
        raise _setting_error(error) from error
    started = time.perf_counter()
    with tracking.wandb_run(wandb, resolved, run_dir) as tracked:
        with staged_folder(run_dir, last="results.json") as staging:
            outcome = run(config, staging)
            write_text(staging / "config.yaml", OmegaConf.to_yaml(resolved))
            versions = {name: metadata.version(name) for name in _RECORDED_PACKAGES}
            provenance = {
                "format": 1,
                "command": command,
                "code": code_record(),
                "versions": {"python": platform.python_version(), **versions},
                "data_sha256": take_input_checksums(),
                "seconds": round(time.perf_counter() - started, 1),
            }
            write_json(staging / "provenance.json", provenance)
            write_tables(staging, outcome.tables)
            write_results(staging, outcome.rows)
        if tracked:
            tables = {"results": outcome.rows, **outcome.tables}
            tracking.log(
                tracked, outcome.summary, outcome.curves, tables, sorted(run_dir.glob("*.png")), outcome.axis
            )
    print(f"Saved in {run_dir}", file=sys.stderr)


def checked(schema: type[Settings], config: Any) -> Settings:
    """A config as an instance of a dataclass. An unknown key or a value of the wrong type is named."""
    try:
        template = OmegaConf.structured(schema)
        _unfreeze(template)
        return cast(Settings, OmegaConf.to_object(OmegaConf.merge(template, config)))
    except OmegaConfBaseException as error:
        raise _setting_error(error) from error


def _unfreeze(node: DictConfig) -> None:
    OmegaConf.set_readonly(node, False)
    for _, child in node.items_ex(resolve=False):
        if OmegaConf.is_config(child):
            _unfreeze(child) if isinstance(child, DictConfig) else OmegaConf.set_readonly(child, False)


def _hydra_error(error: HydraException) -> UserError:
    first_line = str(error).strip().splitlines()[0].rstrip(".")
    if isinstance(error, MissingConfigException):
        return UserError(
            f"there is no {error.missing_cfg_file}; choose from {', '.join(error.options or ())}"
        )
    if isinstance(error, OverrideParseException):
        return UserError(
            f"cannot read {error.override}; write key=value, and quote a value that has commas, brackets "
            "or accents twice over: \"key='value'\""
        )
    return UserError(f"{first_line}; --help lists the settings")


def _setting_error(error: OmegaConfBaseException) -> UserError:
    if isinstance(error, ConfigKeyError) and error.object_type:
        known = [setting.name for setting in fields(error.object_type)]
        close = difflib.get_close_matches(str(error.key), known, n=1)
        fix = f"did you mean {close[0]}?" if close else f"the settings here are {', '.join(known)}"
        return UserError(f"this command has no setting {error.full_key}; {fix}")
    return UserError(f"setting {error.full_key}: {str(error).splitlines()[0]}")
