"""Passages with marked words: what the tagger learns from. Here too are the small sets of that kind."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rhetoric.system.downloads import fetch
from rhetoric.text.normalising import letters_of

# Where a word starts and ends among the `letters_of` its passage, which no tokeniser or typesetting moves.
Place = tuple[int, int]

_SPACE_BEFORE_MARK = re.compile(r" (?=[,.;:!?)]|(?:n't|['’](?:s|re|ve|ll|d|m))\b)|(?<=\() ", re.IGNORECASE)


@dataclass(frozen=True)
class Mark:
    """One figure's words, the main one first, with targets from 0 to 1 for some of the tagger's outputs.

    `linked` says whether `words` are all of the figure, and `topic` what they are said of. `weight` is
    that of a target whose output the passage does not list as known.
    """

    words: tuple[Place, ...]
    targets: Mapping[str, float]
    topic: Place | None = None
    linked: bool = False
    weight: float = 0.5


@dataclass(frozen=True)
class Passage:
    """`known` has the outputs that are 0 wherever no mark says otherwise, with their weights in the loss."""

    text: str
    marks: Sequence[Mark] = ()
    known: Mapping[str, float] = field(default_factory=dict)
    group: str = ""


def from_tokens(tokens: Iterable[str]) -> tuple[str, list[Place]]:
    """A tokenised sentence as it would be printed, and the place of each token."""
    tokens, places, end = list(tokens), [], 0
    for token in tokens:
        places.append((end, end := end + len(letters_of(token))))
    return _SPACE_BEFORE_MARK.sub("", " ".join(tokens)), places


def read_rows(name: str, encoding: str = "utf-8") -> list[dict[str, str]]:
    with fetch(name).open(encoding=encoding, errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def cardillo() -> list[Passage]:
    """Sentences "X is a Y", of which half are metaphors that were written to be noticed."""
    passages = []
    for item in map(
        json.loads,
        fetch("cardillo/cardillo_with_figurativeness_ratings.jsonl").read_text("utf-8").splitlines(),
    ):
        text, figurative = item["context"], float(item["label"] == "m")
        (start, end), (topic, topic_end) = (
            (len(letters_of(text[:at])) for at in item[name]) for name in ("position", "target_position")
        )
        targets = dict.fromkeys(("metaphor", "noticeable", "live"), figurative)
        mark = Mark(((start, end),), targets, (max(topic, topic_end - 1), topic_end), linked=bool(figurative))
        passages.append(Passage(text, [mark], {"noticeable": 1, "live": 1}))
    return passages


def meta4xnli() -> list[Passage]:
    """Only one word in fifty is marked, so its marks are taken for noticeable metaphors."""
    passages = []
    for block in fetch("meta4xnli/meta4xnli_train.tsv").read_text("utf-8").strip().split("\n\n"):
        rows = [line.rsplit("\t", 1) for line in block.splitlines() if "\t" in line]
        text, places = from_tokens(token for token, _ in rows)
        marks = [
            Mark((place,), {"metaphor": 1, "noticeable": 0.7})
            for place, (_, tag) in zip(places, rows, strict=True)
            if tag != "O"
        ]
        passages.append(Passage(text, marks, {"noticeable": 0.3}))
    return passages


def msd() -> list[Passage]:
    """Chat with comparisons in it, left unmarked: many are literal, so a teacher judges them."""
    rows = (
        line.split("\t") for line in fetch("msd/English_similes-3576.txt").read_text("utf-8").splitlines()[1:]
    )
    return [Passage(from_tokens(row[2].split())[0]) for row in rows if len(row) > 2]


def lcc_sentences() -> list[str]:
    """Political prose from the web."""
    return list(dict.fromkeys(row["text"] for row in read_rows("lcc/train.csv")))


def marked_verbs(name: str) -> list[Passage]:
    """MOH-X or TroFi, in which one verb of each sentence is labelled."""
    passages = []
    for row in read_rows(name, "latin-1"):
        tokens = [{"-LRB-": "(", "-RRB-": ")"}.get(token, token) for token in row["sentence"].split()]
        text, places = from_tokens(tokens)
        passages.append(
            Passage(text, [Mark((places[int(row["verb_idx"])],), {"metaphor": int(row["label"])})])
        )
    return passages
