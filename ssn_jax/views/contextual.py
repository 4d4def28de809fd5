"""What frozen encoders make of a pair: its words read together, or its word in the sentence and alone."""

from collections.abc import Sequence

import numpy as np

from rhetoric.errors import UserError
from rhetoric.system.cache import cached_arrays
from rhetoric.system.storage import Arrays, digest
from ssn_jax.data.datasets import DATA_SETS
from ssn_jax.pairs import Pair
from ssn_jax.settings import EncoderSettings
from ssn_jax.views.embeddings import principal_axes
from ssn_jax.views.frozen import ENCODERS, Span, encode_spans

# RoBERTa makes little of two bare words, so they stand in a short clause that needs no inflection.
_FRAMES = {
    "adjective": "the {word} {noun}",
    "object": "they {word} the {noun}",
    "subject": "the {noun} will {word}",
    None: "{word} {noun}",
}
# About the length of a word vector, which suits N(0, 0.1) initial weights.
_LENGTH = 6.0
_REFERENCE_STEP = 3


def in_frame(pair: Pair) -> tuple[Span, Span]:
    """The word and the noun in a clause of their own."""
    if not pair.noun:
        raise UserError(f"the phrase view needs a noun, and {pair.word!r} has none; use the context view")
    frame = _FRAMES[pair.relation]
    text = frame.format(word=pair.word, noun=pair.noun)
    word_at, noun_at = (
        len(frame.partition(slot)[0].format(word=pair.word, noun=pair.noun)) for slot in ("{word}", "{noun}")
    )
    return Span(text, word_at, word_at + len(pair.word)), Span(text, noun_at, noun_at + len(pair.noun))


def in_sentence(pair: Pair) -> Span:
    """The word in its sentence, or in its frame where it has none."""
    return Span(pair.sentence, *pair.span) if pair.sentence and pair.span else in_frame(pair)[0]


def alone(word: str) -> Span:
    return Span(word, 0, len(word))


def fit_projections(settings: EncoderSettings) -> Arrays:
    """For words and for nouns, the affine map that standardises encoder states and keeps their main axes.

    It is estimated on a third of the bundled pairs, without their labels, so it never sees a data set.
    """
    reference = [in_frame(pair) for pair in DATA_SETS["model_labelled"]().train[::_REFERENCE_STEP]]

    def build() -> Arrays:
        fitted: Arrays = {}
        for side, spans in zip(("word", "noun"), zip(*reference, strict=True), strict=True):
            states = _states(settings, spans)
            mean, spread = states.mean(axis=0), states.std(axis=0) + 1e-6
            standard = (states - mean) / spread
            axes = principal_axes(standard, settings.dimensions) if settings.dimensions else None
            length = np.sqrt(np.square(standard if axes is None else standard @ axes).sum(axis=1).mean())
            fitted |= {f"{side}_mean": mean, f"{side}_scale": _LENGTH / length / spread}
            if axes is not None:
                fitted[f"{side}_axes"] = axes
        return fitted

    return cached_arrays("encoder-projections", digest(settings, reference, ENCODERS), build)


def read(settings: EncoderSettings, fitted: Arrays, spans: Sequence[Span], *, side: str) -> np.ndarray:
    """A vector for each span, through the projection of its `side`: "word" or "noun"."""
    standard = (_states(settings, spans) - fitted[f"{side}_mean"]) * fitted[f"{side}_scale"]
    return standard @ fitted[f"{side}_axes"] if settings.dimensions else standard


def _states(settings: EncoderSettings, spans: Sequence[Span]) -> np.ndarray:
    """The mean of each encoder's chosen layers, side by side."""
    chosen = {"mpnet": settings.mpnet, "roberta": settings.roberta}
    return np.hstack(
        [
            encode_spans(spans, encoder=name, layers=layers).mean(axis=1)
            for name, layers in chosen.items()
            if layers
        ]
    )
