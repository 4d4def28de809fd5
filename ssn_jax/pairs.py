"""The unit that the network scores."""

from dataclasses import dataclass
from functools import lru_cache

RELATIONS = ("adjective", "subject", "object")


@dataclass(frozen=True, slots=True)
class Pair:
    """An adjective or verb (`word`) and its noun. `span` is the word's place in `sentence`, in characters.

    `label` is 1 for metaphorical and 0 for literal. `relation` is one of RELATIONS.
    """

    word: str
    noun: str
    relation: str | None = None
    sentence: str | None = None
    span: tuple[int, int] | None = None
    label: int | None = None

    @property
    def phrase(self) -> str:
        return f"{self.word} {self.noun}"

    @property
    def word_family(self) -> str:
        return _family(self.word, compared=True)

    @property
    def family(self) -> str:
        """The same for "blurred vision" and "blur visions", or "louder colour" and "loud color"."""
        return f"{self.word_family} {_family(self.noun, compared=False)}"

    @property
    def identities(self) -> list[str]:
        """Two pairs that share one of these must not fall on both sides of a split."""
        names = [f"pair:{self.family}"] if self.noun else []
        if self.sentence and " " in self.sentence:  # Not "-", "N/A" or the name of a genre.
            # Sources tokenise the same sentence differently, so only its letters count.
            names.append("sentence:" + "".join(filter(str.isalpha, self.sentence.lower())))
        return names


@lru_cache(200_000)
def _family(word: str, *, compared: bool) -> str:
    # Here, so that `metaphor --help` does not wait for the word lists.
    from rhetoric.text.dictionary import american_spelling
    from rhetoric.text.stems import stem
    from ssn_jax.data.inflection import uncompared, word_form

    bare = word_form(word, "object")
    return stem(american_spelling(uncompared(bare) if compared else bare))
