"""Metaphor detection with the Supervised Similarity Network (Rei et al. 2017).

`score(phrases)` scores pairs; `find(paths)` and `find_in_text(text)` return the best metaphors as records.
"""

from typing import TYPE_CHECKING

from rhetoric import on_first_use

if TYPE_CHECKING:
    from ssn_jax.pair_finder import MetaphorDetector, find, find_in_text
    from ssn_jax.scoring import score

__all__ = ["MetaphorDetector", "find", "find_in_text", "score"]


__getattr__ = on_first_use(
    __name__, MetaphorDetector="pair_finder", find="pair_finder", find_in_text="pair_finder", score="scoring"
)
