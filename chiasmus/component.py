"""The spaCy component: `nlp.add_pipe("chiasmus")`.

Every spaCy pipeline on the machine imports this module through its entry point, so it imports little.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

if TYPE_CHECKING:
    from chiasmus.detector import ChiasmusDetector


@dataclass(frozen=True)
class ChiasmusComponent:
    """Puts the figures, best first, in `doc.spans[spans_key]`, and their scores in its `attrs["scores"]`.

    `doc.spans[spans_key + "_words"]` holds each figure's four words in turn. The component parses for
    itself, so it gives the scores of `chiasmus find` in any pipeline, a blank one included.
    """

    detector: ChiasmusDetector
    top: int | None
    spans_key: str

    def __call__(self, doc: Doc) -> Doc:
        from rhetoric.readers import document_from_text

        def span(start_char: int, end_char: int, label: str) -> Span:
            found = doc.char_span(start_char, end_char, label, alignment_mode="expand")
            assert found is not None
            return found

        hits = self.detector.find(document_from_text(doc.text), top=self.top or 0)[: self.top]
        figures = [span(hit.words[0].start, hit.words[-1].end, "CHIASMUS") for hit in hits]
        doc.spans[self.spans_key] = SpanGroup(
            doc, name=self.spans_key, spans=figures, attrs={"scores": [hit.score for hit in hits]}
        )
        doc.spans[f"{self.spans_key}_words"] = [
            span(word.start, word.end, word.role) for hit in hits for word in hit.words
        ]
        return doc


@Language.factory(
    "chiasmus",
    default_config={
        "model": "default",
        "window": None,
        "threshold": None,
        "top": None,
        "spans_key": "chiasmus",
    },
    assigns=["doc.spans"],
)
def make_chiasmus(
    nlp: Language,
    name: str,
    model: str,
    window: int | None,
    threshold: float | None,
    top: int | None,
    spans_key: str,
) -> ChiasmusComponent:
    """Keeps the figures that reach the threshold (by default the ranker's own), or else the `top` best."""
    from chiasmus.detector import load_detector
    from rhetoric.corpus import check_counts

    check_counts(top=top)
    return ChiasmusComponent(load_detector(model, threshold, window=window), top, spans_key)
