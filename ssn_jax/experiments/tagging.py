"""Training a tagger, choosing its thresholds on development data, and scoring it as it is saved."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError
from rhetoric.render.records import format_table
from rhetoric.runs.checks import require, require_one_of
from rhetoric.runs.experiment import Outcome
from rhetoric.runs.results import Row
from rhetoric.system.accelerator import usable_cores
from rhetoric.system.cache import cached_arrays
from rhetoric.system.downloads import record_input
from rhetoric.system.storage import digest
from ssn_jax.analysis.metrics import spread
from ssn_jax.data.marked import Passage
from ssn_jax.experiments.runner import Runner, TaggerRun
from ssn_jax.network.bases import BASES
from ssn_jax.tagger import evaluation, training
from ssn_jax.tagger.examples import Examples, Joined
from ssn_jax.tagger.export import flax_params, save_tagger
from ssn_jax.tagger.model import TAGGER_FILE, Tagger, load_tagger
from ssn_jax.tagger.sentences import Sentences, Tags
from ssn_jax.tagger.sets import LABELLED, UNLABELLED, reader_labels
from ssn_jax.tagger.settings import TaggerSettings

_OWN_LABELS = "labels"
_HELD_OUT_EVERY = 6


def train_taggers(runner: Runner) -> Outcome:
    """A row of a table may name an earlier row as its teacher. One with several seeds saves the first."""
    file, rows, losses = runner.settings.data.file, [], np.zeros(0)
    saved: dict[str | None, str] = {}
    labels = reader_labels(file, runner.settings.tagger.kind) if file else []
    for run in runner.taggers:
        _check(run.tagger, labels)
    for run in runner.taggers:
        path = runner.run_dir / (
            TAGGER_FILE if run.name == runner.settings.name else f"models/{run.name}.onnx"
        )
        settings = replace(run.tagger, teacher=saved.get(run.tagger.teacher) or run.tagger.teacher)
        by_seed = []
        for seed in reversed(range(run.first_seed, run.first_seed + run.seeds)):
            own_rows, losses = _train_one(replace(run, tagger=settings), seed, labels, path)
            by_seed.append(own_rows)
        rows += [{"system": run.name, **_mean(alike)} for alike in zip(*by_seed, strict=True)]
        saved[run.name] = str(path)
    table = [{key: value for key, value in row.items() if key != "accuracy"} for row in rows]
    print(format_table(table, digits=2))
    summary = {f"{row['name']}_f1": row["f1"] for row in rows if "f1" in row}
    return Outcome(rows, summary, {"loss": losses.tolist()}, {"table": table}, axis="step")


def _check(settings: TaggerSettings, labels: Sequence[Passage]) -> None:
    for name in settings.passes:
        require_one_of("tagger.passes", name, [*LABELLED, *UNLABELLED, _OWN_LABELS])
        taught = settings.teacher or not (settings.passes[name] and name in UNLABELLED)
        require(bool(taught), "tagger.teacher", None, f"a tagger, since {name} has no labels")
    require(
        any(settings.passes.values()) or bool(settings.start), "tagger.passes", settings.passes, "some set's"
    )
    if bool(labels) != bool(settings.passes.get(_OWN_LABELS)):
        raise UserError(
            "your labels need both data.file and tagger.passes.labels; use +exp=my_tagger data.file=FILE"
        )


def _train_one(
    run: TaggerRun, seed: int, labels: Sequence[Passage], path: Path
) -> tuple[list[Row], np.ndarray]:
    settings = run.tagger
    start, teacher = (load_tagger(name) if name else None for name in (settings.start, settings.teacher))
    if start:
        record_input(start.path)
        settings = replace(settings, encoder=start.settings.encoder, head=start.settings.head)
    held_out = labels[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
    unseen = {passage.text for passage in held_out}
    sources = (
        LABELLED
        | UNLABELLED
        | {_OWN_LABELS: lambda: [one for one in labels if one.text not in unseen] or list(labels)}
    )
    passes = {name: count for name, count in settings.passes.items() if count}
    sets = [_examples(Joined.of(sources[name](), BASES[settings.encoder]), teacher) for name in passes]
    params = flax_params(start) if start else training.initial_params(settings, seed)
    params, losses = training.train(
        settings, sets, list(passes.values()), params, seed=seed, reuse=run.reuse is not False
    )

    # A few dozen labels are too few to place a threshold, so the starting ones stay.
    save_tagger(settings, params, start.thresholds if start else {}, path)
    if labels and start:
        before, after = (
            evaluation.labels_row(one, held_out, settings.kind) for one in (start, load_tagger(path))
        )
        return [before | {"name": "held_out_before"}, after | {"name": "held_out_after"}], losses
    thresholds, rows = evaluation.develop(load_tagger(path))
    save_tagger(settings, params, thresholds, path)
    return rows + (evaluation.test_rows(load_tagger(path)) if settings.test else []), losses


def _examples(joined: Joined, teacher: Tagger | None) -> Examples:
    if teacher is None:
        return Examples.of(joined)

    def answers() -> dict[str, np.ndarray]:
        return vars(teacher.tag(Sentences.of(joined.normal, teacher.base), usable_cores()))

    return Examples.of(joined, Tags(**cached_arrays("tags", digest(teacher.key, joined.normal), answers)))


def _mean(alike: Sequence[Row]) -> Row:
    """One test's rows, a seed each, as their mean."""
    row = {
        key: float(np.mean([one[key] for one in alike])) if isinstance(value, float) else value
        for key, value in alike[0].items()
    }
    if len(alike) > 1 and "f1" in row:
        row["f1_std"] = spread(np.array([one["f1"] for one in alike]))
    return row | {"seeds": len(alike)}
