"""Finds chiasmus of repeated words (antimetabole): A ... B ... B' ... A'.

`find(paths)` and `find_in_text(text)` return the best figures as records.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chiasmus.detector import ChiasmusDetector, find, find_in_text, load_ranker

__all__ = ["ChiasmusDetector", "find", "find_in_text", "load_ranker"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: `chiasmus --help` imports this package, and so does every spaCy pipeline.
    if name not in __all__:
        raise AttributeError(f"module 'chiasmus' has no attribute {name!r}")
    from chiasmus import detector

    return getattr(detector, name)
