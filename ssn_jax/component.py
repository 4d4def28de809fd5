"""`nlp.add_pipe("metaphor")`: the metaphors of a parsed `Doc`, in `doc.spans`."""

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from rhetoric.errors import UserError
from rhetoric.parse.tokens import Tokens


@Language.factory("metaphor", requires=["token.dep", "token.lemma", "token.pos"], assigns=["doc.spans"])
class MetaphorComponent:
    """Puts every pair that reaches the threshold in `doc.spans[spans_key]`, best first.

    A span runs from one word of the pair to the other, and its label is the relation. The group's `attrs`
    have a list of "scores", and one of "words": the token indices of the adjective or verb and of the noun.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str = "default",
        threshold: float | None = None,
        spans_key: str = "metaphor",
    ) -> None:
        # spaCy imports this module for every pipeline, so the detector's imports wait until it is wanted.
        from ssn_jax.pair_finder import MetaphorDetector

        self.detector = MetaphorDetector.load(model, threshold)
        self.spans_key = spans_key

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) and not all(map(doc.has_annotation, ("DEP", "TAG", "POS", "LEMMA"))):
            raise UserError(
                "the metaphor component needs tags, lemmas and a parse; add it last to en_core_web_sm"
            )
        tokens = Tokens.from_doc(doc)
        ranking = self.detector.rank(tokens)
        count = ranking.count_from(self.detector.threshold)
        in_doc = np.searchsorted([token.idx for token in doc], tokens.start)  # `tokens` has no white space.
        words = in_doc[np.column_stack([ranking.word, ranking.noun])[:count]].tolist()
        spans = [
            Span(doc, min(both), max(both) + 1, label=str(ranking.pairs[pair].relation))
            for both, pair in zip(words, ranking.pair[:count], strict=True)
        ]
        attrs = {"scores": ranking.score[:count].tolist(), "words": words}
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs=attrs, spans=spans)
        return doc
