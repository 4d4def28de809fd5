"""A text as the tagger reads it, and what it says of each word."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rhetoric.text.arrays import Indices, ranges
from rhetoric.text.dictionary import modern_spelling
from rhetoric.text.passages import split_passages
from rhetoric.text.words import Words, split_words
from ssn_jax.network.bases import ROW_TOKENS, Base, Floats

# What the similarity network judges. `metaphor` is the linguists' sense, in which most are dead. The next
# three are steps of one scale: a figure that a reader could notice, would notice, and would remember.
JUDGEMENTS = ("metaphor", "noticeable", "live", "striking", "novelty")
OUTPUTS = (*JUDGEMENTS, "simile", "personification")
CLASSES = ("other", "noun", "verb", "passive", "adjective", "adverb")
# Each word points at what it is said of (or at itself), and at the main word of its figure.
POINTERS = ("topic", "main")

_MAX_WORD_PIECES = 12
_NO_SPACE_BEFORE = frozenset([*",.;:!?)]", "'s", "n't", "'re", "'ve", "'ll", "'d", "'m"])
_PAUSE_STRENGTH = {**dict.fromkeys(".?!", 3), **dict.fromkeys([";", ":", "--"], 2), ",": 1}


@dataclass(frozen=True)
class Tags:
    """A row for each word: probabilities of OUTPUTS and CLASSES, and a word's index for each of POINTERS."""

    outputs: Floats
    classes: Floats
    pointers: NDArray[np.int32]

    @classmethod
    def empty(cls, size: int) -> "Tags":
        own = np.repeat(np.arange(size, dtype=np.int32)[:, None], len(POINTERS), axis=1)
        return cls(
            np.zeros((size, len(OUTPUTS)), np.float32), np.zeros((size, len(CLASSES)), np.float32), own
        )

    def __getitem__(self, name: str) -> Floats:
        return self.outputs[:, OUTPUTS.index(name)]

    def fill(self, first: int, outputs: Floats, classes: Floats, pointers: Indices) -> None:
        """Take the network's answer for the words from `first` on. Its pointers count from that word."""
        words = slice(first, first + len(outputs))
        self.outputs[words], self.classes[words], self.pointers[words] = outputs, classes, pointers + first


@dataclass(frozen=True)
class Sentences:
    """Word w is the encoder's `pieces[piece_edges[w]:piece_edges[w + 1]]`; `edges` part words into sentences.

    A sentence that is too long for the encoder counts as several, parted at its strongest pauses.
    """

    base: Base
    words: Words
    pieces: Indices
    piece_edges: Indices
    edges: Indices

    @classmethod
    def of(cls, normal: str, base: Base) -> "Sentences":
        words = split_words(normal)
        spelt = [_pieces(base, spelling) for spelling in words.spelling.values]
        firsts, ids = np.cumsum([0, *map(len, spelt)]), words.spelling.ids
        pieces = np.array([piece for own in spelt for piece in own], np.int32)[
            ranges(firsts[ids], firsts[ids + 1])[1]
        ]
        piece_edges = np.append(0, np.cumsum(np.diff(firsts)[ids]))
        edges = np.unique([*np.searchsorted(words.start, split_passages(normal)[:, 0]), 0, len(words)])
        pauses = words.spelling.apply(lambda word: _PAUSE_STRENGTH.get(word, 0), np.int8)
        too_long = np.flatnonzero(np.diff(piece_edges[edges]) > ROW_TOKENS - 2)
        cuts = [cut for at in too_long for cut in _cuts(edges[at], edges[at + 1], piece_edges, pauses)]
        return cls(base, words, pieces, piece_edges, np.union1d(edges, np.array(cuts, int)))

    def __len__(self) -> int:
        return len(self.edges) - 1

    @functools.cached_property
    def lengths(self) -> Indices:
        """Each sentence's pieces, with the two marks round them."""
        return np.diff(self.piece_edges[self.edges]) + 2

    def encode(self, sentence: int) -> tuple[Indices, Floats]:
        """Its ids, and the matrix, shaped (words, ids), that averages each word's pieces."""
        own = self.piece_edges[self.edges[sentence] : self.edges[sentence + 1] + 1]
        opening, closing = self.base.marks
        ids, sizes = np.concatenate([[opening], self.pieces[own[0] : own[-1]], [closing]]), np.diff(own)
        pooling = np.zeros((len(sizes), len(ids)), np.float32)
        pooling[np.repeat(np.arange(len(sizes)), sizes), np.arange(1, len(ids) - 1)] = np.repeat(
            1 / sizes, sizes
        )
        return ids, pooling


@functools.lru_cache(200_000)
def _pieces(base: Base, spelling: str) -> list[int]:
    """They depend on the word alone, so "said , she" is read as "said, she" is."""

    def encode(word: str) -> list[int]:
        spaced = word if word.lower() in _NO_SPACE_BEFORE else f" {word}"
        return base.tokenizer.encode(spaced.encode(errors="replace").decode(), add_special_tokens=False).ids

    ids = encode(spelling)
    if len(ids) > 1 and (modern := modern_spelling(spelling.lower())) != spelling.lower():
        ids = encode(modern.capitalize() if spelling[0].isupper() else modern)
    return ids[:_MAX_WORD_PIECES] or encode("*")


def _cuts(first: int, last: int, piece_edges: Indices, pauses: Indices) -> Iterator[int]:
    """Each part takes the strongest pause in the last two thirds of what would fit, and leaves no stub."""
    room = ROW_TOKENS - 2
    while (left := piece_edges[last] - piece_edges[first]) > room:
        reach = piece_edges[first] + np.array([room // 3, min(room, left - room // 6)])
        low, high = np.searchsorted(piece_edges, reach, side="right") - 1
        first = high - int(pauses[low:high][::-1].argmax())
        yield first
