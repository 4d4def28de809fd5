"""`python -m ssn_jax.train +exp=NAME [key=value ...]`: one system, table or curve."""

from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from rhetoric.runs.experiment import Outcome, run_experiment


def run(config: DictConfig, run_dir: Path) -> Outcome:
    # JAX is imported only now, so that --help and a mistyped override answer at once.
    from ssn_jax.experiments import perform

    keys = [override.partition("=")[0].lstrip("+") for override in HydraConfig.get().overrides.task]
    return perform(config, run_dir, keys)


if __name__ == "__main__":
    run_experiment("train", run)
