"""What a tagger can train on, by the names that `tagger.passes` takes."""

from collections.abc import Callable
from pathlib import Path

from rhetoric.errors import UserError
from rhetoric.review.labels import read_labels
from rhetoric.system.downloads import record_input
from rhetoric.text.normalising import letters_of
from ssn_jax.data import live, marked, vua
from ssn_jax.data.marked import Mark, Passage
from ssn_jax.figure import METAPHOR

LABELLED: dict[str, Callable[[], list[Passage]]] = {
    "vua": lambda: [sentence.passage for sentence in vua.vua("train")],
    "live": lambda: live.labelled("train"),
    "cardillo": marked.cardillo,
    "meta4xnli": marked.meta4xnli,
}
# These need a teacher.
UNLABELLED: dict[str, Callable[[], list[Passage]]] = {
    "library": live.unlabelled,
    "lcc": lambda: list(map(Passage, marked.lcc_sentences())),
    "msd": marked.msd,
}

_READER_WEIGHT = 8.0


def reader_labels(path: str, kind: str) -> list[Passage]:
    """The true and false labels of a file from the review page, as judgements of that kind of metaphor."""
    passages = []
    for label in read_labels(record_input(Path(path).expanduser().absolute()), [METAPHOR]):
        if label.figure == METAPHOR.name and label.label in ("true", "false"):
            # A file with no roles has a pair: the adjective or verb, and then its noun.
            roles = label.roles or ["vehicle", *["topic"] * (len(label.marks) - 1)]
            vehicle = tuple(
                (len(letters_of(label.text[:start])), len(letters_of(label.text[:end])))
                for (start, end), role in zip(label.marks, roles, strict=True)
                if role == "vehicle"
            )
            is_true = label.label == "true"
            outputs = ["metaphor"] if kind == "all" else ["noticeable", "live", *["striking"] * (not is_true)]
            passages.append(
                Passage(
                    label.text, [Mark(vehicle, dict.fromkeys(outputs, float(is_true)), weight=_READER_WEIGHT)]
                )
            )
    if not passages:
        raise UserError(
            f"{path}: no metaphor is labelled true or false; mark some on the review page and save"
        )
    return passages
