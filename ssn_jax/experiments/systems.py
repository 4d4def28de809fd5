"""One system, or a table of several, beside the published figures."""

from rhetoric.render.records import format_table
from rhetoric.runs.experiment import Outcome
from rhetoric.runs.results import Row
from ssn_jax.analysis.metrics import METRICS
from ssn_jax.data.datasets import load_split
from ssn_jax.experiments.runner import Runner

_HEADINGS = dict(zip(METRICS, ("Acc", "P", "R", "F1"), strict=True))


def compare_systems(runner: Runner) -> Outcome:
    splits = [load_split(system.data) for system in runner.systems]
    results = [
        runner.train(system, split=split) for system, split in zip(runner.systems, splits, strict=True)
    ]
    for result in results:
        runner.save_model(result)
    others = [
        {"name": other["name"], **{f"published_{name}": other.get(name) for name in METRICS}}
        for other in runner.settings.other_authors
    ]
    table = readable([*others, *(result.row() for result in results)])
    print(format_table(table))
    return runner.outcome(results, {"table": table})


def readable(rows: list[Row]) -> list[Row]:
    """Results as a paper would show them, without the columns that no row has."""
    headings = {"name": "System", "seeds": "Seeds", **_HEADINGS, "f1_std": "F1 s.d.", "dev_f1": "Dev F1"}
    headings |= {f"published_{name}": f"Published {heading}" for name, heading in _HEADINGS.items()}
    rows = [row | {"f1_std": None} if row.get("seeds") == 1 else row for row in rows]
    present = [key for key in headings if any(row.get(key) is not None for row in rows)]
    return [{headings[key]: row.get(key) for key in present} for row in rows]
