"""Metaphor detection with the Supervised Similarity Network (Rei et al. 2017).

`score(phrases)` scores pairs; `find(paths)` and `find_in_text(text)` return the best metaphors as records.
"""

from typing import TYPE_CHECKING

from rhetoric import on_first_use

if TYPE_CHECKING:
    from ssn_jax.detector import find, find_in_text, load_detector
    from ssn_jax.network.module import Network
    from ssn_jax.scoring import score

__all__ = ["Network", "find", "find_in_text", "load_detector", "score"]


__getattr__ = on_first_use(
    __name__,
    load_detector="detector",
    find="detector",
    find_in_text="detector",
    score="scoring",
    Network="network.module",
)
