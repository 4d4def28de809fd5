"""`python -m repetition.tune [key=value ...]`: learn the rankers from our labels, or fit them to yours."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import DictConfig

from repetition.detector import PATTERNS, load_detector
from repetition.study.learning import Judged, Pool, adapt, learn
from repetition.study.passages import labelled_works
from rhetoric.errors import UserError
from rhetoric.ranking.weights import RUN_FILE, save_ranker
from rhetoric.render.records import format_table
from rhetoric.review.anchoring import labelled_documents
from rhetoric.review.labels import read_labels
from rhetoric.review.stand_off import author_of, genre_of, part_of
from rhetoric.runs.checks import require, require_one_of, require_positive
from rhetoric.runs.experiment import Outcome, checked, run_experiment
from rhetoric.runs.results import Row
from rhetoric.system.downloads import record_input


@dataclass(frozen=True)
class TuneSettings:
    name: str = ""
    figures: list[str] = field(default_factory=list)
    labels: str | None = None
    strength: float = 1.0
    folds: int = 5
    test: bool = True
    wandb: Any = None

    def __post_init__(self) -> None:
        require(bool(self.figures), "figures", self.figures, "a list of one figure or more")
        for figure in self.figures:
            require_one_of("figures", figure, list(PATTERNS))
        require_positive("", self, "strength")
        require(2 <= self.folds <= 10, "folds", self.folds, "between 2 and 10")


def run(config: DictConfig, run_dir: Path) -> Outcome:
    settings = checked(TuneSettings, config)
    rows = list(
        _from_reader(settings, settings.labels, run_dir)
        if settings.labels
        else _from_library(settings, run_dir)
    )
    print(format_table(rows))
    return Outcome(rows, tables={"table": rows})


def _from_library(settings: TuneSettings, run_dir: Path) -> Iterator[Row]:
    works = labelled_works()
    pools = [
        {
            name: Pool.of(PATTERNS[name], work.document, work.figures.get(name, np.zeros(0, int)))
            for name in settings.figures
        }
        for work in works
    ]
    authors = [author_of(work.name) for work in works]
    taught = sorted(
        {author for author, work in zip(authors, works, strict=True) if part_of(work.name) == "train"}
    )
    for name in settings.figures:
        groups: list[list[Pool]] = [[] for _ in range(settings.folds)]
        held_out = []
        for work, author, own in zip(works, authors, pools, strict=True):
            if part_of(work.name) == "train":
                groups[taught.index(author) % settings.folds].append(own[name])
            else:
                held_out.append((genre_of(work.name), own[name]))
        ranker, crossed = learn(PATTERNS[name], groups, settings.strength)
        save_ranker(
            ranker,
            run_dir / name / RUN_FILE,
            "Learned from model-labelled passages by python -m repetition.tune.",
        )
        yield {"name": name, "on": "cross-validation", **crossed.measures(ranker.threshold)}
        if settings.test:
            judged = [(genre, pool.judge(ranker.vector(PATTERNS[name].features))) for genre, pool in held_out]
            for genre in ("authors", *sorted({genre for genre, _ in judged})):
                own_genre = Judged.join([one for its, one in judged if genre in (its, "authors")])
                yield {"name": name, "on": f"held-out {genre}", **own_genre.measures(ranker.threshold)}


def _from_reader(settings: TuneSettings, file: str, run_dir: Path) -> Iterator[Row]:
    given = read_labels(
        record_input(Path(file).expanduser()), [PATTERNS[name].figure for name in settings.figures]
    )
    labels = [one for one in given if one.figure in settings.figures and one.label in ("true", "false")]
    if not labels:
        raise UserError(f"{file}: no hit is labelled true or false; mark some on the review page and save")
    works = list(labelled_documents(labels))
    for name in sorted({label.figure for label in labels}):
        pools, verdicts = [], []
        for document, anchored in works:
            own = [one for one in anchored if one.label.figure == name]
            spans = np.array([(min(one.spans)[0], max(one.spans)[1]) for one in own])
            pools.append(Pool.of(PATTERNS[name], document, spans))
            verdicts.append(np.array([one.label.label == "true" for one in own], float))
        start = load_detector(name).ranker
        ranker = adapt(PATTERNS[name], start, pools, verdicts, settings.strength)
        save_ranker(ranker, run_dir / name / RUN_FILE, "The default ranker, moved towards a reader's labels.")
        before, after = (
            sum(
                int((pool.judge(one.vector(PATTERNS[name].features)).scores >= one.threshold).sum())
                for pool in pools
            )
            for one in (start, ranker)
        )
        yield {"name": name, "labels": sum(map(len, verdicts)), "hits_before": before, "hits_after": after}


if __name__ == "__main__":
    run_experiment("repetition", run)
