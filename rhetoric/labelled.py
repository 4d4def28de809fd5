"""Readers' labels in one work, matched to a detector's hits."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rhetoric.figures import Detector, Figure, topics_of
from rhetoric.groups import words_and_topics
from rhetoric.hits import Hit, make_hit
from rhetoric.review.anchoring import Anchored
from rhetoric.review.labels import Label, verdicts_of
from rhetoric.system.decoding import plain_name
from rhetoric.text.document import Document


def confirmed_figures(
    by_place: Mapping[frozenset[int], list[Label]],
    anchored: Sequence[Anchored],
    document: Document,
    hits: Sequence[Hit],
    detector: Detector,
) -> Iterator[Hit]:
    """The figures that all their readers call true, as hits, whether or not the detector lists them."""
    known, spans_of = {place_of(hit): hit for hit in hits}, {one.label: one.spans for one in anchored}
    figure, topics = detector.figure, topics_of(detector)
    for place, given in by_place.items():
        if verdicts_of(given) != {"true"}:
            continue
        if not (hit := known.get(place)):
            spans = spans_of[given[0]]
            usual = figure.roles if len(figure.roles) == len(spans) else figure.roles[:1] * len(spans)
            roles = given[0].roles if len(given[0].roles) == len(spans) else usual
            hit = make_hit(document, figure.name, 0, spans, roles, spans[0], relation=given[0].relation)
        if place in known or topics.include(next(iter(words_and_topics(hit)[1]), None)):
            yield hit


def place_of(hit: Hit) -> frozenset[int]:
    return frozenset(word.start for word in hit.words)


def labels_by_place(
    anchored: Sequence[Anchored], document: Document, hits: Sequence[Hit], figure: Figure
) -> dict[frozenset[int], list[Label]]:
    """The labels by where their words start, or the words of the hit that they belong to."""
    owners = {word.start: place_of(hit) for hit in hits for word in hit.words if word.role == figure.known_by}
    by_place: dict[frozenset[int], list[Label]] = {}
    for found in anchored:
        starts = [document.to_text(*span)[0] for span in found.spans]
        by_place.setdefault(owners.get(starts[0]) or frozenset(starts), []).append(found.label)
    # A reader's labels on a copy in another format only fill the gaps.
    name = plain_name(Path(document.source).name)
    for given in by_place.values():
        own = [one for one in given if plain_name(one.source_path.name) == name]
        given[:] = own + [one for one in given if all(one.reader != other.reader for other in own)]
    return by_place
