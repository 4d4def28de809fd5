"""Many short works searched as one text, since a detector costs as much for a page as for a chapter."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from rhetoric.hits import Hit, make_hit
from rhetoric.text.document import Document
from rhetoric.text.normalising import DIVIDER

_SHORT_BYTES, _BUNDLE_BYTES = 40_000, 4_000_000


def in_bundles(sizes: Mapping[str, int]) -> list[list[str]]:
    """The short works together and the others alone. Largest first, so that no core gets a long one last."""
    bundles, room = [[source] for source, size in sizes.items() if not 0 < size < _SHORT_BYTES], 0
    # In the order that breaks ties in the ranking.
    for source in sorted(source for source, size in sizes.items() if 0 < size < _SHORT_BYTES):
        if room < sizes[source]:
            bundles.append([])
            room = _BUNDLE_BYTES
        bundles[-1].append(source)
        room -= sizes[source]
    return sorted(bundles, key=lambda bundle: -sum(map(sizes.__getitem__, bundle)))


def shared_out(hits: Iterable[Hit], documents: Sequence[Document]) -> list[list[Hit]]:
    """From hits in `Document.joined(documents)` to each document's own."""
    origins = list(accumulate((len(one.normal) + len(DIVIDER) for one in documents), initial=0))
    found: list[list[Hit]] = [[] for _ in documents]
    for hit in hits:
        owner = bisect_right(origins, hit.words[0].start) - 1
        spans = [(word.start - origins[owner], word.end - origins[owner]) for word in hit.words]
        start, roles = spans[0][0] - hit.marks[0][0], [word.role for word in hit.words]
        passage = start, start + len(hit.text)
        found[owner].append(
            make_hit(
                documents[owner], hit.figure, hit.score, spans, roles, passage, hit.reasons, hit.relation
            )
        )
    return found
