"""A list of English words, loaded only when a question needs it."""

from functools import cache

# The list is American.
_BRITISH_SPELLINGS = (("our", "or"), ("is", "iz"), ("tre", "ter"), ("ence", "ense"), ("ll", "l"))


def is_english_word(word: str) -> bool:
    """For a word in lower case."""
    known = _words()
    return word in known or any(word.replace(*change) in known for change in _BRITISH_SPELLINGS)


@cache
def _words() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en").word_frequency.dictionary)
