"""`python -m chiasmus.evaluate +exp=NAME`: average precision of rankers over a whole corpus."""

from dataclasses import dataclass, field
from pathlib import Path

from omegaconf import DictConfig

from chiasmus.study.settings import Settings, run_command
from rhetoric.errors import UserError
from rhetoric.render.records import format_table
from rhetoric.runs.experiment import Outcome, checked
from rhetoric.runs.results import Row


@dataclass(frozen=True)
class EvaluateSettings(Settings):
    systems: list[str] = field(default_factory=list)
    merge: bool | None = None
    published: dict[str, dict[str, float]] = field(default_factory=dict)


def run(config: DictConfig, run_dir: Path) -> Outcome:
    from chiasmus.study.measures import at_threshold, by_genre, measure, readable
    from chiasmus.study.tops import listing, plot_precision, precision_curves, rank_merged, rank_unmerged

    settings = checked(EvaluateSettings, config)
    rankers = {system: settings.ranker(system) for system in settings.systems}
    if settings.model:
        rankers["model" if settings.model in rankers or Path(settings.model).exists() else settings.model] = (
            settings.ranker(settings.model)
        )
    if not rankers:
        raise UserError("setting systems is empty; name a ranker in it, or give one with --model")
    corpus, agreements = settings.load_corpus()

    merge = True if settings.merge is None and settings.labels else settings.merge
    unmerged = {name: r for name, r in rankers.items() if not (r.match == "root" if merge is None else merge)}
    if unmerged or any(ranker.match == "lemma" for ranker in rankers.values()):
        corpus = corpus.parsed(settings.processes)
    limits = {"top": settings.top, "window": settings.window}
    ranked = rank_unmerged(corpus, unmerged, **limits)
    tops = {
        name: ranked.get(name) or rank_merged(corpus, ranker, **limits, workers=settings.processes)
        for name, ranker in rankers.items()
    }

    # The paper's figures stand only beside the paper's set-up.
    as_published = not (settings.labels or any(weight is not None for weight in settings.weights.values()))
    published = settings.published.get(corpus.name, {}) if as_published else {}
    rows: list[Row] = [
        {"name": name}
        | measure(top.verdicts, corpus.gold, pooled=corpus.pooled)
        | ({} if name in unmerged else at_threshold(top.verdicts, top.scores, rankers[name].threshold))
        | ({"published_ap": published[name]} if name in published else {})
        for name, top in tops.items()
    ]
    curves = precision_curves(corpus, tops)
    plot_precision(corpus, curves, run_dir / "precision_recall.png")
    table = [readable(row) for row in rows]
    print(format_table(table, digits=2))
    tables = {"table": table, "ranking": listing(corpus, tops)}
    if corpus.works:
        tables["genres"] = [
            {"name": name} | row
            for name, top in tops.items()
            if name not in unmerged
            for row in by_genre(corpus, top.candidates, top.scores, rankers[name].threshold)
        ]
        print(format_table(tables["genres"]))
    summary = {
        f"{row['name']}/{key}": row[key]
        for row in rows
        for key in ("ap_judged", "ap_strict")
        if row[key] is not None
    }
    return Outcome(
        rows,
        summary,
        curves,
        tables | ({"agreement": agreements} if agreements else {}),
        axis="figures_found",
    )


if __name__ == "__main__":
    run_command("evaluate", run)
