"""One configured system from data to scores: split, encode, train every seed on every fold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import flax
import jax
import numpy as np
import optax
from flax.traverse_util import flatten_dict

from rhetoric.errors import UserError
from rhetoric.runs.results import Row
from rhetoric.system.cache import cached_arrays
from rhetoric.system.storage import Arrays, digest
from ssn_jax.analysis.metrics import METRICS, measure, spread
from ssn_jax.analysis.predictions import Predictions
from ssn_jax.data.datasets import load_split
from ssn_jax.data.splits import Split
from ssn_jax.model import Model
from ssn_jax.network.cosine import fit_cosine
from ssn_jax.network.training import Job, Trained, train
from ssn_jax.settings import SystemSettings
from ssn_jax.views import Sides, encode, fit_views, group_arrays, ungroup_arrays
from ssn_jax.views.embeddings import unknown_words
from ssn_jax.views.forms import as_read

Progress = Callable[[Iterator[Any], int], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class Result:
    """Arrays of scores are (seeds, examples), with the folds' examples pooled. Curves are means by epoch."""

    settings: SystemSettings
    split: Split
    model: Model
    dev_scores: np.ndarray
    predictions: Predictions
    best_epochs: np.ndarray
    curves: Arrays

    def seed_rows(self) -> list[Row]:
        predictions = self.predictions
        columns = {**predictions.metrics, "dev_f1": predictions.dev_f1, "best_epoch": self.best_epochs}
        return [
            {
                "name": self.settings.name,
                "seed": int(seed),
                **{key: float(one[place]) for key, one in columns.items()},
            }
            for place, seed in enumerate(predictions.seeds)
        ]

    def row(self) -> Row:
        """The row of results.json: means over seeds, also on the test pairs that are new to training."""
        predictions = self.predictions
        metrics = predictions.metrics
        row: Row = {"name": self.settings.name, "seeds": len(predictions.seeds)}
        row |= {name: float(metrics[name].mean()) for name in METRICS}
        row |= {"f1_std": spread(metrics["f1"]), "dev_f1": float(predictions.dev_f1.mean())}
        row |= {"train_pairs": round(np.mean([len(set(fold.train)) for fold in self.split.folds]))}
        row |= {"test_pairs": len(predictions.labels)}
        for name, field in (("new_pairs", "family"), ("new_words", "word_family")):
            new = self._new_to_training(field)
            row[name] = int(new.sum())
            if new.any():
                row[f"f1_{name}"] = float(
                    measure(predictions.scores[:, new], predictions.labels[new])["f1"].mean()
                )
        return row | {f"published_{name}": value for name, value in self.settings.published.items()}

    def _new_to_training(self, field: str) -> np.ndarray:
        values = np.array([getattr(pair, field) for pair in self.split.pairs])
        return np.concatenate([~np.isin(values[fold.test], values[fold.train]) for fold in self.split.folds])


def words_without_vectors(settings: SystemSettings, split: Split) -> list[str]:
    """They are read as zeros and their pairs still count, unless they are most of the words."""
    words = {word: None for pair in as_read(settings, split.pairs) for word in (pair.word, pair.noun) if word}
    unknown = unknown_words(settings.vectors, words)
    if 2 * len(unknown) > len(words):
        raise UserError(
            f"{settings.vectors.file or settings.data.file}: {len(unknown)} of {len(words)} words have no "
            f"vector ({', '.join(unknown[:3])}, ...); use plain English words, and vectors that cover them"
        )
    return unknown


def run_system(
    settings: SystemSettings,
    *,
    split: Split | None = None,
    progress: Progress | None = None,
) -> Result:
    """Train and test a system.

    `settings.reuse=True` returns the finished result of the same source on the same inputs, if there is one.
    False trains again and keeps the new result. The default, None, leaves the cache alone: code that was
    patched in Python is not the source on disk.
    """
    split = split or load_split(settings.data)
    has_nouns = [any(split.pairs[at].noun for at in split.pooled(part)) for part in ("dev", "test")]
    if settings.needs_nouns and has_nouns[0] != has_nouns[1]:
        raise UserError(
            f"{settings.name}: one of its sets has no nouns, which its views need; try views=[word]"
        )
    words_without_vectors(settings, split)
    fitted = fit_views(settings)
    inputs, labels = encode(settings, fitted, split.pairs), split.labels
    _require_equal_widths(settings, inputs)
    seeds = settings.first_seed + np.arange(1 if settings.network.kind == "cosine" else settings.seeds)

    def build() -> Arrays:
        return _train_all(
            settings, inputs, labels, [Job(int(s), f) for s in seeds for f in split.folds], progress
        )

    examples = [part for fold in split.folds for part in (fold.train, fold.dev, fold.test)]
    backend = (jax.default_backend(), jax.__version__, flax.__version__, optax.__version__)
    key = digest(
        settings.network,
        settings.training,
        seeds,
        labels,
        *jax.tree.leaves(inputs),
        *examples,
        backend,
    )
    found = build() if settings.reuse is None else cached_arrays("results", key, build, reuse=settings.reuse)
    dev_scores, test_scores = (found[name].reshape(len(seeds), -1) for name in ("dev_scores", "test_scores"))
    test, dev_f1 = split.pooled("test"), measure(dev_scores, labels[split.pooled("dev")])["f1"]
    phrases = np.array([split.pairs[place].phrase for place in test])
    return Result(
        settings,
        split,
        Model(settings, fitted, ungroup_arrays("member", found, int(found["members"]))),
        dev_scores,
        Predictions(seeds, phrases, labels[test], test_scores, dev_f1),
        found["best_epochs"].reshape(len(seeds), -1).mean(axis=1),
        {name: found[name] for name in ("dev_f1", "loss")},
    )


def _require_equal_widths(settings: SystemSettings, inputs: Sequence[Sides]) -> None:
    network = settings.network
    unmapped = network.kind == "ssn" and not network.mapping and network.combine != "concatenate"
    for view, (first, second) in zip(settings.views, inputs, strict=True):
        if (unmapped or network.kind == "cosine") and first.table.shape[1] != second.table.shape[1]:
            raise UserError(
                f"the view {view} gives the two words vectors of different widths, which need a mapping; "
                "use network.kind=ssn with network.mapping=true or network.combine=concatenate"
            )


def _train_all(
    settings: SystemSettings,
    inputs: Sequence[Sides],
    labels: np.ndarray,
    jobs: Sequence[Job],
    progress: Progress | None,
) -> Arrays:
    if settings.network.kind == "cosine":
        finished: Iterator[tuple[int, Trained]] = enumerate(
            fit_cosine(settings.network, inputs, labels, job.fold) for job in jobs
        )
    else:
        finished = train(settings.network, settings.training, inputs, labels, jobs)
    done: dict[int, Trained] = {}
    best: list[tuple[float, int, Arrays]] = []
    for place, trained in progress(finished, len(jobs)) if progress else finished:
        if not np.isfinite(trained.test_scores).all():
            raise UserError(
                f"{settings.name}: training diverged, and its scores are not numbers; "
                "lower training.learning_rate, or check training.options"
            )
        # Only the best weights are kept: all 250 of a cross-validated fusion would take a gigabyte.
        weights = flatten_dict(trained.params, sep="/")
        best = sorted([*best, (-max(trained.dev_f1_curve), place, weights)])[: settings.training.keep_models]
        done[place] = replace(trained, params=None)
    ordered = [done[place] for place in range(len(jobs))]
    return {
        "dev_scores": np.concatenate([one.dev_scores for one in ordered]),
        "test_scores": np.concatenate([one.test_scores for one in ordered]),
        "best_epochs": np.array([one.best_epoch for one in ordered]),
        "dev_f1": _mean_curve([one.dev_f1_curve for one in ordered]),
        "loss": _mean_curve([one.loss_curve for one in ordered]),
        "members": np.array(len(best)),
        **group_arrays("member", [weights for _, _, weights in best]),
    }


def _mean_curve(curves: Sequence[Sequence[float]]) -> np.ndarray:
    """At each epoch, the mean of the seeds that were still training."""
    epochs = range(max(map(len, curves)))
    return np.array([np.mean([curve[epoch] for curve in curves if epoch < len(curve)]) for epoch in epochs])
