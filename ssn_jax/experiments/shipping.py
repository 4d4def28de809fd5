"""The model that ships: an ensemble, calibrated, with a threshold for running text, and its measurements."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rhetoric.parse.cached import parse
from rhetoric.render.records import format_table
from rhetoric.runs.checks import require
from rhetoric.runs.experiment import Outcome
from rhetoric.runs.results import Row
from rhetoric.system.accelerator import usable_cores
from rhetoric.text.document import Document
from ssn_jax.analysis.calibration import calibration_error, fit_calibration, lowest_threshold, reliability
from ssn_jax.analysis.metrics import THRESHOLD, measure
from ssn_jax.data.datasets import DATA_SETS
from ssn_jax.data.sentences import joined, vua_verbs
from ssn_jax.experiments.runner import Runner
from ssn_jax.model import MODEL_FILE, Model, save_model
from ssn_jax.pair_finder import PairDetector
from ssn_jax.pairs import Pair
from ssn_jax.scoring import score_typed

# `find` counts hits from the lowest score at which two in three are right on development text.
WANTED_PRECISION = 2 / 3
_NOT_FOUND = -1.0


def ship(runner: Runner) -> Outcome:
    settings, path = runner.systems[0], runner.run_dir / MODEL_FILE
    kept = settings.training.keep_models
    require(
        kept == settings.seeds, "training.keep_models", kept, "the number of seeds, to calibrate their mean"
    )
    result = runner.train(settings)
    split = result.split
    calibration = fit_calibration(result.dev_scores.mean(axis=0), split.labels[split.pooled("dev")])
    model = replace(result.model, calibration=calibration)
    save_model(model, path)
    development = found_scores(path, vua_verbs("train") + vua_verbs("val"))
    model = replace(model, find_threshold=lowest_threshold(*development, precision=WANTED_PRECISION))
    save_model(model, path)

    trained_on = {split.pairs[place].family for part in ("train", "dev") for place in split.pooled(part)}
    tests = {
        "tsv": DATA_SETS["tsv"]().test,
        "lcc": DATA_SETS["lcc"]().test,
        "trofi": DATA_SETS["trofi"]().train,
    }
    scored = {name: _scored(model, pairs, trained_on) for name, pairs in tests.items()}
    rows = [
        _row(f"score_{name}", scores, labels, THRESHOLD)
        | {"calibration_error": calibration_error(scores, labels)}
        for name, (scores, labels) in scored.items()
    ]
    test = found_scores(path, vua_verbs("test"))
    rows += [
        _row("find_vua_dev", *development, model.find_threshold),
        _row("find_vua_test", *test, model.find_threshold),
        _row("find_vua_test_even_odds", *test, THRESHOLD),
        _row("find_vua_test_every_pair", *test, 0.0),
    ]
    print(format_table(rows, digits=2))
    _plot(scored, test, model.find_threshold, runner.run_dir / "shipped.png")
    outcome = runner.outcome([result], {"table": rows})
    ensemble = {"seeds": settings.seeds, "f1_std": 0.0, "ensemble": True}
    return replace(outcome, rows=[*outcome.rows, *(row | ensemble for row in rows)])


def found_scores(model: Path, verbs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
    """Each verb's score from `find` over all the sentences (-1 if it is no hit), and its label."""
    text, starts = joined(verbs)
    document = Document.from_text(text)
    tokens = parse(document.normal, workers=usable_cores())
    ranking = PairDetector(model, threshold=0).rank(tokens)
    starts_in_text, _ = document.spans_to_text(tokens.start[ranking.word], tokens.end[ranking.word])
    # The probability, before repeats are discounted, is what decides whether a hit is counted.
    score_at = dict(sorted(zip(starts_in_text.tolist(), ranking.probability.tolist(), strict=True)))
    return np.array([score_at.get(start, _NOT_FOUND) for start in starts]), np.array(
        [verb.label for verb in verbs]
    )


def _scored(model: Model, pairs: Sequence[Pair], trained_on: set[str]) -> tuple[np.ndarray, np.ndarray]:
    """As `metaphor score` gives them, for the pairs that are new to the model. No score counts as literal."""
    results = score_typed([(pair.phrase, pair) for pair in pairs], model)
    new = [
        (one.score or 0.0, pair.label)
        for one, pair in zip(results, pairs, strict=True)
        if trained_on.isdisjoint((pair.family, Pair(one.word, one.noun).family))
    ]
    scores, labels = np.array(new).T
    return scores, labels


def _row(name: str, scores: np.ndarray, labels: np.ndarray, threshold: float) -> Row:
    metrics = {key: float(value) for key, value in measure(1.0 * (scores >= threshold), labels).items()}
    return {"name": name, "items": len(labels), "threshold": threshold, **metrics}


def _plot(
    scored: dict[str, tuple[np.ndarray, np.ndarray]],
    found: tuple[np.ndarray, np.ndarray],
    threshold: float,
    path: Path,
) -> None:
    from rhetoric.render.plots import figure, save_figure

    canvas, (left, right) = figure(width=6.8, height=3.0, columns=2)
    left.plot([0, 1], [0, 1], color="grey", linewidth=0.8, linestyle=":")
    for name, (scores, labels) in scored.items():
        _, mean_scores, shares = reliability(scores, labels)
        left.plot(
            mean_scores, shares, marker=".", label={"trofi": "TroFi-X"}.get(name, f"{name.upper()} test")
        )
    left.set(xlabel="Score", ylabel="Share that is metaphorical", title="score: calibration")
    left.legend()
    scores, labels = found
    cuts = np.linspace(0, 0.97, 98)
    curve = measure(1.0 * (scores[None, :] >= cuts[:, None]), labels)
    for name in ("precision", "recall"):
        right.plot(cuts, curve[name], label=name.capitalize())
    right.axvline(threshold, color="grey", linewidth=0.8, linestyle=":")
    right.set(xlabel="Threshold", ylabel="%", ylim=(0, 100), title="find: VUA's test verbs")
    right.legend()
    save_figure(canvas, path)
