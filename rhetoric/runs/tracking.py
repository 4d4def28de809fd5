"""Weights & Biases logging. Nothing here imports or contacts W&B unless `wandb.enabled` is true."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rhetoric.errors import UserError
from rhetoric.render.records import all_columns
from rhetoric.runs.results import Row


@dataclass(frozen=True)
class WandbSettings:
    enabled: bool = False
    project: str = "rhetoric"
    entity: str | None = None


@contextmanager
def wandb_run(settings: WandbSettings, config: dict[str, Any], run_dir: Path) -> Iterator[Any]:
    """The open W&B run, or None. It opens before the work, so that a missing login costs nothing."""
    if not settings.enabled:
        yield None
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    try:
        run = wandb.init(project=settings.project, entity=settings.entity, config=config, dir=run_dir)
    except wandb.errors.Error as error:
        cause = str(error).splitlines()[0]
        raise UserError(
            f"W&B did not start ({cause}); run `wandb login` or set WANDB_MODE=offline"
        ) from error
    status = 1  # As a context manager, the run would print a traceback for a user's mistake.
    try:
        yield run
        status = 0
    finally:
        run.finish(status)


def log(
    run: Any,
    summary: Mapping[str, float],
    curves: Mapping[str, Sequence[float]],
    tables: Mapping[str, Sequence[Row]],
    plots: Sequence[Path],
    axis: str,
) -> None:
    import wandb

    run.define_metric("curve/*", step_metric=axis)
    for step in range(max(map(len, curves.values()), default=0)):
        values = {f"curve/{name}": float(curve[step]) for name, curve in curves.items() if step < len(curve)}
        run.log({axis: step + 1, **values})
    last: dict[str, Any] = {f"plot/{path.stem}": wandb.Image(str(path)) for path in plots}
    for name, rows in tables.items():
        columns: list[Any] = [*all_columns(rows)]
        cells = [[row.get(column) for column in columns] for row in rows]
        last[f"table/{name}"] = wandb.Table(columns, cells, allow_mixed_types=True)
    # Sweeps read their metric from the history as well as the summary, so it is logged, not just set.
    run.log({**last, **summary})
