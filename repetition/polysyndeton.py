"""Polysyndeton: one conjunction again and again, where commas would do."""

import numpy as np
from numpy.typing import NDArray

from repetition.pattern import COMMON, Pattern
from repetition.runs import Runs
from repetition.speech import CLAUSE, SENTENCE, Speech
from rhetoric.ranking.features import Features
from rhetoric.text.word_classes import Kind

_WORDS_APART = (2, 3, 4, 6, 9, 14, 22)
_MOST_APART_IN_A_PAIR = 6


def candidates(speech: Speech) -> Runs:
    at = np.flatnonzero(speech.among("and or nor neither either"))
    keys = speech.among("or either")[at] + 2 * speech.among("nor neither")[at]
    ends_series = (speech.pause >= SENTENCE) & ~(speech.exclaimed & speech.has(Kind.AND_OR))
    within_sentences = at + max(_WORDS_APART) * np.cumsum(ends_series)[at]
    runs = Runs.join(Runs.recurring(speech, at, keys, [(within_sentences, most) for most in _WORDS_APART]))
    return runs.take((runs.count > 2) | (runs.mean_step <= _MOST_APART_IN_A_PAIR))


FEATURES = Features(COMMON)


@FEATURES.add(1, "it joins single words")
def single_words(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.step == 2)


@FEATURES.add(1, "it joins things of one full word each")
def short_items(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.content) <= 1)


@FEATURES.add(1, "what it joins begins in the same way")
def parallel(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.repeats(runs.speech.shape, 1))


@FEATURES.add(1, "what it joins begins with the same word")
def same_opening(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.repeats(runs.speech.key, 1))


@FEATURES.add(1, "what it joins has the same ending, such as -ed or -ing")
def same_ending(runs: Runs) -> NDArray:
    endings = runs.speech.word.apply(
        lambda word: word.endswith("s") + 2 * word.endswith("ed") + 3 * word.endswith("ing"), int
    )
    return runs.share_of_steps(runs.repeats(endings, 1) & (endings[runs.at + 1] > 0))


@FEATURES.add(0, "a pause comes before each")
def after_pauses(runs: Runs) -> NDArray:
    return runs.share(runs.speech.breaks[runs.at])


@FEATURES.add(-1, "some come after a pause and some do not, so they do different jobs")
def mixed(runs: Runs) -> NDArray:
    return runs.share_of_steps(~runs.repeats(runs.speech.breaks.astype(int), 0))


@FEATURES.add(-1, "commas join other items, as in a list of pairs")
def commas_between(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.breaks) - runs.speech.breaks[runs.at] > 0)


@FEATURES.add(0, "a clause ends between them")
def across_clauses(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.pause >= CLAUSE) > 0)


@FEATURES.add(0, "the conjunction is “or”")
def alternatives(runs: Runs) -> NDArray:
    return runs.speech.among("or")[runs.last]


@FEATURES.add(0, "the conjunction is “nor”")
def denials(runs: Runs) -> NDArray:
    return runs.speech.among("nor")[runs.last]


@FEATURES.add(-1, "the first is only “either” or “neither”")
def correlative(runs: Runs) -> NDArray:
    return runs.speech.among("either neither")[runs.first] & (runs.count == 2)


@FEATURES.add(0, "it joins clauses with their own pronouns")
def pronouns(runs: Runs) -> NDArray:
    return runs.share(runs.speech.has(Kind.PRONOUN)[runs.at + 1])


@FEATURES.add(-1, "a preposition between them starts another phrase")
def prepositions(runs: Runs) -> NDArray:
    inner = (runs.speech.has(Kind.PREPOSITION) | runs.speech.among("of to")) & ~np.roll(
        runs.speech.has(Kind.AND_OR), 1
    )
    return runs.share_of_steps(runs.in_steps(inner) > 0)


@FEATURES.add(0, "the closeness of three or more")
def close_series(runs: Runs) -> NDArray:
    return (runs.count > 2) / np.log2(runs.mean_step + 1)


@FEATURES.add(1, "it joins three short things, with no pause before one of them only")
def tight_three(runs: Runs) -> NDArray:
    is_short = runs.in_steps(runs.speech.content) <= 2
    return (runs.count == 2) & (runs.mean_step <= 3) & runs.every(is_short) & (mixed(runs) == 0)


@FEATURES.add(1, "no pause comes anywhere in the series")
def unbroken(runs: Runs) -> NDArray:
    return ~runs.speech.breaks[runs.first] & (runs.share_of_steps(runs.in_steps(runs.speech.breaks)) == 0)


@FEATURES.add(-1, "an auxiliary verb between them starts another clause")
def auxiliaries(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.has(Kind.AUXILIARY)) > 0)


POLYSYNDETON = Pattern("polysyndeton", candidates, FEATURES)
