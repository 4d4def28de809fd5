"""What a search's figures must be said of."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rhetoric.errors import UserError
from rhetoric.text.dictionary import modern_spelling
from rhetoric.text.stems import stem


@dataclass(frozen=True)
class Topics:
    """The words that `--about` names, in any inflection or old spelling. With none, all topics count."""

    stems: tuple[str, ...] = ()
    words: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def of(cls, about: str | Iterable[str] | None) -> "Topics":
        listed = about if isinstance(about, str) else " ".join(about or ())
        words = listed.replace(",", " ").replace(";", " ").split()
        if about is not None and not words:
            raise UserError("--about names no word; give some, as in: --about time,love")
        return cls(tuple(sorted(set(map(topic_stem, words)))), tuple(words))

    def include(self, topic: str | None) -> bool:
        return not self.stems or (topic is not None and topic_stem(topic) in self.stems)


ANY_TOPIC = Topics()


def topic_stem(word: str) -> str:
    return stem(modern_spelling(word.lower()))
