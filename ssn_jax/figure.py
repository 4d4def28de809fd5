"""Metaphor, as search, labels and the page know it."""

from collections.abc import Iterable
from dataclasses import dataclass

from rhetoric.errors import UserError
from rhetoric.figures import Figure
from rhetoric.text.dictionary import modern_spelling
from rhetoric.text.stems import stem

METAPHOR = Figure(
    "metaphor",
    roles=("vehicle", "topic"),
    relations={
        "adjective": "describes",
        "subject": "has the subject",
        "object": "has the object",
        "preposition": "is said of",
        "of": "pictures",
        "copula": "pictures",
        "simile": "is a simile for",
        "other": "is said of",
    },
)


@dataclass(frozen=True)
class Topics:
    """The words that `--about` names, in any inflection or old spelling. With none, all topics count."""

    stems: tuple[str, ...] = ()

    @classmethod
    def of(cls, about: str | Iterable[str] | None) -> "Topics":
        listed = about if isinstance(about, str) else " ".join(about or ())
        words = listed.replace(",", " ").replace(";", " ").split()
        if about is not None and not words:
            raise UserError("--about names no word; give some, as in: --about time,love")
        return cls(tuple(sorted(set(map(_stem, words)))))

    def include(self, topic: str | None) -> bool:
        return not self.stems or (topic is not None and _stem(topic) in self.stems)


ANY_TOPIC = Topics()


def _stem(word: str) -> str:
    return stem(modern_spelling(word.lower()))
