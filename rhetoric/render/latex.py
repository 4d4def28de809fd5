"""Tables as a paper sets them: readable names, a mean with its spread, and the best score in bold."""

import re
from collections.abc import Sequence

from rhetoric.render.records import Record, all_columns, printable

# Columns in which the rows compete.
_SCORES = ("Acc", "P", "R", "F1", "Dev F1", "ap_judged", "ap_strict")
_NAMES = ("System", "Against", "name", "system")
_SPREAD = " s.d."
_WORDS = {
    word.lower(): word for word in ("TSV", "MOH", "VUA", "LCC", "FFN", "AP", "F1", "TroFi", "Gutierrez")
}
_WORDS |= {"skipgram": "skip-gram", "std": "s.d.", "vua20": "VUA-20", "vua18": "VUA-18"}
_ESCAPES = {ord(mark): f"\\{mark}" for mark in "&%$#_{}"} | {
    ord(mark): f"\\text{name}{{}}"
    for mark, name in zip(
        "\\~^<>|", ("backslash", "asciitilde", "asciicircum", "less", "greater", "bar"), strict=True
    )
}
_NUMBER = re.compile(r"-?\d+\.\d+")


def latex_table(rows: Sequence[Record]) -> str:
    """It needs the booktabs package."""
    every = all_columns(rows)
    columns = [name for name in every if not (name.endswith(_SPREAD) and name.removesuffix(_SPREAD) in every)]
    cells = [_column(rows, name) for name in columns]
    is_text = [any(isinstance(row.get(name), str) for row in rows) for name in columns]
    heading, *body = (
        " & ".join(line) + r" \\"
        for line in [[_escaped(_readable(name)) for name in columns], *zip(*cells, strict=True)]
    )
    opening = rf"\begin{{tabular}}{{{''.join('l' if text else 'r' for text in is_text) or 'l'}}}"
    return "\n".join([opening, r"\toprule", heading, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"])


def _column(rows: Sequence[Record], name: str) -> list[str]:
    texts = [_shown(row.get(name)) for row in rows]
    cells = [_escaped(_readable(text) if name in _NAMES else text) for text in texts]
    scores = {at: float(found[0]) for at, text in enumerate(texts) if (found := _NUMBER.match(text))}
    for at, row in enumerate(rows):
        rivals = (
            [score for other, score in scores.items() if rows[other].get("Test set") == row.get("Test set")]
            if name in _SCORES
            else []
        )
        if len(rivals) > 1 and scores.get(at) == max(rivals):
            cells[at] = _NUMBER.sub(r"\\textbf{\g<0>}", cells[at], count=1)
        if spread := row.get(name + _SPREAD):
            cells[at] += rf" $\pm$ {_shown(spread)}"
        # After the last row's end, LaTeX would take a bracket or a star for an option.
        cells[at] = re.sub(r"^(?=[\[*])", "{}", re.sub(r"(?<![\w-])-(?=\d)", "$-$", cells[at]))
    return cells


def _shown(value: object) -> str:
    return "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def _readable(name: str) -> str:
    """ "TSV FFN skip-gram" for "tsv_ffn_skipgram"."""
    words = " ".join(_WORDS.get(word, word) for word in re.split("[_ ]", name))
    return words if re.match(r"p\b", words) else words[:1].upper() + words[1:]


def _escaped(text: str) -> str:
    return " ".join(printable(text).split()).translate(_ESCAPES)
