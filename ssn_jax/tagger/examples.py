"""Marked passages as arrays: the sentences, and a target and a weight for each word and output."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rhetoric.parse.cached import parse
from rhetoric.system.accelerator import usable_cores
from rhetoric.text.arrays import Indices
from rhetoric.text.document import Document
from rhetoric.text.normalising import letters_of
from rhetoric.text.words import Words
from ssn_jax.data.marked import Passage, Place
from ssn_jax.network.bases import Base, Floats
from ssn_jax.tagger.sentences import CLASSES, OUTPUTS, Sentences, Tags

_TEACHER_SHARE = 0.5
_CLASS_OF = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}


@dataclass(frozen=True)
class Joined:
    """Passages as the paragraphs of one text. `origins` has the count of letters before each."""

    passages: Sequence[Passage]
    normal: str
    sentences: Sentences
    origins: Indices

    @classmethod
    def of(cls, passages: Sequence[Passage], base: Base) -> "Joined":
        normal = Document.from_text("\n\n".join(passage.text for passage in passages)).normal
        origins = np.cumsum([0, *(len(letters_of(passage.text)) for passage in passages)])
        return cls(passages, normal, Sentences.of(normal, base), origins)

    def words_at(self, passage: int, place: Place) -> range:
        """The words that share a letter with a place in a passage."""
        before, (start, end) = self.sentences.words.letters_before, self.origins[passage] + np.array(place)
        return (
            range(before.searchsorted(start, "right") - 1, before.searchsorted(end))
            if start < end
            else range(0)
        )

    @property
    def passage_of_word(self) -> Indices:
        starts = self.sentences.words.letters_before[:-1]
        return (self.origins.searchsorted(starts, "right") - 1).clip(max=len(self.passages) - 1)


@dataclass(frozen=True)
class Examples:
    """`targets` count as far as `weights` (words, OUTPUTS) and `pointer_weights` (words, POINTERS) say."""

    sentences: Sentences
    targets: Tags
    weights: Floats
    pointer_weights: Floats

    @classmethod
    def of(cls, joined: Joined, teacher: Tags | None = None) -> "Examples":
        """With a `teacher`, its answers fill the gaps and soften the labels."""
        words = joined.sentences.words
        known = np.array(
            [[passage.known.get(name, 0) for name in OUTPUTS] for passage in joined.passages], np.float32
        )
        targets, weights = Tags.empty(len(words)), known[joined.passage_of_word]
        pointer_weights = np.zeros(targets.pointers.shape, np.float32)
        for index, passage in enumerate(joined.passages):
            for mark in passage.marks:
                spans = [span for place in mark.words if (span := joined.words_at(index, place))]
                own, columns = (
                    [word for span in spans for word in span],
                    list(map(OUTPUTS.index, mark.targets)),
                )
                targets.outputs[np.ix_(own, columns)] = list(mark.targets.values())
                weights[np.ix_(own, columns)] = [
                    passage.known.get(name, mark.weight) for name in mark.targets
                ]
                if mark.linked and own:
                    topic = joined.words_at(index, mark.topic or (0, 0))
                    targets.pointers[own, 0], targets.pointers[own, 1] = (
                        topic[0] if topic else own,
                        spans[0][-1],
                    )
                    pointer_weights[own] = 1
        examples = cls(joined.sentences, targets, weights, pointer_weights)
        if teacher is None:
            targets.classes[:] = _parsed_classes(joined.normal, words)
        else:
            examples = examples._taught_by(teacher)
        sentence = np.repeat(np.arange(len(joined.sentences)), np.diff(joined.sentences.edges))
        examples.pointer_weights[sentence[examples.targets.pointers] != sentence[:, None]] = 0
        return examples

    def _taught_by(self, teacher: Tags) -> "Examples":
        figurative = teacher["noticeable"]
        trust = np.ones_like(self.weights)
        trust[:, OUTPUTS.index("novelty")] = teacher["metaphor"]
        trust[:, OUTPUTS.index("simile") :] = figurative[:, None]
        own = self.weights * (1 - _TEACHER_SHARE)
        weights = own + trust * np.maximum(1 - own, 0)
        outputs = teacher.outputs + (self.targets.outputs - teacher.outputs) * own / np.maximum(weights, 1e-6)
        # Every metaphor needs a topic, a dead one too.
        pointing = np.stack([np.maximum(figurative, teacher["metaphor"] / 3), figurative], axis=1)
        pointers = np.where(self.pointer_weights > 0, self.targets.pointers, teacher.pointers)
        return replace(
            self,
            targets=Tags(outputs.astype(np.float32), teacher.classes, pointers),
            weights=weights,
            pointer_weights=np.maximum(self.pointer_weights, pointing),
        )


def _parsed_classes(normal: str, words: Words) -> Floats:
    """One of CLASSES for each word, from spaCy. A participle before its noun is an adjective."""
    tokens = parse(normal, workers=usable_cores())
    classes = tokens.pos.apply(lambda pos: CLASSES.index(_CLASS_OF.get(pos, "other")), np.int8)
    is_verb, has_perfect = classes == CLASSES.index("verb"), np.zeros(len(tokens), bool)
    has_perfect[tokens.head[tokens.dep.isin({"aux"}) & tokens.lemma.isin({"have", "'ve"})]] = True
    has_perfect[tokens.head[tokens.dep.isin({"auxpass"})]] = False
    classes[is_verb & tokens.tag.isin({"VBN"}) & ~has_perfect] = CLASSES.index("passive")
    classes[is_verb & tokens.dep.isin({"amod"})] = CLASSES.index("adjective")
    classes[tokens.tag.isin({"RP"})] = CLASSES.index("adverb")
    classes[is_verb & tokens.lemma.isin({"be", "have", "do"})] = CLASSES.index("other")
    # spaCy cuts "rosy-fingered" in three. The last piece speaks for the word.
    last_piece = np.searchsorted(tokens.start, words.end) - 1
    return np.eye(len(CLASSES), dtype=np.float32)[classes[last_piece]]
