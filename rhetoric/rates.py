"""The table of `--by`: each group's rate, and its ratio to that of all the other groups."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from rhetoric.findings import Findings, rate
from rhetoric.groups import Values

RATIO = ("ratio", "ratio_low", "ratio_high")


def group_records(findings: Findings) -> list[dict[str, Any]]:
    """A row for each figure and group. Words and topics come commonest first, and the rest in order."""
    by, tallies = findings.by, findings.tallies
    of_words = [index for index, name in enumerate(by) if name not in findings.fields_of_hits]
    words: dict[Values, Counter[int]] = defaultdict(Counter)
    hits: dict[str, dict[Values, Counter[int]]] = {name: defaultdict(Counter) for name in findings.figures}
    for work, tally in enumerate(tallies):
        for values, count in tally.words.items():
            words[values][work] = count
        for (figure, values), count in tally.hits.items():
            hits[figure][values][work] = count

    def for_each_work(counts: Counter[int]) -> np.ndarray:
        return np.bincount(np.array(list(counts), int), list(counts.values()), len(tallies))

    records, all_words = [], np.array([tally.words.total() for tally in tallies])
    is_partition = len(of_words) == len(by)
    for figure, own in hits.items():
        all_hits = np.array(
            [sum(n for (name, _), n in one.hits.items() if name == figure) for one in tallies]
        )
        for values in (
            words if is_partition else sorted(own, key=lambda values: (-own[values].total(), values))
        ):
            size, found = words[tuple(values[index] for index in of_words)], own[values]
            record = dict(zip(by, values, strict=True)) | {"figure": figure}
            numbers: dict[str, Any] = {"words": size.total(), "hits": found.total()}
            numbers |= zip(("rate", "rate_low", "rate_high"), rate(found.total(), size.total()), strict=True)
            if is_partition:
                ours = for_each_work(found), for_each_work(size)
                numbers |= zip(
                    RATIO, rate_ratio(ours, (all_hits - ours[0], all_words - ours[1])), strict=True
                )
            records.append(record | numbers)
    return records


def rate_ratio(ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]) -> tuple[float | None, ...]:
    """From each side's hits and words in each work: the ratio of the rates, and its 95% interval.

    The variance of its logarithm is the sandwich estimate with works as clusters, and never less than
    Poisson's. It takes two works on each side, and Student's t allows for there being few.
    """
    from scipy.special import stdtrit

    totals = [hits.sum() for hits, _ in (ours, theirs)]
    if not all(totals):
        return (0.0 if totals[1] else None), None, None
    ratio = (totals[0] / ours[1].sum()) / (totals[1] / theirs[1].sum())
    works = min(np.count_nonzero(words) for _, words in (ours, theirs))
    if works < 2:
        return round(float(ratio), 4), None, None
    pulls = [hits / hits.sum() - words / words.sum() for hits, words in (ours, theirs)]
    variance = max(((pulls[0] - pulls[1]) ** 2).sum() * works / (works - 1), 1 / totals[0] + 1 / totals[1])
    reach = np.exp(stdtrit(works - 1, 0.975) * np.sqrt(variance))
    return tuple(round(float(value), 4) for value in (ratio, ratio / reach, ratio * reach))
