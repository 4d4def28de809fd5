"""What defines a figure of repetition, and the features that all of them have."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from repetition.runs import Runs
from repetition.speech import PARAGRAPH, SENTENCE, Speech
from rhetoric.figures import Figure
from rhetoric.ranking.features import Features
from rhetoric.ranking.weights import Family
from rhetoric.text.word_classes import Kind

ROLE = "repeat"
# The feature, and the relation, of a run whose units share both their ends.
SYMPLOCE = "symploce"
_RANKERS = Path(__file__).parent / "resources" / "rankers"


@dataclass(frozen=True, eq=False)
class Pattern:
    """A figure's name, what lists its candidates, and the features that tell it from accidents."""

    name: str
    candidates: Callable[[Speech], Runs]
    features: Features
    # Where learning starts from, for accidents that are too rare in the labels to be learned from nothing.
    prior: Mapping[str, float] = field(default_factory=dict)

    @property
    def figure(self) -> Figure:
        relations = {SYMPLOCE: SYMPLOCE} if SYMPLOCE in self.features else {}
        return Figure(self.name, (ROLE,), relations=relations, known_by=ROLE)

    @property
    def family(self) -> Family:
        return Family(self.name, tuple(self.features), _RANKERS / self.name, ("spelling",))

    def values(self, runs: Runs, names: list[str]) -> NDArray[np.float32]:
        """Shaped (features, runs)."""
        return np.array([self.features[name].compute(runs) for name in names], np.float32)


COMMON = Features()


@COMMON.add(0, "every candidate starts from this score")
def base(runs: Runs) -> NDArray:
    return np.ones(len(runs))


@COMMON.add(0, "it comes three times or more")
def three_parts(runs: Runs) -> NDArray:
    return runs.count >= 3


@COMMON.add(1, "it comes four times or more")
def more_parts(runs: Runs) -> NDArray:
    return np.log2((runs.count - 2).clip(1))


@COMMON.add(0, "the distance between the repeats")
def distance(runs: Runs) -> NDArray:
    return np.log2(runs.mean_step)


@COMMON.add(-1, "the unevenness of the distances")
def uneven(runs: Runs) -> NDArray:
    return runs.share_of_steps(np.abs(np.log2(runs.step.clip(1) / runs.spread(runs.mean_step))))


@COMMON.add(0, "a sentence ends between the repeats")
def across_sentences(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.pause >= SENTENCE) > 0)


@COMMON.add(0, "a new paragraph, stanza or speech begins between the repeats")
def across_paragraphs(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.pause >= PARAGRAPH) > 0)


@COMMON.add(0, "a quotation opens or closes between the repeats")
def across_quotes(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.quoted) > 0)


@COMMON.add(0, "a line of verse ends between the repeats")
def across_lines(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.new_line) > 0)


@COMMON.add(0, "it is exclaimed or asked")
def exclaimed(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.exclaimed) > 0)


@COMMON.add(0, "the repeated words have capitals in mid-sentence, as names do")
def names(runs: Runs) -> NDArray:
    speech = runs.speech
    return runs.share(
        runs.in_parts(speech.has(Kind.CAPITAL) & (speech.pause < SENTENCE) & ~speech.new_line) > 0
    )


@COMMON.add(0, "it is in verse")
def in_verse(runs: Runs) -> NDArray:
    return runs.speech.is_verse[runs.first]


@COMMON.add(0, "the rarity of the words")
def rare_words(runs: Runs) -> NDArray:
    return runs.share(runs.speech.rarity[runs.at])


@COMMON.add(0, "the word comes up elsewhere in the passage too")
def common_here(runs: Runs) -> NDArray:
    return np.log1p((runs.speech.uses_nearby[runs.first] - runs.count).clip(0))


# These are for the figures that repeat whole words.
WORDING = Features(COMMON)


@WORDING.add(0, "two words or more are repeated")
def two_words(runs: Runs) -> NDArray:
    return runs.length >= 2


@WORDING.add(0, "three words or more are repeated")
def more_words(runs: Runs) -> NDArray:
    return np.log2((runs.length - 1).clip(1))


@WORDING.add(0, "a noun, verb or other full word is repeated")
def full_word(runs: Runs) -> NDArray:
    return runs.least(runs.in_parts(runs.speech.content)) > 0


@WORDING.add(0, "only an article or a possessive is repeated")
def bare_article(runs: Runs) -> NDArray:
    return (runs.length == 1) & runs.speech.has(Kind.ARTICLE)[runs.first]


@WORDING.add(0, "only a pronoun is repeated")
def bare_pronoun(runs: Runs) -> NDArray:
    return (runs.length == 1) & (runs.speech.has(Kind.PRONOUN) | runs.speech.among("it that this"))[
        runs.first
    ]


@WORDING.add(0, "only a conjunction is repeated")
def bare_conjunction(runs: Runs) -> NDArray:
    return (runs.length == 1) & runs.speech.among("and but or nor")[runs.first]


@WORDING.add(0, "only a preposition is repeated")
def bare_preposition(runs: Runs) -> NDArray:
    return (runs.length == 1) & (runs.speech.has(Kind.PREPOSITION) | runs.speech.among("of to"))[runs.first]


@WORDING.add(0, "only an auxiliary verb is repeated")
def bare_auxiliary(runs: Runs) -> NDArray:
    return (runs.length == 1) & runs.speech.has(Kind.AUXILIARY)[runs.first]


@WORDING.add(-1, "the words are a title, or report speech")
def formula(runs: Runs) -> NDArray:
    listed = (
        "said says asked replied answered cried sir madam mr mr. mrs mrs. miss lord president commissioner"
    )
    return runs.share(runs.in_parts(runs.speech.among(listed)) > 0)


@WORDING.add(-1, "the text only takes up the words of its heading")
def from_heading(runs: Runs) -> NDArray:
    in_title = runs.speech.in_title[runs.at]
    return ~runs.every(in_title) & ~runs.every(~in_title)


@WORDING.add(0, "an emphatic word, such as “no”, “all” or “O”, is repeated")
def emphatic(runs: Runs) -> NDArray:
    listed = "no not never nothing none nor all every too so such more how what let o some without"
    return runs.share(runs.in_parts(runs.speech.among(listed)) > 0)


@WORDING.add(0, "the odds against these words meeting by chance")
def surprise(runs: Runs) -> NDArray:
    total = np.append(0, np.cumsum(runs.speech.rarity, dtype=float))
    return np.log1p(total[runs.first + runs.length] - total[runs.first])
