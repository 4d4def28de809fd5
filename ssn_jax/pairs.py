"""The unit that the network scores."""

from dataclasses import dataclass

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
    def identities(self) -> list[str]:
        """Two pairs that share one of these must not fall on both sides of a split."""
        names = [f"pair:{self.phrase.lower()}"] if self.noun else []
        if self.sentence and " " in self.sentence:  # Not "-", "N/A" or the name of a genre.
            # Sources tokenise the same sentence differently, so only its letters count.
            names.append("sentence:" + "".join(filter(str.isalpha, self.sentence.lower())))
        return names
