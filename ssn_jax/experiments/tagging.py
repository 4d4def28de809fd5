"""Training a tagger, choosing its thresholds on development data, and scoring it."""

from functools import partial

from rhetoric.render.records import format_table
from rhetoric.runs.experiment import Outcome
from ssn_jax.experiments.runner import Runner
from ssn_jax.network.bases import BASES
from ssn_jax.tagger import evaluation, training
from ssn_jax.tagger.examples import Examples, Joined
from ssn_jax.tagger.sets import LABELLED
from ssn_jax.tagger.weights import WEIGHTS_FILE, Weights, save_weights


def train_tagger(runner: Runner) -> Outcome:
    settings = runner.settings.tagger
    base = BASES[settings.encoder]
    sets = [Examples.of(Joined.of(LABELLED[name](), base)) for name in settings.passes]
    start = training.initial_params(settings, runner.settings.first_seed)
    params, losses = training.train(
        settings, sets, list(settings.passes.values()), start, seed=runner.settings.first_seed
    )
    save_weights(Weights(settings, params), runner.run_dir / WEIGHTS_FILE)
    _, rows = evaluation.develop(evaluation.Reader(base, partial(training.tag, settings, params)))
    print(format_table(rows, digits=2))
    return Outcome(rows, curves={"loss": losses.tolist()}, tables={"table": rows})
