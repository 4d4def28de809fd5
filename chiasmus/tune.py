"""`python -m chiasmus.tune +exp=NAME`: chooses weights on a training corpus, and writes a weights file."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import DictConfig

from chiasmus.features import FEATURES
from chiasmus.ranker import RANKERS
from chiasmus.study.judged_texts import CORPORA, TEST_CORPORA, Corpus, examples
from chiasmus.study.judgments import Verdict
from chiasmus.study.measures import at_threshold, by_genre, measure, readable
from chiasmus.study.settings import Settings, run_command
from rhetoric.errors import UserError
from rhetoric.ranking.weights import RUN_FILE, Ranker, check_number, save_ranker
from rhetoric.render.records import format_table
from rhetoric.runs.checks import require, require_counts, require_one_of, require_positive
from rhetoric.runs.experiment import Outcome, checked
from rhetoric.runs.results import Row

_SHOWN_VECTORS = 100


@dataclass(frozen=True)
class LearnSettings:
    strengths: list[float] = field(default_factory=lambda: [1.0])
    folds: int = 5
    paper_scale: float = 1.0
    paper_prior: dict[str, float] = field(default_factory=dict)
    leave_out: list[str] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    example_cost: float = 1.0
    example_false_cost: float = 1.0
    unjudged_cost: float = 1.0
    precision: float = 0.75

    def __post_init__(self) -> None:
        require_positive("learn.", self, "paper_scale", "example_false_cost", "unjudged_cost")
        positive = all(0 < strength < math.inf for strength in self.strengths or [0])
        require(positive, "learn.strengths", self.strengths, "a list of numbers above zero")
        require(2 <= self.folds <= 100, "learn.folds", self.folds, "between 2 and 100")
        require(0 < self.precision <= 1, "learn.precision", self.precision, "above 0 and at most 1")
        require(0 <= self.example_cost < math.inf, "learn.example_cost", self.example_cost, "at least 0")
        for name in self.also:
            require_one_of("learn.also", name, [one for one in CORPORA if one not in TEST_CORPORA])
        for name in self.leave_out:
            RANKERS.check_feature(name, "learn.leave_out")


@dataclass(frozen=True)
class TuneSettings(Settings):
    method: str = "fixed"
    search: dict[str, Any] = field(default_factory=dict)
    samples: int = 10_000
    seed: int = 0
    learn: LearnSettings = field(default_factory=LearnSettings)

    def __post_init__(self) -> None:
        from rhetoric.ranking.weight_search import MAX_VECTORS

        super().__post_init__()
        require_one_of("method", self.method, ("fixed", "grid", "random", "learned"))
        if self.corpus in TEST_CORPORA:
            raise UserError(
                f"corpus {self.corpus} is for reporting; tune on europarl_training or on your own labels"
            )
        require_counts("", self, "samples", most=MAX_VECTORS)
        require(self.seed >= 0, "seed", self.seed, "at least 0")
        if self.method in ("grid", "random") and not self.space:
            raise UserError(
                f"method {self.method} has nothing to search; add, say, 'search.same_tag=[0,5,10]'"
            )
        if self.method in ("fixed", "learned") and self.space:
            raise UserError(f"method {self.method} does not use search; add method=grid or method=random")

    @property
    def space(self) -> dict[str, list[float]]:
        """The values to try for each searched weight. One that `weights` sets is not searched."""
        return {
            RANKERS.check_feature(name, "search"): [
                check_number(value, f"search.{name}")
                for value in (values if isinstance(values, list) else [values])
            ]
            for name, values in self.search.items()
            if values not in (None, []) and self.weights.get(name) is None
        }


def run(config: DictConfig, run_dir: Path) -> Outcome:
    settings = checked(TuneSettings, config)
    learns_from_labels = settings.method == "learned" and settings.labels
    start = settings.ranker(settings.model or ("default" if learns_from_labels else "paper"))
    ranker, outcome = (_learn if settings.method == "learned" else _search)(settings, start)
    origin = "readers' labels" if settings.labels else settings.corpus
    save_ranker(ranker, run_dir / RUN_FILE, f"From chiasmus.tune: method {settings.method}, on {origin}.")
    print(format_table([readable(row) for row in outcome.rows]))
    print(f"The weights are in {RUN_FILE}; give that file, or the run's folder, to --model")
    return outcome


def _search(settings: TuneSettings, start: Ranker) -> tuple[Ranker, Outcome]:
    """Maximises `ap_strict` of the unmerged ranking. Of equal vectors, the nearest to the start wins."""
    from rhetoric.ranking import weight_search
    from rhetoric.ranking.scorer import best_first, score

    space = settings.space
    features = [name for name in FEATURES if name in space or start.weights.get(name)]
    origin = start.vector(features)
    named = dict(zip(features, origin.tolist(), strict=True))
    if settings.method == "random":
        vectors = weight_search.random_vectors(named, space, settings.samples, settings.seed)
    else:
        vectors = weight_search.grid_vectors(named, space)

    corpus, agreements = settings.load_corpus()
    analysis = corpus.parsed(settings.processes).analysis
    candidates = analysis.candidates(start.match, settings.window)
    matrix, verdicts = analysis.features(features, start.match, candidates), corpus.verdicts(candidates)

    def measured(name: str, weights: np.ndarray) -> Row:
        top = verdicts[best_first(score(weights, matrix), settings.top)]
        return {"name": name} | measure(top, corpus.gold, pooled=corpus.pooled)

    ranker, rows, tables = start, [measured("start" if space else settings.name, origin)], {}
    if space:
        is_true = verdicts == Verdict.TRUE
        precisions = weight_search.average_precisions(
            vectors, matrix, is_true, gold=corpus.gold, top=settings.top
        )
        order = np.lexsort((np.abs(vectors - origin).sum(axis=1), -precisions.round(4)))
        ranker = start.with_vector(features, vectors[order[0]])
        rows.append(measured(settings.name, vectors[order[0]]))
        tables["search"] = [
            {name: float(vectors[index, features.index(name)]) for name in space}
            | {"ap_strict": float(precisions[index])}
            for index in order[:_SHOWN_VECTORS]
        ]
        print(f"Best of {len(vectors):,}:", ", ".join(f"{name} {ranker.weights[name]:g}" for name in space))
    summary = {"train_ap_strict": rows[-1]["ap_strict"]}
    return ranker, Outcome(rows, summary, tables=tables | ({"agreement": agreements} if agreements else {}))


def _learn(settings: TuneSettings, start: Ranker) -> tuple[Ranker, Outcome]:
    from chiasmus.study import pools

    learn = settings.learn
    features = [name for name in FEATURES if name not in learn.leave_out]
    if start.match == "lemma":
        # The paper's weights only rank. Scaled, they are about as sure of themselves as log odds.
        start = start.with_weights(learn.paper_prior, "learn.paper_prior")
        start = replace(start, match="root", threshold=start.threshold * learn.paper_scale)
        start = start.with_vector(features, start.vector(features) * learn.paper_scale)
    corpus, agreements = settings.load_corpus()
    corpora: list[Corpus] = [corpus.parsed(settings.processes)]
    if not corpus.by_reader:
        corpora += [CORPORA[name]().parsed(settings.processes) for name in learn.also if name != corpus.name]
    if learn.example_cost and not (corpus.complete or corpus.by_reader):
        corpora.append(examples().parsed(settings.processes))
    costs = pools.Costs(learn.example_cost or 1, learn.example_false_cost, learn.unjudged_cost)
    learned = pools.learn(
        corpora,
        start,
        features,
        costs,
        strengths=learn.strengths,
        folds=learn.folds,
        top=settings.top,
        window=settings.window,
    )

    own = learned.pools[0]
    threshold = pools.choose_threshold(own, learned.held_out[0], settings.top, learn.precision)
    # A reader labels a few dozen hits, too few to place a threshold: the starting one stays.
    ranker = replace(
        learned.ranker, threshold=start.threshold if threshold is None or settings.labels else threshold
    )
    rows: list[Row] = []
    for pool, held_out in zip(learned.pools, learned.held_out, strict=True):
        for name, scores in (("start", start.vector(features) @ pool.matrix), ("held_out", held_out)):
            listed = pools.merged_top(pool, scores, settings.top)
            row = measure(pool.verdicts[listed], pool.corpus.gold, pooled=pool.corpus.pooled)
            if name == "held_out" and pool is own:
                row |= at_threshold(pool.verdicts[listed], scores[listed], ranker.threshold)
            rows.append({"name": f"{name}_{pool.corpus.name}"} | row)
    print(
        f"Strength {learned.strength:g} was best in cross-validation; the threshold is {ranker.threshold:g}"
    )
    tables = {"cross_validation": learned.trials} | ({"agreement": agreements} if agreements else {})
    if corpus.works:
        listed = pools.merged_top(own, scores := learned.held_out[0], settings.top)
        tables["genres"] = by_genre(own.corpus, own.candidates[:, listed], scores[listed], ranker.threshold)
        print(format_table(tables["genres"]))
    return ranker, Outcome(rows, {"train_ap_strict": rows[1]["ap_strict"]}, tables=tables)


if __name__ == "__main__":
    run_command("tune", run)
