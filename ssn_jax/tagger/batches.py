"""Sentences packed end to end into batches of one shape, so that one compilation serves them all."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ssn_jax.network.bases import ROW_TOKENS, pack
from ssn_jax.tagger.examples import Examples
from ssn_jax.tagger.network import Row, Targets
from ssn_jax.tagger.sentences import CLASSES, OUTPUTS, POINTERS, Sentences

_PACKED_TOGETHER = 500

# For each row, its sentences: the index of a set, and of a sentence in that.
Batch = list[list[tuple[int, int]]]


class Slot(NamedTuple):
    """Where the words of a sentence lie: in a batch, and in their own set."""

    place: tuple[int, slice]
    source: int
    words: slice


def plan(sets: Sequence[Sentences], passes: Sequence[int], rows: int, seed: int) -> list[Batch]:
    """The batches of a whole run. Each set's passes follow one another, spread evenly over the run."""
    random = np.random.default_rng(seed)
    timed = [
        ((done + moment) / count, source, sentence)
        for source, (sentences, count) in enumerate(zip(sets, passes, strict=True))
        for done in range(count)
        for sentence, moment in enumerate(random.random(len(sentences)).tolist())
    ]
    order, packed = [(source, sentence) for _, source, sentence in sorted(timed)], []
    for start in range(0, len(order), _PACKED_TOGETHER):
        group = order[start : start + _PACKED_TOGETHER]
        filled = pack([sets[source].lengths[sentence] for source, sentence in group])
        packed += [[group[member] for member in filled[row]] for row in random.permutation(len(filled))]
    return [packed[start : start + rows] for start in range(0, len(packed), rows)]


def inputs_of(batch: Batch, sets: Sequence[Sentences], rows: int) -> tuple[Row, list[Slot]]:
    ids, positions, owners, word_owners = np.zeros((4, rows, ROW_TOKENS), np.int32)
    pooling, slots = np.zeros((rows, ROW_TOKENS, ROW_TOKENS), np.float32), []
    for row, members in enumerate(batch):
        pieces = words = slice(0, 0)
        for number, (source, sentence) in enumerate(members, 1):
            own_ids, own_pooling = sets[source].encode(sentence)
            pieces = slice(pieces.stop, pieces.stop + len(own_ids))
            words = slice(words.stop, words.stop + len(own_pooling))
            ids[row, pieces], positions[row, pieces] = own_ids, np.arange(len(own_ids))
            owners[row, pieces] = word_owners[row, words] = number
            pooling[row, words, pieces] = own_pooling
            slots.append(Slot((row, words), source, slice(*sets[source].edges[sentence : sentence + 2])))
    base, numbers = sets[0].base, np.tile(np.arange(ROW_TOKENS, dtype=np.int32), (rows, 1))
    fields: list[Any] = [
        base.token_table[ids],
        base.position_table[positions],
        pooling,
        numbers,
        owners,
        word_owners,
    ]
    return Row(*fields), slots


def targets_of(slots: Sequence[Slot], sets: Sequence[Examples], rows: int) -> Targets:
    outputs, weights = np.zeros((2, rows, ROW_TOKENS, len(OUTPUTS)), np.float32)
    classes = np.zeros((rows, ROW_TOKENS, len(CLASSES)), np.float32)
    pointers = np.zeros((rows, ROW_TOKENS, len(POINTERS)), np.int32)
    pointer_weights = np.zeros(pointers.shape, np.float32)
    for place, source, words in slots:
        own = sets[source]
        outputs[place], weights[place] = own.targets.outputs[words], own.weights[words]
        classes[place], pointer_weights[place] = own.targets.classes[words], own.pointer_weights[words]
        pointers[place] = (own.targets.pointers[words] - words.start + place[1].start).clip(0, ROW_TOKENS - 1)
    fields: list[Any] = [outputs, weights, classes, pointers, pointer_weights]
    return Targets(*fields)
