"""Finds chiasmus of repeated words (antimetabole): A ... B ... B' ... A'.

`find(paths)` and `find_in_text(text)` return the best figures as records.
"""

from typing import TYPE_CHECKING

from rhetoric import on_first_use

if TYPE_CHECKING:
    from chiasmus.detector import ChiasmusDetector, find, find_in_text, load_ranker

__all__ = ["ChiasmusDetector", "find", "find_in_text", "load_ranker"]


__getattr__ = on_first_use(__name__, **dict.fromkeys(__all__, "detector"))
