"""Metaphors in running text, as the tagger finds them."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import ClassVar

from rhetoric.figures import Figure
from rhetoric.hits import Hit, Reason, make_hit
from rhetoric.system.cache import cached_arrays
from rhetoric.system.storage import digest
from rhetoric.text.document import Document
from rhetoric.text.passages import split_passages
from rhetoric.text.words import Words
from rhetoric.topics import ANY_TOPIC, Topics
from ssn_jax.figure import METAPHOR
from ssn_jax.tagger.grouping import STRIKING_SHARE, Metaphor, find_metaphors
from ssn_jax.tagger.model import load_tagger
from ssn_jax.tagger.relations import relation_of
from ssn_jax.tagger.sentences import Sentences, Tags

# A shorter text is tagged again rather than kept.
_LEAST_CACHED_WORDS = 5000


@dataclass(frozen=True)
class TaggerDetector:
    """`kind` is "live" or "all"."""

    model: str | Path
    threshold: float
    kind: str = "live"
    about: Topics = ANY_TOPIC
    # A label belongs to the hit whose vehicle it marks, whatever model chose the other words.
    figure: ClassVar[Figure] = replace(METAPHOR, known_by="vehicle")
    is_local: ClassVar[bool] = True

    @property
    def key(self) -> str:
        return digest(load_tagger(self.model).key, self.kind, self.about)

    def find(self, document: Document, *, top: int, workers: int = 1) -> list[Hit]:
        words, tags = self._read(document.normal, workers)
        found = [
            one
            for one in find_metaphors(tags, words, self.kind)
            if self.about.include(None if one.topic is None else words.lower[one.topic])
        ]
        count = max(top, sum(one.score >= self.threshold for one in found))
        passages, hits = split_passages(document.normal), []
        openings = passages[:, 0].copy()
        for one in islice(found, count):
            marked = [*one.vehicle, *([] if one.topic is None else [one.topic])]
            spans = [(words.start[word], words.end[word]) for word in marked]
            roles = ["vehicle" if word in one.vehicle else "topic" for word in marked]
            passage = passages[openings.searchsorted(spans[0][0], "right") - 1]
            relation = relation_of(one, tags, words)
            reasons = self._reasons(one, relation, tags, words)
            hits.append(
                make_hit(document, METAPHOR.name, one.score, spans, roles, passage, reasons, relation)
            )
        return hits

    def _read(self, normal: str, workers: int) -> tuple[Words, Tags]:
        """The tags are cached, so that another kind, topic or threshold is answered at once."""
        tagger = load_tagger(self.model)
        sentences = Sentences.of(normal, tagger.base)
        if len(sentences.words) < _LEAST_CACHED_WORDS:
            return sentences.words, tagger.tag(sentences, workers)
        arrays = cached_arrays(
            "tags", digest(tagger.key, normal), lambda: vars(tagger.tag(sentences, workers))
        )
        return sentences.words, Tags(**arrays)

    def _reasons(self, one: Metaphor, relation: str, tags: Tags, words: Words) -> list[Reason]:
        vehicle, topic = (f"“{words.spelling[word]}”" for word in (one.vehicle[0], one.topic or 0))
        if one.topic is None:
            reading = vehicle + (" is a simile" if relation == "simile" else " is not meant literally here")
        elif relation == "simile":
            reading = f"{topic} is likened to {vehicle}"
        elif min(tags["personification"][one.best], 2 * tags["noticeable"][one.best]) >= 0.5:
            reading = f"{vehicle} speaks of {topic} as if it were a person"
        elif relation in ("of", "copula"):
            reading = f"{topic} is pictured as {vehicle}"
        else:
            reading = f"{vehicle} is said of {topic} in a sense that is not its plain one"
        if self.kind == "all":
            return [Reason("metaphor", reading, one.score, one.score)]
        live, striking = (round(float(tags[name][one.best]), 4) for name in ("live", "striking"))
        boldness = round(STRIKING_SHARE * striking, 4)
        return [
            Reason(
                "live", f"{reading} ({live:.0%} likely to be noticed)", live, round(one.score - boldness, 4)
            ),
            Reason(
                "striking",
                f"the image is {striking:.0%} likely to strike a reader as fresh or vivid",
                striking,
                boldness,
            ),
        ]
