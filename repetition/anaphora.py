"""Anaphora: successive sentences, clauses or lines that begin with the same words.

Epistrophe is the same thing in a text read backwards, so "edge" here is whichever end a figure repeats.
"""

import numpy as np
from numpy.typing import NDArray

from repetition.pattern import WORDING, Pattern, exclaimed
from repetition.runs import Runs
from repetition.speech import CLAUSE, PARAGRAPH, SENTENCE, Speech
from rhetoric.ranking.features import Features
from rhetoric.text.arrays import Indices, Mask, next_equal, running_total
from rhetoric.text.word_classes import Kind

_LINKS = "and but or nor yet"
_MOST_WORDS_APART = 120
# For so many shared words, how far a first member inside its phrase may be from the next.
_NEAR_WORDS = {1: 5, 2: 12, 3: 40}
_COMPARED_WORDS = 8


def _past_links(speech: Speech, edges: Mask) -> Mask:
    """The edges, and the word after each that is only an "and" or the like."""
    return edges | np.roll(edges & speech.among(_LINKS), 1)


def candidates(speech: Speech) -> Runs:
    several = []
    phrases = speech.breaks | np.roll(speech.among(_LINKS), 1)
    levels: list[tuple[Mask, dict[int, tuple[int, ...]]]] = [
        # Where units begin; and for each number of shared words, how many units apart the repeats may be.
        (phrases, {1: (1, 2), 2: (1, 3), 3: (6,)}),
        (speech.pause >= CLAUSE, {1: (1,), 2: (1,), 3: (2,)}),
        (speech.pause >= SENTENCE, {1: (1,), 2: (1,), 3: (3,)}),
        (speech.new_line, {1: (1,), 2: (2,)}),
        (speech.pause >= PARAGRAPH, {2: (1,)}),
    ]
    for edges, reaches in levels:
        at = np.flatnonzero(_past_links(speech, edges) & (speech.key >= 0))
        units = running_total(edges & ~np.roll(edges & speech.among(_LINKS), 1))[at + 1]
        for size, reach in reaches.items():
            several += Runs.recurring(speech, at, speech.phrases(size, at), [(units, most) for most in reach])
    # The first member may have words before it: "I [ask for] bread, and [ask for] work".
    at, opens = np.flatnonzero(speech.key >= 0), _past_links(speech, phrases)
    for size, most in _NEAR_WORDS.items():
        [near] = Runs.recurring(speech, at, speech.phrases(size, at), [(at, most)])
        several.append(near.take(near.every(opens[near.at] | ~near.follows)))
    runs = Runs.join(several)
    return runs.take(runs.mean_step <= _MOST_WORDS_APART).grown()


FEATURES = Features(WORDING)


def _at_edge(runs: Runs, edges: Mask) -> Mask:
    return _past_links(runs.speech, edges)[runs.at]


def _unit_ends(runs: Runs) -> Indices:
    """For each part, the first pause after its repeated words."""
    return runs.speech.phrase_around(runs.at + runs.size - 1)[1]


@FEATURES.add(1, "each repeat stands at a pause")
def at_pauses(runs: Runs) -> NDArray:
    return runs.share(_at_edge(runs, runs.speech.breaks))


@FEATURES.add(0, "the repeats stand at the edges of clauses")
def at_clauses(runs: Runs) -> NDArray:
    return runs.share(_at_edge(runs, runs.speech.pause >= CLAUSE))


@FEATURES.add(0, "the repeats stand at the edges of sentences")
def at_sentences(runs: Runs) -> NDArray:
    return runs.every(_at_edge(runs, runs.speech.pause >= SENTENCE))


@FEATURES.add(1, "the repeats stand at the edges of lines of verse")
def at_lines(runs: Runs) -> NDArray:
    return runs.every(_at_edge(runs, runs.speech.new_line))


@FEATURES.add(-1, "the repeats stand at pauses of different strengths")
def unlike_pauses(runs: Runs) -> NDArray:
    pause = runs.speech.pause.clip(max=SENTENCE)[runs.at]
    return runs.share_of_steps(np.abs(np.diff(pause, prepend=0)))


@FEATURES.add(0, "a conjunction stands beside a repeat")
def beside_link(runs: Runs) -> NDArray:
    return runs.share(runs.speech.among(_LINKS)[runs.at - 1] & ~runs.speech.breaks[runs.at])


@FEATURES.add(0, "other phrases come between the repeats")
def phrases_between(runs: Runs) -> NDArray:
    return runs.share_of_steps(np.log2(runs.in_steps(runs.speech.breaks).clip(1)))


@FEATURES.add(-1, "other sentences come between the repeats")
def sentences_between(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.in_steps(runs.speech.pause >= SENTENCE) > 1)


@FEATURES.add(-1, "the repeats touch, as in epizeuxis")
def touching(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.step <= runs.size)


@FEATURES.add(0, "the repeated words are a whole phrase by themselves")
def whole_phrase(runs: Runs) -> NDArray:
    return runs.share(runs.speech.breaks[runs.at + runs.size])


@FEATURES.add(0, "the share of each unit that is repeated")
def density(runs: Runs) -> NDArray:
    return runs.length / runs.mean_step


@FEATURES.add(1, "the likeness of what stands next to the repeats")
def parallel(runs: Runs) -> NDArray:
    return runs.share_of_steps(
        np.mean([runs.repeats(runs.speech.shape, runs.size + step) for step in range(3)], axis=0)
    )


@FEATURES.add(1, "more words come back at the same places")
def echoes(runs: Runs) -> NDArray:
    return runs.share_of_steps(
        np.sum([runs.repeats(runs.speech.key, runs.size + step) for step in range(4)], axis=0).clip(max=2)
    )


@FEATURES.add(1, "the balance of the phrases' lengths")
def balanced(runs: Runs) -> NDArray:
    lengths = _unit_ends(runs) - runs.at
    others = np.roll(lengths, 1)
    return runs.share_of_steps(np.minimum(lengths, others) / np.maximum(lengths, others))


@FEATURES.add(1, "the units share their other end too (symploce)")
def symploce(runs: Runs) -> NDArray:
    """The word that ends one unit ends a phrase of the next, with words between it and the repeats."""
    speech, is_link = runs.speech, runs.speech.among(_LINKS)
    end = runs.at - 1 - is_link[runs.at - 1]
    closes = np.roll(speech.breaks | is_link, -1) & ~is_link
    again = next_equal(np.where(closes, speech.key, -1))[end].clip(max=len(speech) - 1)
    is_weighty = speech.content[end] | (speech.key[end - 1] == speech.key[again - 1])
    is_weighty |= runs.spread(runs.count > 2)
    has_middle = (end > runs.at - runs.step + runs.size) & (again > runs.at + runs.size)
    is_near = (again < runs.at + 2 * runs.step) & (speech.walls[again] == speech.walls[end])
    return runs.share_of_steps(is_weighty & has_middle & is_near)


@FEATURES.add(1, "the phrases share their other end too")
def same_other_end(runs: Runs) -> NDArray:
    ends = _unit_ends(runs) - 1
    keys = np.where(ends >= runs.at + runs.size, runs.speech.key[ends], -1)
    return runs.share_of_steps((keys == np.roll(keys, 1)) & (keys >= 0))


@FEATURES.add(0, "a phrase of two words or more comes three times or more")
def insistent(runs: Runs) -> NDArray:
    return (runs.count >= 3) & (runs.length >= 2)


@FEATURES.add(0, "the repeated words are a pronoun and its verb")
def pronoun_and_verb(runs: Runs) -> NDArray:
    has_pronoun = runs.in_parts(runs.speech.has(Kind.PRONOUN) | runs.speech.among("it there")) > 0
    return (runs.length == 2) & runs.every(has_pronoun)


@FEATURES.add(0, "the repeated words hold a conjunction")
def with_link(runs: Runs) -> NDArray:
    return (runs.length > 1) & runs.speech.among(_LINKS)[runs.first]


@FEATURES.add(0, "the repeated words hold an article")
def with_article(runs: Runs) -> NDArray:
    return (runs.length == 2) & runs.every(runs.in_parts(runs.speech.has(Kind.ARTICLE)) > 0)


@FEATURES.add(0, "the repeated words open a dependent clause or a question")
def subordinate(runs: Runs) -> NDArray:
    return runs.speech.among("if when where who whose which why whether because that as though while")[
        runs.first
    ]


@FEATURES.add(0, "the units have few words")
def short_units(runs: Runs) -> NDArray:
    return runs.mean_step - runs.length <= 2


@FEATURES.add(-1, "the repeats are part of a longer phrase that comes back")
def inside_repeat(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.repeats(runs.speech.key, -1) & ~runs.speech.breaks[runs.at])


@FEATURES.add(-1, "the distance between repeats of small words")
def faint(runs: Runs) -> NDArray:
    return np.log2(runs.mean_step) / runs.length * (runs.least(runs.in_parts(runs.speech.content)) == 0)


@FEATURES.add(0, "the distance between the only two repeats")
def distant_pair(runs: Runs) -> NDArray:
    return np.log2(runs.mean_step) * (runs.count == 2)


@FEATURES.add(1, "the units share other words")
def shared_words(runs: Runs) -> NDArray:
    """Among the first few after the repeat, in any order."""
    root, steps = runs.speech.root, np.arange(_COMPARED_WORDS)
    is_own = (runs.step - runs.size)[:, None] > steps
    here, there = (root[(at + runs.size)[:, None] + steps] for at in (runs.at, runs.at - runs.step))
    recurs = np.any([here == one[:, None] for one in np.where(is_own & (there >= 0), there, -2).T], axis=0)
    return runs.share_of_steps(np.log1p((recurs & is_own).sum(axis=1)))


@FEATURES.add(0, "the first repeat stands at a pause")
def first_at_pause(runs: Runs) -> NDArray:
    return _at_edge(runs, runs.speech.breaks)[runs.edges[:-1]]


@FEATURES.add(1, "the first repeat stands at the edge of a sentence")
def first_at_sentence(runs: Runs) -> NDArray:
    return runs.speech.pause[runs.first] >= SENTENCE


@FEATURES.add(-1, "other lines come between the repeats")
def lines_between(runs: Runs) -> NDArray:
    return runs.share_of_steps(np.log2(runs.in_steps(runs.speech.new_line).clip(1)))


@FEATURES.add(-1, "one small word comes back, and only once")
def small_pair(runs: Runs) -> NDArray:
    return (runs.count == 2) & (runs.length == 1) & ~runs.speech.content[runs.first]


@FEATURES.add(1, "a full word stands next to each repeat")
def next_to_full_word(runs: Runs) -> NDArray:
    return runs.every(runs.speech.content[runs.at + runs.size])


@FEATURES.add(1, "the repeats are in neighbouring lines or sentences")
def neighbours(runs: Runs) -> NDArray:
    lines, sentences = (
        runs.share_of_steps(runs.in_steps(edges) == 1) * runs.every(edges[runs.at])
        for edges in (runs.speech.new_line, runs.speech.pause >= SENTENCE)
    )
    return np.maximum(lines, sentences)


@FEATURES.add(1, "a conjunction marks the last of a series")
def closed_series(runs: Runs) -> NDArray:
    return (runs.count > 2) & runs.speech.among("and or")[runs.last - 1]


@FEATURES.add(0, "only “the” is repeated")
def bare_the(runs: Runs) -> NDArray:
    return (runs.length == 1) & runs.speech.among("the")[runs.first]


@FEATURES.add(1, "the words next to the repeats have one ending")
def like_endings(runs: Runs) -> NDArray:
    return runs.share_of_steps(runs.repeats(runs.speech.word.map(lambda word: word[-2:]).ids, runs.size))


@FEATURES.add(0, "the distance between repeats of a single word")
def one_word_distance(runs: Runs) -> NDArray:
    return (runs.length == 1) * np.log2(runs.mean_step)


@FEATURES.add(-1, "a repeat stands some words inside its phrase")
def inside_phrase(runs: Runs) -> NDArray:
    return runs.share(np.log1p(runs.at - runs.speech.phrase_around(runs.at)[0]))


@FEATURES.add(-1, "the repeats are really at the other end of their sentences")
def at_other_end(runs: Runs) -> NDArray:
    speech, after = runs.speech, runs.at + runs.size
    is_inside = (speech.pause[runs.at] < CLAUSE) & ~speech.new_line[runs.at]
    return runs.every(is_inside & (speech.pause[after] >= SENTENCE))


@FEATURES.add(-1, "the units differ only in their numbers, as in a list of votes")
def numbered_list(runs: Runs) -> NDArray:
    speech = runs.speech
    is_number = speech.has(Kind.NUMBER)
    key = np.where(is_number, -1, speech.key)
    alike = [runs.repeats(key, step) | (step >= runs.step) for step in range(_COMPARED_WORDS)]
    return runs.share_of_steps(np.all(alike, axis=0) & (runs.in_steps(is_number) > 0))


@FEATURES.add(-1, "the units are only titles or names, as in a table of contents")
def list_of_titles(runs: Runs) -> NDArray:
    return runs.every(runs.speech.in_title[runs.at]) & (exclaimed(runs) == 0)


PRIOR = {"numbered_list": -7.0, "list_of_titles": -8.0, "at_other_end": -3.0}
ANAPHORA = Pattern("anaphora", candidates, FEATURES, PRIOR)
