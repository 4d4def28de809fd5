"""Alliteration: three or more stressed words, close together, that open with one consonant sound."""

import numpy as np
from numpy.typing import NDArray

from repetition.pattern import COMMON, Pattern, across_lines, in_verse
from repetition.runs import Runs
from repetition.sounds import VOWEL, opening_of
from repetition.speech import CLAUSE, SENTENCE, Speech
from rhetoric.ranking.features import Features
from rhetoric.text.word_classes import Kind

_MOST_APART = 4


def candidates(speech: Speech) -> Runs:
    at = np.flatnonzero(speech.content)
    sounds = speech.word.map(lambda word: opening_of(word).sound).take(at)
    keys, order = np.where(sounds.isin([VOWEL]), -1, sounds.ids), np.arange(len(at))
    sentences, phrases = (
        order + _MOST_APART * np.cumsum(edges)[at] for edges in (speech.pause >= SENTENCE, speech.breaks)
    )
    near = [(clock, most) for clock in (sentences, phrases) for most in range(1, _MOST_APART + 1)]
    runs = Runs.join(Runs.recurring(speech, at, keys, near, least=3))
    return runs.take(_different_words(runs) >= 3)


def _different_words(runs: Runs) -> NDArray:
    owners = runs.spread(np.arange(len(runs)))
    _, firsts = np.unique(
        owners * len(runs.speech.word.values) + runs.speech.root[runs.at], return_index=True
    )
    return np.bincount(owners[firsts], minlength=len(runs))


FEATURES = Features(COMMON)
del FEATURES["three_parts"]


@FEATURES.add(-1, "other stressed words come between")
def stresses_between(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.content) - 1)


@FEATURES.add(-1, "the widest gap between the words")
def widest_gap(runs: Runs) -> NDArray:
    return np.log2(-runs.least(-runs.step))


@FEATURES.add(1, "three of the words come with hardly another between")
def tight_three(runs: Runs) -> NDArray:
    steps = np.where(runs.follows, runs.in_steps(runs.speech.content), _MOST_APART)
    return (6 - runs.least(np.where(runs.follows, steps + np.roll(steps, 1), 6))).clip(0)


@FEATURES.add(1, "two of the words stand side by side")
def side_by_side(runs: Runs) -> NDArray:
    return runs.total(runs.step == 1).clip(max=2)


@FEATURES.add(-1, "a word's first syllable is unstressed")
def unstressed(runs: Runs) -> NDArray:
    return runs.share(runs.speech.word.apply(lambda word: not opening_of(word).stressed)[runs.at])


@FEATURES.add(-1, "some of the words are light and common")
def light_words(runs: Runs) -> NDArray:
    return runs.share(runs.speech.has(Kind.STOP)[runs.at])


@FEATURES.add(-1, "a word is merely repeated")
def repeated_word(runs: Runs) -> NDArray:
    return 1 - _different_words(runs) / runs.count


@FEATURES.add(1, "the words share their second letter too")
def same_cluster(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.repeats(runs.speech.word.map(lambda word: word[:2]).ids, 0))


@FEATURES.add(-1, "the sound is spelt in different ways")
def other_letters(runs: Runs) -> NDArray:
    return runs.share_of_steps(~runs.repeats(runs.speech.word.map(lambda word: word[:1]).ids, 0))


@FEATURES.add(0, "the length of the words")
def word_length(runs: Runs) -> NDArray:
    return runs.share(np.log2(runs.speech.end - runs.speech.start + 1)[runs.at])


@FEATURES.add(0, "the sound is s, the commonest")
def commonest_sound(runs: Runs) -> NDArray:
    return runs.speech.word.apply(lambda word: opening_of(word).sound == "S")[runs.first]


@FEATURES.add(0, "a pause comes between the words")
def across_phrases(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.pause > 0) > 0)


@FEATURES.add(-1, "a clause ends between the words")
def across_clauses(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.pause >= CLAUSE) > 0)


@FEATURES.add(1, "the words are in one line of verse")
def in_one_line(runs: Runs) -> NDArray:
    return in_verse(runs) & (across_lines(runs) == 0)


@FEATURES.add(1, "the words are paired by a conjunction, or follow the same word")
def paired(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.speech.has(Kind.AND_OR)[runs.at - 1] | runs.repeats(runs.speech.key, -1))


@FEATURES.add(1, "the sound is made with the lips, and so stands out")
def lip_sound(runs: Runs) -> NDArray:
    return runs.speech.word.apply(lambda word: opening_of(word).sound in ("B", "F", "P"))[runs.first]


ALLITERATION = Pattern("alliteration", candidates, FEATURES)
