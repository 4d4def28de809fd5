"""The review page of a search."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rhetoric.figures import TOPIC, Figure
from rhetoric.findings import SPREAD_BINS, Findings, Work
from rhetoric.hits import Hit, name_of, split_at_marks
from rhetoric.render.html import TEMPLATES, render
from rhetoric.render.listing import (
    DISPUTED,
    describe_rate,
    describe_score,
    describe_thresholds,
    hit_columns,
    hit_rows,
    label_row,
)
from rhetoric.review.labels import VERDICTS, Label, passage_identity
from rhetoric.system.storage import digest
from rhetoric.text.locations import DIVISIONS, describe_location

_SUMMARY_REASONS = 3
_MOST_DRAWN_WORDS = 6


def review_page(findings: Findings) -> str:
    """Every hit in its context, with the means to label it."""
    rows: dict[tuple[str, str], dict[str, Any]] = {
        (work.source, work.figure): {
            "index": index,
            "work": work,
            "name": name_of(work.source, work.title),
            "file": Path(work.source).name,
            "rate": describe_rate(work.to_record(), "rate"),
            "bars": _bars(work),
            "hits": [],
        }
        for index, work in enumerate(findings.works)
    }
    hits = []
    for number, hit in enumerate(findings.hits, 1):
        row = rows[hit.source, hit.figure]
        hits.append(_card(hit, findings) | {"number": number, "row": row["index"]})
        row["hits"].append(hits[-1])
    works = list(rows.values())[:: len(findings.figures)]
    subject = works[0]["name"] if len(works) == 1 else f"{len(works):,} works"
    name = next(iter(findings.figures)) if len(findings.figures) == 1 else "figures"
    return render(
        "review.html",
        script="\n".join((TEMPLATES / name).read_text("utf-8") for name in ("readers.js", "review.js")),
        title=f"{name.capitalize()} in {subject}",
        findings=findings,
        hits=hits,
        rows=list(rows.values()),
        works=works,
        thresholds=describe_thresholds(findings),
        verdicts=VERDICTS,
        has_topics=any(TOPIC in figure.roles for figure in findings.figures.values()),
        relations=sorted({hit.relation for hit in findings.hits if hit.relation}),
        data={
            "name": name,
            "columns": [name for name in hit_columns(findings) if name != DISPUTED],
            "rows": hit_rows(findings),
            # So that saving from this page never gives a file with fewer labels than the one that was loaded.
            "unlisted": [label_row(label) for label in findings.unlisted_labels],
            "given": [[_given(label) for label in findings.labels_of(hit)] for hit in findings.hits],
            "subject": subject,
            "confirmedElsewhere": [
                (row["work"].confirmed or 0)
                - sum(_is_true(findings.label_of(card["hit"])) for card in row["hits"])
                for row in rows.values()
            ],
        },
    )


def _card(hit: Hit, findings: Findings) -> dict[str, Any]:
    figure = findings.figures[hit.figure]
    reasons = sorted(hit.reasons, key=lambda reason: -reason.contribution)
    telling = [reason for reason in reasons if reason.name != "base"]
    largest = max((abs(reason.contribution) for reason in reasons), default=0) or 1
    # Words of the first role, and those that answer them, have the first colour.
    colours = ["a" if word.role.rstrip("'") == figure.roles[0] else "b" for word in hit.words]
    return {
        "hit": hit,
        "division": describe_location(
            {kind: name for kind, name in hit.location.items() if kind in DIVISIONS}
        ),
        "keys": _keys(hit, figure),
        "score": describe_score(hit.score),
        "pieces": [
            (text.replace("\n\n", "\n"), "" if word is None else colours[word])
            for text, word in split_at_marks(hit.text, hit.marks)
        ],
        "crosses": colours == ["a", "b", "b", "a"] and hit.words[-1].role.endswith("'"),
        "sides": [_side(hit, colours, colour) for colour in sorted(set(colours))],
        "before": hit.before.replace("\n\n", " ¶ "),
        "after": hit.after.replace("\n\n", " ¶ ").replace(" …", "\xa0…"),
        "link": figure.relations.get(hit.relation or "", hit.relation or ""),
        "strong": findings.is_counted(hit),
        "reasons": [(reason, round(100 * abs(reason.contribution) / largest)) for reason in reasons],
        "for": [reason.text for reason in telling if reason.contribution > 0][:_SUMMARY_REASONS],
        "against": [reason.text for reason in reversed(telling) if reason.contribution < 0][:1],
    }


def _keys(hit: Hit, figure: Figure) -> list[str]:
    """The browser keeps a hit's label under the first, so that it carries over to a new page of the work.

    Under the others it finds a label that was given to one word of the figure and its last word.
    """
    work, line = os.path.realpath(hit.source), hit.location["line"]
    parts = [
        (mark, hit.marks[-1])
        for mark, word in zip(hit.marks[:-1], hit.words, strict=False)
        if word.role == figure.known_by
    ]
    return [
        digest(work, line, passage_identity(hit.text, marks)) for marks in dict.fromkeys([hit.marks, *parts])
    ]


def _side(hit: Hit, colours: Sequence[str], colour: str) -> str:
    """The words of one colour, for the drawing beside the passage."""
    words = [word for word, own in zip(hit.quoted_words, colours, strict=True) if own == colour]
    return " · ".join(words[:_MOST_DRAWN_WORDS]) + " …" * (len(words) > _MOST_DRAWN_WORDS)


def _bars(work: Work) -> str:
    """An SVG path, in a box one unit high, of the hits in each hundredth of the work."""
    tallest = max(*work.spread, 2)
    width = 100 / SPREAD_BINS
    return "".join(
        f"M{at * width:g} 1v{-count / tallest:.3f}h{width:g}V1z"
        for at, count in enumerate(work.spread)
        if count
    )


def _given(label: Label) -> dict[str, str]:
    return {name: getattr(label, name) for name in ("reader", "label", "note", "labelled_at")}


def _is_true(label: Label | None) -> bool:
    return label is not None and label.label == "true"
