"""Table 5: development pairs that the best seed gets right and wrong."""

import numpy as np

from rhetoric.render.records import format_table
from rhetoric.runs.experiment import Outcome
from rhetoric.runs.results import Row
from ssn_jax.analysis.metrics import THRESHOLD, measure
from ssn_jax.experiments.runner import Runner


def example_table(runner: Runner) -> Outcome:
    """Each of the four outcomes gets its share of the rows, spread evenly over its range of scores."""
    result = runner.train(runner.systems[0])
    runner.save_model(result)
    dev = result.split.pooled("dev")
    labels = result.split.labels[dev]
    scores = result.dev_scores[measure(result.dev_scores, labels)["f1"].argmax()]
    wrong = max(runner.settings.examples * 3 // 16, 1)
    right = runner.settings.examples // 2 - wrong
    table: list[Row] = []
    for gold, predicted, count in ((0, 0, right), (1, 1, right), (0, 1, wrong), (1, 0, wrong)):
        places = np.flatnonzero((labels == gold) & ((scores >= THRESHOLD) == predicted))
        ranked = places[np.argsort(scores[places])]
        for part in np.array_split(ranked, min(count, len(ranked))) if len(ranked) else ():
            place = part[len(part) // 2]
            phrase, score = result.split.pairs[dev[place]].phrase, f"{scores[place]:.3f}"
            table.append({"Input phrase": phrase, "Gold": gold, "Predicted": predicted, "Score": score})
    print(format_table(table))
    return runner.outcome([result], {"table": table})
