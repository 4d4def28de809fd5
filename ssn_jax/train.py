"""`python -m ssn_jax.train +exp=NAME [key=value ...]`: one system, table or curve."""

from pathlib import Path

from omegaconf import DictConfig

from rhetoric.experiment import Outcome, run_experiment


def run(config: DictConfig, run_dir: Path) -> Outcome:
    # JAX is imported only now, so that --help and a mistyped override answer at once.
    from ssn_jax.experiments import perform

    return perform(config, run_dir)


if __name__ == "__main__":
    run_experiment("train", run)
