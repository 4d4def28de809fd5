"""Metaphor, as search, labels and the page know it."""

from rhetoric.figures import Figure

METAPHOR = Figure(
    "metaphor",
    roles=("vehicle", "topic"),
    relations={
        "adjective": "describes",
        "subject": "has the subject",
        "object": "has the object",
        "preposition": "is said of",
        "of": "pictures",
        "copula": "pictures",
        "simile": "is a simile for",
        "other": "is said of",
    },
)
