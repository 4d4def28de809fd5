"""The spaCy component: `nlp.add_pipe("repetition")`. Every pipeline imports this, so it imports little."""

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

_FIGURES = "anaphora,epistrophe,anadiplosis,epizeuxis,polysyndeton,alliteration"


@Language.factory("repetition", default_config={"figures": _FIGURES, "model": None, "threshold": None})
class RepetitionComponent:
    """Puts each figure's hits, best first, in `doc.spans[figure]`, and their scores in its `attrs["scores"]`.

    `doc.spans[figure + "_words"]` holds the repeated parts.
    """

    def __init__(
        self, nlp: Language, name: str, figures: str, model: str | None, threshold: float | None
    ) -> None:
        from rhetoric.figures import load_detectors

        self.detectors = load_detectors(figures, model=model, threshold=threshold)

    def __call__(self, doc: Doc) -> Doc:
        from rhetoric.readers import document_from_text

        def group(name: str, places: list[tuple[int, int, str]], **attrs: object) -> None:
            spans = (doc.char_span(*place, alignment_mode="expand") for place in places)
            doc.spans[name] = SpanGroup(doc, name=name, spans=list(filter(None, spans)), attrs=attrs)

        document = document_from_text(doc.text)
        for detector in self.detectors:
            name, hits = detector.figure.name, detector.find(document, top=0, workers=1)
            whole = [(hit.words[0].start, hit.words[-1].end, name.upper()) for hit in hits]
            group(name, whole, scores=[hit.score for hit in hits])
            group(f"{name}_words", [(word.start, word.end, word.role) for hit in hits for word in hit.words])
        return doc
