"""Findings as text for a terminal, and as rows for a spreadsheet."""

import re
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rhetoric.findings import Findings
from rhetoric.groups import WITHIN
from rhetoric.hits import Hit, split_at_marks
from rhetoric.rates import WIDEST_RATIO
from rhetoric.render.records import Record, as_csv, as_jsonl, format_table, printable
from rhetoric.review.guard import FACT_PREFIX
from rhetoric.review.labels import FORMAT, WORD_SEPARATOR, Label, passage_cells
from rhetoric.text.locations import LOCATION_KINDS, describe_location

DISPUTED = "disputed"

_INDENT = " " * 4
_MAX_WIDTH = 100
# Stand-ins for the brackets while a passage is wrapped; `printable` has removed any from the text.
_OPEN, _CLOSE = "\x01", "\x02"


def verdict_on(hit: Hit, findings: Findings) -> str:
    label = findings.label_of(hit)
    return label.label if label else DISPUTED if findings.is_disputed(hit) else ""


def hit_columns(findings: Findings) -> list[str]:
    """The columns of `find`'s CSV, which are also those of a labels file."""
    kinds = {"line", *(kind for hit in findings.hits for kind in hit.location)}
    relation = ["relation"] if any(figure.relations for figure in findings.figures.values()) else []
    location = [kind for kind in LOCATION_KINDS if kind in kinds]
    return [
        "figure",
        "rank",
        "score",
        "label",
        "words",
        *relation,
        "marked",
        "source",
        *location,
        "quotation",
        "citation",
        "text",
        "offsets",
        "roles",
        "note",
        "reader",
        "labelled_at",
        *(["disputed"] if any(map(findings.is_disputed, findings.hits)) else []),
        "format",
    ]


def hits_as_csv(findings: Findings, *, explain: bool) -> str:
    rows = [
        row | {FACT_PREFIX + name: value for name, value in findings.facts_about(hit).items()}
        for hit, row in zip(findings.hits, hit_rows(findings, explain=explain), strict=True)
    ]
    return as_csv(rows, hit_columns(findings))


def hits_as_jsonl(findings: Findings, *, explain: bool) -> str:
    def record(hit: Hit) -> dict[str, Any]:
        more = {"label": verdict_on(hit, findings), "facts": findings.facts_about(hit)}
        return hit.to_record(explain=explain) | {name: value for name, value in more.items() if value}

    return as_jsonl(map(record, findings.hits))


def hit_rows(findings: Findings, *, explain: bool = False) -> list[dict[str, Any]]:
    rows = []
    for hit in findings.hits:
        label = findings.label_of(hit)
        row = {
            "figure": hit.figure,
            "rank": hit.rank,
            "score": round(hit.score, 4),
            "label": label.label if label else "",
            "source": hit.source,
            **hit.location,
            "quotation": hit.quotation,
            "citation": hit.citation,
            **passage_cells(hit.text, hit.marks),
            "offsets": " | ".join(f"{word.start}-{word.end}" for word in hit.words),
            "roles": WORD_SEPARATOR.join(word.role for word in hit.words),
            "note": label.note if label else "",
            "format": FORMAT,
        }
        if label:
            row |= {"reader": label.reader, "labelled_at": label.labelled_at}
        elif findings.is_disputed(hit):
            row["disputed"] = "; ".join(f"{one.reader}: {one.label}" for one in findings.labels_of(hit))
        if hit.relation:
            row["relation"] = hit.relation
        if explain:
            row["reasons"] = "; ".join(
                f"{reason.text} ({reason.contribution:+.2f})" for reason in hit.reasons
            )
        rows.append(row)
    return rows


def label_row(label: Label) -> dict[str, Any]:
    """A saved label as a row like those of `hit_rows`."""
    fields = {
        name: getattr(label, name)
        for name in ("figure", "label", "source", "relation", "line", "note", "reader", "labelled_at")
    }
    return (
        fields
        | passage_cells(label.text, label.marks)
        | {"roles": WORD_SEPARATOR.join(label.roles), "format": FORMAT}
    )


def hits_as_text(findings: Findings, *, explain: bool = False, colour: bool = False) -> str:
    """Each hit's rank, words and score, its passage with the words in [brackets] or colour, and its place."""
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH) if colour else None
    marks = {ord(_OPEN): "\x1b[1;33m" if colour else "[", ord(_CLOSE): "\x1b[0m" if colour else "]"}
    blocks = []
    for hit in findings.hits:
        verdict = verdict_on(hit, findings)
        remarks = [
            hit.figure if len(findings.figures) > 1 else None,
            hit.relation,
            f"score {describe_score(hit.score)}",
            None if findings.is_counted(hit) else "below the threshold",
            verdict if verdict in ("", DISPUTED) else f"labelled {verdict}",
        ]
        heading = f"{hit.rank:>2}. {' / '.join(hit.quoted_words)}  ({', '.join(filter(None, remarks))})"
        passage = _marked(hit)
        if width:  # Only on a terminal: in a file, one line can be searched and pasted.
            passage = textwrap.fill(passage, max(width - len(_INDENT), 20)).replace("\n", f"\n{_INDENT}")
        details = [f"{hit.source}, {describe_location(hit.location)}"]
        if explain:
            details += [f"{reason.contribution:+7.2f}  {reason.text}" for reason in hit.reasons]
        lines = [printable(heading), passage.translate(marks), *map(printable, details)]
        blocks.append(f"\n{_INDENT}".join(lines) + "\n")
    return "\n".join(blocks)


def _marked(hit: Hit) -> str:
    pieces = ((printable(piece), word) for piece, word in split_at_marks(hit.text, hit.marks))
    return re.sub(
        "\n+", " ¶ ", "".join(text if word is None else _OPEN + text + _CLOSE for text, word in pieces)
    )


def describe_score(score: float) -> str:
    """The best of many probabilities would all show as 1.00."""
    return f"{score:.{4 if 0.99 < score < 1 else 2}f}"


def describe_rate(record: Record, name: str) -> str:
    """A rate in a `Work` record, with its interval: "2.73 (1.62 to 4.32)"."""
    if record[name] is None:
        return ""
    digits = 0 if record[f"{name}_high"] >= 100 else 1 if record[f"{name}_high"] >= 10 else 2
    rate, low, high = (f"{record[name + end]:,.{digits}f}" for end in ("", "_low", "_high"))
    return f"{rate} ({low} to {high})"


def describe_thresholds(findings: Findings) -> str:
    if len(findings.thresholds) == 1:
        return f"{next(iter(findings.thresholds.values())):.3g}"
    return ", ".join(f"{threshold:.3g} for {name}" for name, threshold in findings.thresholds.items())


def works_as_text(findings: Findings) -> str:
    rows = [{"work": work.source} | counts_as_shown(findings, work.to_record()) for work in findings.works]
    return _counts_as_text(findings, rows, "in each work")


def groups_as_text(findings: Findings, records: Sequence[Record]) -> str:
    rows = [
        {name: record[name] or "(none)" for name in findings.by if name in record}
        | counts_as_shown(findings, record)
        for record in records
    ]
    return _counts_as_text(findings, rows, f"for each {describe_fields(findings.by)}")


def describe_fields(by: Sequence[str]) -> str:
    return " and ".join(name for name in by if name != WITHIN)


def describe_group(values: Record, by: Sequence[str]) -> str:
    shown = [name for name in by if name != WITHIN or values.get(name)]
    return ", ".join(
        Path(values[name]).name if name == "work" else values[name] or "(none)" for name in shown
    )


def counts_as_shown(findings: Findings, record: Record) -> dict[str, Any]:
    row = {name: record[name] for name in (*["figure"] * (len(findings.figures) > 1), "words", "hits")}
    row["per 100,000 words (95% interval)"] = describe_rate(record, "rate")
    if "confirmed" in record:
        row["confirmed"] = record["confirmed"]
        row["confirmed per 100,000"] = describe_rate(record, "confirmed_rate")
    if "ratio" in record:
        row["ratio to the rest"] = _describe_ratio(record)
    return row


def _describe_ratio(record: Record) -> str:
    if not record["ratio"]:
        return "" if record["ratio"] is None else "0"
    if record["ratio_high"] is None or record["ratio_high"] > WIDEST_RATIO * record["ratio"]:
        return f"{record['ratio']:.2f} (too few works to tell)"
    low, high = (
        f"{record[name]:.{2 if record[name] >= 0.01 else 4}f}" for name in ("ratio_low", "ratio_high")
    )
    return f"{record['ratio']:.2f} ({low} to {high})"


def _counts_as_text(findings: Findings, rows: Sequence[Record], unit: str) -> str:
    heading = f"Hits that score at least {describe_thresholds(findings)}, {unit}{findings.scope}:"
    return printable(f"{heading}\n\n{format_table(rows, style='simple')}\n")
