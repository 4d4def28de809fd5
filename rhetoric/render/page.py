"""The review page of a search. It carries the hits as data, and its script draws those that are in view."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from rhetoric.figures import TOPIC, Figure
from rhetoric.findings import SPREAD_BINS, Findings, Work, bin_of
from rhetoric.groups import WITHIN, Values, group_of, words_and_topics
from rhetoric.hits import Hit, name_of, split_at_marks
from rhetoric.rates import group_records, grouping
from rhetoric.render.html import TEMPLATES, render
from rhetoric.render.listing import (
    DISPUTED,
    counts_as_shown,
    describe_fields,
    describe_group,
    describe_rate,
    describe_score,
    describe_thresholds,
    hit_columns,
    hit_rows,
    label_row,
)
from rhetoric.review.anchoring import names_work
from rhetoric.review.labels import FORMAT, VERDICTS, Label, passage_identity, verdicts_of
from rhetoric.system.storage import digest
from rhetoric.text.locations import DIVISIONS, describe_location

_SHORT_TABLE = 12  # A longer one has the groups with most hits first.
_SCRIPTS = ("readers.js", "hits.js", "cards.js", "filters.js", "reading.js", "review.js")


def review_page(findings: Findings) -> str:
    """Every hit in its context, with the means to label it."""
    works = findings.works[:: len(findings.figures)]
    subject = name_of(works[0].source, works[0].title) if len(works) == 1 else f"{len(works):,} works"
    name = next(iter(findings.figures)) if len(findings.figures) == 1 else "figures"
    listed: dict[tuple[str, str], list[Hit]] = defaultdict(list)
    for hit in findings.hits:
        listed[hit.source, hit.figure].append(hit)
    rows = [_row(work, listed[work.source, work.figure], findings) for work in findings.works]
    return render(
        "review.html",
        script="\n".join((TEMPLATES / script).read_text("utf-8") for script in _SCRIPTS),
        title=f"{name.capitalize()} in {subject}{findings.scope}",
        findings=findings,
        rows=rows,
        works=rows[:: len(findings.figures)],
        thresholds=describe_thresholds(findings),
        tables=_group_tables(findings),
        verdicts=VERDICTS,
        has_topics=any(TOPIC in figure.roles for figure in findings.figures.values()),
        data=_data(findings, works)
        | {"name": name, "subject": subject, "confirmedElsewhere": [row["elsewhere"] for row in rows]},
    )


def _depths(by: Sequence[str]) -> list[int]:
    """`--by genre,speaker` gives a table of genres, and one of the speakers in each."""
    return [at + 1 for at, name in enumerate(by) if name != WITHIN and (at, name) != (0, "work")]


def _group_tables(findings: Findings) -> list[dict[str, Any]]:
    tables = []
    for depth in _depths(findings.by):
        by, records = findings.by[:depth], group_records(findings, depth)
        if len(records) > _SHORT_TABLE:
            records.sort(key=lambda record: -record["hits"])
        rows = [(describe_group(one, by), one, counts_as_shown(findings, one)) for one in records]
        tables.append({"name": describe_fields(by), "rows": rows})
    return tables


def _groups(hit: Hit, findings: Findings, group: Callable[[Values], Values]) -> list[str]:
    """Its row's name in each table of groups."""
    by = findings.by
    values = dict(zip(by, group(group_of(hit, findings.facts[hit.source], by)), strict=True))
    return [describe_group(values, by[:depth]) for depth in _depths(by)]


def _row(work: Work, listed: list[Hit], findings: Findings) -> dict[str, Any]:
    """A row of the table of works. A bar has the hits in one part of the work, and how many are listed."""
    here, tallest = Counter(bin_of(hit) for hit in listed if findings.is_counted(hit)), max(*work.spread, 2)
    return {
        "work": work,
        "name": name_of(work.source, work.title),
        "file": Path(work.source).name,
        "rate": describe_rate(work.to_record(), "rate"),
        "bars": [
            {"at": at, "hits": hits, "listed": here[at], "height": 100 * hits / tallest}
            for at, hits in enumerate(work.spread)
            if hits
        ],
        "elsewhere": (work.confirmed or 0)
        - sum(verdicts_of(findings.labels_of(hit)) == {"true"} for hit in listed),
    }


def _data(findings: Findings, works: list[Work]) -> dict[str, Any]:
    numbers = {work.source: number for number, work in enumerate(works)}
    paths = {source: os.path.realpath(source) for source in numbers}
    samples = {(label.source, label.file): label for label in findings.unlisted_labels}
    named = {
        key: [numbers[one] for one in numbers if names_work(label, one)] for key, label in samples.items()
    }
    reasons: dict[str, int] = defaultdict(count().__next__)
    group = grouping(findings)
    hits = [
        _card(hit, findings, reasons)
        | {"row": row, "work": numbers[hit.source], "groups": _groups(hit, findings, group)}
        | {"keys": _keys(hit, findings.figures[hit.figure], paths[hit.source])}
        for hit, row in zip(findings.hits, hit_rows(findings), strict=True)
    ]
    return {
        "format": FORMAT,
        "bins": SPREAD_BINS,
        "figures": [vars(figure) for figure in findings.figures.values()],
        "works": [_work(work, paths[work.source], findings) for work in works],
        "columns": [name for name in hit_columns(findings) if name != DISPUTED],
        "hits": hits,
        "reasons": list(reasons),
        # So that saving from this page never gives a file with fewer labels than the one that was loaded.
        "unlisted": [
            label_row(label) | {"in": named[label.source, label.file]} for label in findings.unlisted_labels
        ],
    }


def _work(work: Work, path: str, findings: Findings) -> dict[str, Any]:
    known = {"source": work.source, "name": name_of(work.source, work.title), "key": digest(path)}
    if layout := findings.layouts.get(work.source):
        return known | {"text": layout.text, "lines": layout.lines, "directions": layout.directions}
    return known


def _card(hit: Hit, findings: Findings, reasons: dict[str, int]) -> dict[str, Any]:
    """`reasons` numbers the texts of explanations, since most recur."""
    text = list(hit.text)
    for at in hit.breaks:
        text[at - 1] = text[at - 1].replace(" ", "\n")
    words, topics = words_and_topics(hit)
    layout = findings.layouts.get(hit.source)
    return {
        "division": describe_location(
            {kind: hit.location[kind] for kind in DIVISIONS if kind in hit.location}
        ),
        "start": min(word.start for word in hit.words),
        "bin": bin_of(hit),
        "score": describe_score(hit.score),
        "strong": findings.is_counted(hit),
        "pieces": [
            (piece.replace("\n\n", "\n"), word) for piece, word in split_at_marks("".join(text), hit.marks)
        ],
        "before": hit.before.replace("\n\n", " ¶ "),
        "after": hit.after.replace("\n\n", " ¶ ").replace(" …", "\xa0…"),
        "words": " ".join(words),
        "topics": " ".join(topics),
        "reasons": [
            (reasons[one.text], round(one.contribution, 2), one.name == "base") for one in hit.reasons
        ],
        "given": [_given(label) for label in findings.labels_of(hit)],
        "spans": [(layout.moved[word.start], layout.moved[word.end]) for word in hit.words] if layout else [],
    }


def _keys(hit: Hit, figure: Figure, path: str) -> list[str]:
    """The browser keeps a hit's label under the first, so that it carries over to a new page of the work.

    Under the others it finds a label that was given to one word of the figure and its last word.
    """
    parts = [
        (mark, hit.marks[-1])
        for mark, word in zip(hit.marks[:-1], hit.words, strict=False)
        if word.role == figure.known_by
    ]
    return [
        digest(path, hit.location["line"], passage_identity(hit.text, marks))
        for marks in dict.fromkeys([hit.marks, *parts])
    ]


def _given(label: Label) -> dict[str, str]:
    return {name: getattr(label, name) for name in ("reader", "label", "note", "labelled_at")}
