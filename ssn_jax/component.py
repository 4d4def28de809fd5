"""`nlp.add_pipe("metaphor")`: the metaphors of a `Doc`, in `doc.spans`."""

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup


@Language.factory("metaphor", assigns=["doc.spans"])
class MetaphorComponent:
    """Puts every metaphor that reaches the threshold in `doc.spans[spans_key]`, best first.

    A span runs over all the words of a figure, and its label is the relation. The group's `attrs` have a list
    each of "scores", of "vehicles" (their tokens' indices) and of "words": the index of the vehicle's main
    word and of the topic, or the former twice where no topic is named. The component reads the text for
    itself, so it gives the hits of `metaphor find` in any pipeline, a blank one included.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str = "default",
        threshold: float | None = None,
        kind: str | None = None,
        about: str | None = None,
        spans_key: str = "metaphor",
    ) -> None:
        # spaCy imports this module for every pipeline, so the detector's imports wait until it is wanted.
        from ssn_jax.detector import load_detector

        self.detector = load_detector(model, threshold, kind=kind, about=about)
        self.spans_key = spans_key

    def __call__(self, doc: Doc) -> Doc:
        from rhetoric.corpus import hits_in_text

        spans = []
        attrs: dict[str, list] = {"scores": [], "vehicles": [], "words": []}
        for hit in hits_in_text(doc.text, [self.detector], top=None):
            words = [
                doc.char_span(word.start, word.end, alignment_mode="expand") or doc[:0] for word in hit.words
            ]
            vehicle = [span for span, word in zip(words, hit.words, strict=True) if word.role == "vehicle"]
            start, end = min(span.start for span in words), max(span.end for span in words)
            spans.append(Span(doc, start, end, label=hit.relation or ""))
            attrs["scores"].append(hit.score)
            attrs["vehicles"].append([token.i for span in vehicle for token in span])
            attrs["words"].append([words[0].start, words[-1 if len(words) > len(vehicle) else 0].start])
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs=attrs, spans=spans)
        return doc
