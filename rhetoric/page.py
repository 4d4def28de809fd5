"""The self-contained HTML pages: the review page of a search, and a plain table."""

import base64
import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2

from rhetoric.corpus import Findings
from rhetoric.document import describe_location
from rhetoric.hits import Hit, split_at_marks
from rhetoric.labels import VERDICTS, Label, passage_identity
from rhetoric.limits import STANDARD_INPUT
from rhetoric.listing import describe_rate, describe_score, hit_columns, hit_rows, label_row
from rhetoric.output import Record, printable
from rhetoric.sources import PAGE_OPENING
from rhetoric.storage import digest
from rhetoric.works import SPREAD_BINS, Work

_TEMPLATES = Path(__file__).with_name("templates")
_SUMMARY_REASONS = 3
_RELATIONS = {"adjective": "describes", "object": "has the object", "subject": "has the subject"}


def review_page(findings: Findings) -> str:
    """Every hit in its context, with the means to label it."""
    index_of = {work.source: index for index, work in enumerate(findings.works)}
    hits = [_hit(hit, index_of[hit.source], findings) for hit in findings.hits]
    shown_in: list[list[dict[str, Any]]] = [[] for _ in findings.works]
    for hit in hits:
        shown_in[hit["work"]].append(hit)
    works = [
        {
            "work": work,
            "name": _name(work),
            "file": Path(work.source).name,
            "rate": describe_rate(work.to_record(), "rate"),
            "bars": _bars(work),
            "hits": shown,
        }
        for work, shown in zip(findings.works, shown_in, strict=True)
    ]
    subject = works[0]["name"] if len(works) == 1 else f"{len(works):,} works"
    files = {label.file for label in (*findings.labels.values(), *findings.unlisted_labels)}
    return _render(
        "review.html",
        script=(_TEMPLATES / "review.js").read_text("utf-8"),
        title=f"{findings.figure.capitalize()} in {subject}",
        findings=findings,
        hits=hits,
        works=works,
        verdicts=VERDICTS,
        relations=sorted({hit.relation for hit in findings.hits if hit.relation}),
        data={
            "figure": findings.figure,
            "columns": hit_columns(findings),
            "rows": hit_rows(findings),
            # So that saving from this page never gives a file with fewer labels than the one that was loaded.
            "unlisted": [label_row(label) for label in findings.unlisted_labels] if len(files) == 1 else [],
            "labelledAt": max((1000 * file.stat().st_mtime for file in files if file.is_file()), default=0),
            "confirmedElsewhere": [
                (work.confirmed or 0) - sum(_is_true(findings.labels.get(hit["hit"].rank)) for hit in shown)
                for work, shown in zip(findings.works, shown_in, strict=True)
            ],
        },
    )


def table_page(title: str, columns: Sequence[str], records: Sequence[Record]) -> str:
    return _render("table.html", script="", title=title, columns=columns, records=records)


def _render(template: str, *, script: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template(template).render(script=script, script_hash=script_hash, **values)
    return f"{PAGE_OPENING}\n{printable(page)}\n"


def _hit(hit: Hit, work: int, findings: Findings) -> dict[str, Any]:
    reasons = sorted(hit.reasons, key=lambda reason: -reason.contribution)
    telling = [reason for reason in reasons if reason.name != "base"]
    largest = max((abs(reason.contribution) for reason in reasons), default=0) or 1
    return {
        "hit": hit,
        "work": work,
        # The browser keeps labels under this, so they carry over to a new page of the same work.
        "key": digest(
            os.path.realpath(hit.source), hit.location["line"], passage_identity(hit.text, hit.marks)
        ),
        "score": describe_score(hit.score),
        "pieces": list(_pieces(hit)),
        "before": hit.before.replace("\n\n", " ¶ "),
        "after": hit.after.replace("\n\n", " ¶ ").replace(" …", "\xa0…"),
        "link": _RELATIONS.get(hit.relation or "", hit.relation or "with"),
        "citation": f"{_name(findings.works[work])}, {describe_location(hit.location)}",
        "strong": hit.score >= findings.threshold,
        "reasons": [(reason, round(100 * abs(reason.contribution) / largest)) for reason in reasons],
        "for": [reason.text for reason in telling if reason.contribution > 0][:_SUMMARY_REASONS],
        "against": [reason.text for reason in reversed(telling) if reason.contribution < 0][:1],
    }


def _pieces(hit: Hit) -> Iterator[tuple[str, str]]:
    """The passage as (text, role): "a" for the outer words or a pair's first, "b" for the others."""
    for text, word in split_at_marks(hit.text, hit.marks):
        yield text.replace("\n\n", "\n"), "" if word is None else "abba"[word]


def _name(work: Work) -> str:
    return work.title or ("standard input" if work.source == STANDARD_INPUT else Path(work.source).name)


def _bars(work: Work) -> str:
    """An SVG path, in a box one unit high, of the hits in each hundredth of the work."""
    tallest = max(*work.spread, 2)
    width = 100 / SPREAD_BINS
    return "".join(
        f"M{at * width:g} 1v{-count / tallest:.3f}h{width:g}V1z"
        for at, count in enumerate(work.spread)
        if count
    )


def _is_true(label: Label | None) -> bool:
    return label is not None and label.label == "true"
