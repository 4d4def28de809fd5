"""Figure 3: the same training phrases as added vectors, as multiplied vectors and as layer m, by t-SNE."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rhetoric.render.records import format_table
from rhetoric.runs.checks import require
from rhetoric.runs.experiment import Outcome
from rhetoric.runs.results import Row
from ssn_jax.experiments.runner import Runner
from ssn_jax.pairs import Pair
from ssn_jax.views import encode, take


def phrase_spaces(runner: Runner) -> Outcome:
    from sklearn.manifold import TSNE
    from sklearn.model_selection import LeaveOneOut, cross_val_score
    from sklearn.neighbors import KNeighborsClassifier

    system = runner.systems[0]
    require(system.network.kind != "cosine", "network.kind", "cosine", "ssn or ffn, which have a layer m")
    require(system.views[0] == "skipgram", "views", system.views, "a list that begins with skipgram")
    result = runner.train(system)
    runner.save_model(result)
    model, training = result.model, [result.split.pairs[place] for place in result.split.folds[0].train]
    unknown = set(model.unknown_words(training))
    pairs = _sample(
        [pair for pair in training if unknown.isdisjoint((pair.word, pair.noun))], runner.settings.phrases
    )
    first, second = take(encode(system, model.fitted, pairs), np.arange(len(pairs)))[0]
    spaces = {"Added": first + second, "Multiplied": first * second, "Layer m": model.phrase_vectors(pairs)}
    tsne = TSNE(perplexity=len(pairs) / 5, metric="cosine", method="exact", random_state=0)
    maps = {name: tsne.fit_transform(vectors) for name, vectors in spaces.items()}
    _plot(maps, pairs, runner.run_dir / "tsne.png")

    labels, nearest = [pair.label for pair in pairs], KNeighborsClassifier(1, metric="cosine")
    shares = {
        name: cross_val_score(nearest, vectors, labels, cv=LeaveOneOut()).mean()
        for name, vectors in spaces.items()
    }
    table = [
        {"Space": name, "Nearest phrase has the same class (%)": 100 * share}
        for name, share in shares.items()
    ]
    points: list[Row] = [
        {"space": name, "phrase": pair.phrase, "label": pair.label, "x": float(x), "y": float(y)}
        for name, places in maps.items()
        for pair, (x, y) in zip(pairs, places, strict=True)
    ]
    print(format_table(table))
    return runner.outcome([result], {"table": table, "points": points})


def _sample(shuffled: Sequence[Pair], count: int) -> list[Pair]:
    """A literal and a metaphorical use of each adjective, preferring the adjectives that have both."""
    uses: dict[str, dict[int | None, Pair]] = {}
    for pair in shuffled:
        if not any(other.noun == pair.noun for other in uses.setdefault(pair.word, {}).values()):
            uses[pair.word].setdefault(pair.label, pair)
    return [pair for both in sorted(uses.values(), key=len, reverse=True) for pair in both.values()][:count]


def _plot(maps: dict[str, np.ndarray], pairs: Sequence[Pair], path: Path) -> None:
    from rhetoric.render.plots import COLOURS, figure, save_figure

    canvas, panels = figure(width=6.5, height=9.0, rows=len(maps))
    labels = np.array([pair.label for pair in pairs])
    for axes, (name, points) in zip(panels, maps.items(), strict=True):
        for label, (kind, marker) in enumerate((("literal", "o"), ("metaphorical", "s"))):
            axes.scatter(
                *points[labels == label].T, s=14, marker=marker, color=COLOURS[label], label=kind, zorder=3
            )
        axes.set(title=name, xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="lightgrey")
        axes.margins(0.12, 0.1)
    canvas.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    canvas.draw_without_rendering()
    canvas.set_layout_engine("none")
    for axes, points in zip(panels, maps.values(), strict=True):
        _label(axes, points, [pair.phrase for pair in pairs], [COLOURS[label] for label in labels])
    save_figure(canvas, path)


def _label(axes: Any, points: np.ndarray, phrases: Sequence[str], colours: Sequence[str]) -> None:
    """Put each phrase at the nearest place that is clear of every marker and earlier phrase."""
    pixels = axes.transData.transform(points)
    taken = np.hstack([pixels - 4, pixels + 4])
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    directions = np.tile(np.column_stack([np.cos(angles), np.sin(angles)]), (24, 1))
    gaps = np.repeat(5 + 6 * np.arange(24), len(angles))
    for point, pixel, phrase, colour in zip(points, pixels, phrases, colours, strict=True):
        text = axes.text(*point, phrase, fontsize=7, color=colour, ha="center", va="center")
        half = text.get_window_extent().size / 2 + 0.5
        edges = pixel + directions * gaps[:, None]
        centres = edges + np.sign(directions.round(3)) * half
        low, high = centres - half, centres + half
        clashes = ((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2])).all(axis=2).sum(axis=1)
        best = np.argmin(clashes + ((low < axes.bbox.min) | (high > axes.bbox.max)).any(axis=1))
        centre, edge = axes.transData.inverted().transform([centres[best], edges[best]])
        text.set_position(centre)
        taken = np.vstack([taken, np.hstack([low[best], high[best]])])
        if gaps[best] > gaps[0]:
            axes.plot(*zip(point, edge, strict=True), color="grey", linewidth=0.4, scalex=False, scaley=False)
