"""How a word begins when it is spoken, from the CMU Pronouncing Dictionary.

resources/openings.txt has only the shortest beginnings that settle the answer, so a word that the dictionary
lacks is read like its nearest neighbours. scripts/make_openings.py writes it.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

OPENINGS = Path(__file__).parent / "resources" / "openings.txt"
VOWEL = "-"


class Opening(NamedTuple):
    """`sound` is in ARPAbet, or `VOWEL`. `stressed` is said of the first syllable."""

    sound: str
    stressed: bool


@lru_cache(200_000)
def opening_of(word: str) -> Opening:
    """For a word in lower case. In the table, a full stop ends a whole word."""
    table, spelt = _table(), f"{word.partition('-')[0][:20]}."
    known = (table[spelt[:size]] for size in range(len(spelt), 0, -1) if spelt[:size] in table)
    return next(known, Opening(VOWEL, False))


@cache
def _table() -> dict[str, Opening]:
    table: dict[str, Opening] = {}
    for line in OPENINGS.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            sound, stress, *beginnings = line.split()
            table |= dict.fromkeys(beginnings, Opening(sound, stress == "1"))
    return table
