"""Metaphor, as search, labels and the page know it."""

from rhetoric.figures import Figure

METAPHOR = Figure(
    "metaphor",
    roles=("vehicle", "topic"),
    relations={"adjective": "describes", "object": "has the object", "subject": "has the subject"},
)
