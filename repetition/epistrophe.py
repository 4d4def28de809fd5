"""Epistrophe: successive sentences, clauses or lines that end with the same words."""

from repetition import anaphora
from repetition.pattern import Pattern

EPISTROPHE = Pattern(
    "epistrophe", lambda speech: anaphora.candidates(speech.mirrored), anaphora.FEATURES, anaphora.PRIOR
)
