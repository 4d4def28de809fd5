"""Whether a text is English. Both detectors would rank any other language with the same confidence."""

import re

from rhetoric.errors import UserError
from rhetoric.text.dictionary import is_english_word
from rhetoric.text.document import Document
from rhetoric.text.word_classes import words_in

MIN_WORDS = 200  # A shorter text can be all names or quotation.

# Common in English of any period, and not in the languages around it ("of", "was", "to" and "her" are).
_COMMON = words_in("""
    the and that with you it his she not this but they which from what were would there their been your him
    when who if our shall thou thy
""")
_MIN_COMMON_SHARE = 0.08  # English prose has about 0.2.
_MIN_KNOWN_SHARE = 0.75  # Up to about half of a French or Latin text is in an English word list.
_SAMPLES, _SAMPLE_CHARS = 50, 1000
# Scripts that put no spaces between words count by the character.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\d_]+")


def check_english(document: Document) -> None:
    """Refuse a document of `MIN_WORDS` or more that is mostly not English."""
    normal = document.normal
    step = max(len(normal) // _SAMPLES, _SAMPLE_CHARS)
    words = _WORD.findall(
        "".join(normal[at : at + _SAMPLE_CHARS] for at in range(0, len(normal), step)).lower()
    )
    common = sum(map(_COMMON.__contains__, words))
    if len(words) < MIN_WORDS or common >= _MIN_COMMON_SHARE * len(words):
        return
    # Lists and notes have few of the common words. Short words, found in any language, do not count.
    telling = [word for word in words if len(word) > 2 or not word.isascii()]
    if sum(map(is_english_word, telling)) < _MIN_KNOWN_SHARE * len(telling):
        raise UserError(
            f"{document.source}: this does not look like English, the only language that the models know; "
            "if it is, add --assume-english"
        )
