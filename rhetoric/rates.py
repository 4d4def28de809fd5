"""The table of `--by`: each group's rate, and its ratio to that of all the other groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rhetoric.findings import Findings, rate_columns
from rhetoric.groups import PLACES, WITHIN, Values
from rhetoric.topics import topic_stem

RATIO = ("ratio", "ratio_low", "ratio_high")
# An interval that reaches past this multiple of its ratio says nothing, so tables and plots leave it out.
WIDEST_RATIO = 100

_ByWork = dict[Values, Counter[int]]


def group_records(findings: Findings, depth: int | None = None) -> list[dict[str, Any]]:
    """A row for each figure and group, by all the fields or the first `depth` of them.

    Words and topics come commonest first, and the parts of a work in their own order.
    """
    by, tallies = findings.by[:depth], findings.tallies
    of_words = [index for index, name in enumerate(by) if name not in findings.fields_of_hits]
    words: _ByWork = defaultdict(Counter)
    hits: dict[str, _ByWork] = {name: defaultdict(Counter) for name in findings.figures}
    confirmed: dict[str, _ByWork] = {name: defaultdict(Counter) for name in findings.figures}
    group = grouping(findings)
    for work, tally in enumerate(tallies):
        for values, count in tally.words.items():
            words[values[: len(of_words)]][work] += count
        for totals, counts in ((hits, tally.hits), (confirmed, tally.confirmed)):
            for (figure, values), count in counts.items():
                totals[figure][group(values)[:depth]][work] += count

    def for_each_work(counts: Counter[int]) -> np.ndarray:
        return np.bincount(np.array(list(counts), int), list(counts.values()), len(tallies))

    records, all_words = [], np.array([tally.words.total() for tally in tallies])
    is_partition, has_labels = (
        len(of_words) == len(by),
        any(work.confirmed is not None for work in findings.works),
    )
    in_order = list(words) if {"work", *PLACES} & set(by) else sorted(words, key=_naturally)
    for figure, own in hits.items():
        all_hits = np.array(
            [sum(n for (name, _), n in one.hits.items() if name == figure) for one in tallies]
        )
        commonest = sorted({*own, *confirmed[figure]}, key=lambda values: (-own[values].total(), values))
        for values in in_order if is_partition else commonest:
            size, found = words[tuple(values[index] for index in of_words)], own[values]
            record: dict[str, Any] = dict(zip(by, values, strict=True)) | {"figure": figure}
            record |= rate_columns(
                size.total(), found.total(), confirmed[figure][values].total() if has_labels else None
            )
            if is_partition:
                ours = for_each_work(found), for_each_work(size)
                record |= zip(RATIO, rate_ratio(ours, (all_hits - ours[0], all_words - ours[1])), strict=True)
            records.append(record)
    if not any(record.get(WITHIN) for record in records):
        return [{name: value for name, value in record.items() if name != WITHIN} for record in records]
    return records


def grouping(findings: Findings) -> Callable[[Values], Values]:
    """From a hit's values to its group's, in which a word's inflections go under the commonest of them."""
    places = {at for at, name in enumerate(findings.by) if name in findings.fields_of_hits - {"relation"}}
    uses: Counter[str] = Counter()
    for tally in findings.tallies:
        for (_, values), count in (tally.hits + tally.confirmed).items():
            uses.update({values[at]: count for at in places})
    usual = {topic_stem(word): word for word in sorted(uses, key=lambda word: (uses[word], -len(word), word))}
    return lambda values: tuple(
        usual.get(topic_stem(value), value) if at in places else value for at, value in enumerate(values)
    )


def _naturally(values: Values) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), value.casefold()) for value in values]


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
