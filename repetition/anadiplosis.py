"""Anadiplosis: the end of one clause opens the next. A chain of them is one run, of two parts a link."""

import numpy as np
from numpy.typing import NDArray

from repetition.pattern import WORDING, Pattern
from repetition.runs import MOST_PARTS, Runs
from repetition.speech import CLAUSE, COMMA, PARAGRAPH, Speech
from rhetoric.ranking.features import Features
from rhetoric.text.arrays import Indices, Mask, running_total
from rhetoric.text.word_classes import Kind

_MOST_BEFORE, _MOST_AFTER, _MOST_REPEATED = 2, 6, 5
_MOST_WORDS_BETWEEN_LINKS = 12


def _links(speech: Speech) -> tuple[Indices, Indices, Indices]:
    """At each pause, the nearest words that come back over it: where they stand both times, and how many."""
    root, edges = speech.root, np.flatnonzero((speech.breaks | speech.among("and but")) & (speech.key >= 0))
    found = np.zeros((2, len(edges)), int)
    tries = [(before, after) for before in range(_MOST_BEFORE + 1) for after in range(_MOST_AFTER + 1)]
    # Of equally near ones, the last word of a repeated phrase wins, since a match grows backwards.
    for before, after in sorted(tries, key=lambda both: (sum(both), both[0]), reverse=True):
        end, again = edges - 1 - before, edges + after
        # A small word counts only right at the pause.
        weighty = speech.content[end] | (before == 0 and after <= 2)
        same = (
            (root[end] == root[again])
            & (root[end] >= 0)
            & weighty
            & (speech.walls[end] == speech.walls[again])
        )
        found[:, same] = end[same], again[same]
    end, again = np.unique(found[:, found[0] > 0], axis=1)
    size, growing = np.ones(len(end), int), np.ones(len(end), bool)
    for step in range(1, _MOST_REPEATED):
        growing &= (
            (root[end - step] == root[again - step]) & (again - step > end) & ~speech.breaks[again - step + 1]
        )
        growing &= (root[end - step] >= 0) & ~speech.breaks[end - step + 1]
        size += growing
    return end - size + 1, again - size + 1, size


def candidates(speech: Speech) -> Runs:
    """Each chain of links, and by itself each link that is not plainly part of one."""
    first, second, size = links = np.array(_links(speech))
    content = running_total(speech.content)
    hands_on = ~speech.breaks[first] | (second > first + size)  # And is not a phrase said twice.
    is_plain = hands_on & speech.content[first + size - 1] & (content[second] == content[first + size])
    loose = _chains(speech, links[:, hands_on], speech.walls)
    plain = _chains(speech, links[:, is_plain], np.cumsum(speech.pause >= CLAUSE))
    plain = plain.take(plain.count > 2)
    alone = links[:, ~np.isin(second, plain.at[1::2])]
    return Runs.join([_runs(speech, alone, np.arange(alone.shape[1])), loose.take(loose.count > 2), plain])


def _chains(speech: Speech, links: Indices, stretch: Indices) -> Runs:
    """A link follows on from the last if it is near, of another word, and in the same stretch."""
    first, second, size = links
    between = first[1:] - (second + size)[:-1]
    goes_on = (
        (between >= 0) & (between <= _MOST_WORDS_BETWEEN_LINKS) & (stretch[first[1:]] == stretch[second[:-1]])
    )
    goes_on &= np.diff(speech.root[first + size - 1]) != 0
    opens = np.flatnonzero(np.append(True, ~goes_on)[: len(first)])
    place = np.arange(len(first)) - opens[np.searchsorted(opens, np.arange(len(first)), "right") - 1]
    return _runs(speech, links, np.flatnonzero(place % (MOST_PARTS // 2) == 0))


def _runs(speech: Speech, links: Indices, opens: Indices) -> Runs:
    return Runs(speech, links[:2].T.ravel(), np.repeat(links[2], 2), 2 * np.append(opens, links.shape[1]))


FEATURES = Features(WORDING)


def _of_links(runs: Runs, values: NDArray) -> NDArray:
    """The mean over a run's links, from a value for each link's second part."""
    return 2 * runs.share(values * (np.arange(len(runs.at)) % 2))


def _between(runs: Runs, words: Mask) -> Indices:
    total = running_total(words)
    return (total[runs.at] - total[runs.at - runs.step + runs.size]).clip(0)


@FEATURES.add(1, "the words end their clause")
def ends_clause(runs: Runs) -> NDArray:
    return _of_links(runs, runs.speech.breaks[runs.at - runs.step + runs.size])


@FEATURES.add(0, "the words are the very first of the next clause")
def opens_clause(runs: Runs) -> NDArray:
    return _of_links(runs, runs.speech.breaks[runs.at])


@FEATURES.add(-1, "other full words come between")
def full_words_between(runs: Runs) -> NDArray:
    return _of_links(runs, _between(runs, runs.speech.content))


@FEATURES.add(0, "a conjunction leads to the repeat")
def conjunction_between(runs: Runs) -> NDArray:
    return _of_links(runs, _between(runs, runs.speech.among("and but for yet")) > 0)


@FEATURES.add(0, "a pronoun or an auxiliary verb comes between, as in a new statement")
def statement_between(runs: Runs) -> NDArray:
    return _of_links(runs, _between(runs, runs.speech.has(Kind.PRONOUN | Kind.AUXILIARY)) > 0)


@FEATURES.add(0, "a preposition comes between")
def preposition_between(runs: Runs) -> NDArray:
    return _of_links(runs, _between(runs, runs.speech.has(Kind.PREPOSITION) | runs.speech.among("of to")) > 0)


@FEATURES.add(0, "the repeat is taken up with “a”, “that” or “such”")
def taken_up(runs: Runs) -> NDArray:
    pointing = runs.speech.among("a an that this those these such")
    return _of_links(runs, pointing[runs.at - 1] | pointing[runs.at])


@FEATURES.add(0, "a relative clause goes on from the repeat")
def expanded(runs: Runs) -> NDArray:
    return _of_links(runs, runs.speech.among("that which who whose where when of in")[runs.at + runs.size])


@FEATURES.add(0, "the word comes back in another form")
def other_form(runs: Runs) -> NDArray:
    return _of_links(runs, ~runs.repeats(runs.speech.key, runs.size - 1))


@FEATURES.add(-1, "the repeat ends its phrase too, so that nothing goes on from it")
def dead_end(runs: Runs) -> NDArray:
    return _of_links(runs, runs.speech.breaks[runs.at + runs.size])


@FEATURES.add(-1, "the words open their first phrase too")
def opens_both(runs: Runs) -> NDArray:
    return _of_links(runs, runs.speech.breaks[runs.at - runs.step])


@FEATURES.add(0, "a strong pause comes between")
def strong_pause(runs: Runs) -> NDArray:
    return _of_links(runs, runs.in_steps(runs.speech.pause == CLAUSE) > 0)


@FEATURES.add(-1, "several pauses come between")
def several_pauses(runs: Runs) -> NDArray:
    return _of_links(runs, runs.in_steps(runs.speech.breaks) > 1)


@FEATURES.add(-1, "the words are merely doubled inside a phrase")
def doubled(runs: Runs) -> NDArray:
    is_inside = runs.speech.has(Kind.ARTICLE | Kind.AND_OR)[runs.at - runs.step - 1]
    return _of_links(runs, is_inside & (runs.step == runs.size))


@FEATURES.add(-1, "the repeat follows at once, with a comma at most, as in epizeuxis")
def touching(runs: Runs) -> NDArray:
    return _of_links(runs, (runs.step == runs.size) & (runs.speech.pause[runs.at] <= COMMA))


@FEATURES.add(1, "the length of the phrase that leads to the words")
def led_up_to(runs: Runs) -> NDArray:
    first = runs.at - runs.step
    return _of_links(runs, np.log1p((first - runs.speech.phrase_around(first)[0]).clip(max=6)))


@FEATURES.add(1, "a pause and a conjunction hand the word straight on")
def handed_on(runs: Runs) -> NDArray:
    return _of_links(runs, (runs.speech.among("and") & runs.speech.breaks)[runs.at - 1])


@FEATURES.add(0, "the next speaker throws the words back as a question or a cry")
def thrown_back(runs: Runs) -> NDArray:
    is_new_speech = runs.in_steps(runs.speech.pause >= PARAGRAPH) > 0
    return _of_links(runs, is_new_speech & runs.speech.exclaimed[runs.at + runs.size])


@FEATURES.add(-1, "the word has a capital where it first stands, as a name has")
def capital_first(runs: Runs) -> NDArray:
    return _of_links(runs, runs.speech.has(Kind.CAPITAL)[runs.at - runs.step + runs.size - 1])


@FEATURES.add(1, "the word that led to the repeat also leads on from it")
def same_step(runs: Runs) -> NDArray:
    key, first, after = runs.speech.key, runs.at - runs.step, runs.at + runs.size
    leading, following = key[[first - 1, first - 2]], key[[after, after + 1]]
    return _of_links(runs, ((leading[:, None] == following) & (following >= 0)).any(axis=(0, 1)))


@FEATURES.add(-1, "“this” or “these” only points back to the subject in hand")
def pointed_at(runs: Runs) -> NDArray:
    pointing = runs.speech.among("this these")
    return _of_links(runs, pointing[runs.at - 1] | pointing[runs.at])


ANADIPLOSIS = Pattern("anadiplosis", candidates, FEATURES)
