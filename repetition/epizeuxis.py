"""Epizeuxis: a word or a short phrase said again at once."""

import numpy as np
from numpy.typing import NDArray

from repetition.pattern import WORDING, Pattern
from repetition.runs import Runs
from repetition.speech import MARGIN, Speech
from rhetoric.ranking.features import Features
from rhetoric.text.word_classes import Kind

_MOST_WORDS = 7
_NOISES = "ha haw hee sh uh um er"
_INTERJECTIONS = "o ô oh ah yes yea ay aye nay no alas sir"


def candidates(speech: Speech) -> Runs:
    key = np.where(speech.among(_NOISES), -1, speech.key)
    may_skip, several = speech.among(_INTERJECTIONS), []
    for size in range(1, _MOST_WORDS + 1):
        links = np.zeros(len(speech), int)
        for apart in (size + 1, size):
            at = MARGIN + np.flatnonzero(key[MARGIN:-MARGIN] == key[MARGIN + apart : apart - MARGIN])
            same = [
                (key[at + step] == key[at + apart + step]) & (key[at + step] >= 0) for step in range(size)
            ]
            is_whole = speech.walls[at] == speech.walls[at + apart + size - 1]
            # "No, no, no, no" is one word four times, and not two words twice.
            is_least = np.any([key[at + step] != key[at] for step in range(1, size)], axis=0) | (size == 1)
            at = at[np.all(same, axis=0) & is_whole & is_least & (may_skip[at + size] | (apart == size))]
            links[at] = at + apart
        at = np.union1d(np.flatnonzero(links), links[links > 0])
        several.append(Runs.linked(speech, at, np.searchsorted(at, np.where(links[at], links[at], at)), size))
    return Runs.join(several)


FEATURES = Features(WORDING)


@FEATURES.add(1, "a pause parts the repeats")
def parted(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.breaks) > 0)


@FEATURES.add(1, "the first opens a phrase")
def opens_phrase(runs: Runs) -> NDArray:
    return runs.speech.breaks[runs.first]


@FEATURES.add(1, "the repeats stand inside a phrase, before the word that they describe")
def attributive(runs: Runs) -> NDArray:
    speech = runs.speech
    return speech.has(Kind.ARTICLE)[runs.first - 1] & speech.content[runs.stop] & ~speech.breaks[runs.stop]


@FEATURES.add(1, "the last ends a phrase")
def ends_phrase(runs: Runs) -> NDArray:
    return runs.speech.breaks[runs.stop]


@FEATURES.add(-1, "one clause ends with the word and the next goes on from it")
def hinge(runs: Runs) -> NDArray:
    breaks = runs.speech.breaks
    return ~breaks[runs.first] & breaks[runs.last] & ~breaks[runs.stop]


@FEATURES.add(-1, "a pause falls inside the repeated words")
def broken(runs: Runs) -> NDArray:
    return runs.share(runs.in_parts(runs.speech.breaks) - runs.speech.breaks[runs.at] > 0)


@FEATURES.add(0, "an interjection comes between")
def interrupted(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.step > runs.size)


@FEATURES.add(-1, "grammar asks for the doubling")
def idle(runs: Runs) -> NDArray:
    return (runs.length == 1) & runs.speech.among("had that is do her")[runs.first]


@FEATURES.add(1, "the word is one of degree")
def intensifier(runs: Runs) -> NDArray:
    return runs.speech.among("very far long many much so too most")[runs.first]


@FEATURES.add(-1, "the words are a series with a conjunction")
def series(runs: Runs) -> NDArray:
    return runs.every(runs.in_parts(runs.speech.among("and or nor")) > 0)


EPIZEUXIS = Pattern("epizeuxis", candidates, FEATURES)
