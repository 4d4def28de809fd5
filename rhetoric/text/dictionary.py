"""A list of English words, loaded only when a question needs it."""

import gzip
import json
import math
import re
import unicodedata
from functools import cache, lru_cache
from importlib import resources

# The list is American.
_BRITISH_SPELLINGS = (("our", "or"), ("is", "iz"), ("tre", "ter"), ("ence", "ense"), ("ll", "l"))
_AMERICAN = {"grey": "gray", "mould": "mold", "plough": "plow", "cheque": "check", "tyre": "tire"}
# Old spellings are matched against the words that are at least this common: about the first 30,000.
_COMMON_COUNT = 300
_LEAST_COUNT = 50
_IRREGULAR = {
    "o'er": "over",
    "e'er": "ever",
    "e'en": "even",
    "ne'er": "never",
    "ta'en": "taken",
    "vs": "us",
    "olde": "old",
    "hee": "he",
    "shee": "she",
    "mee": "me",
    "heere": "here",
}
_ELISION = re.compile(r"(?<=[a-z]{2})'(?=(?:d|st|dst|n|ns|r|rs|ry|ring|ning|nly|rous|rd|nd)$)")
_OLD_VERB = re.compile("(.{3,}?)(eth|e?st)")
_NOT_MISSPELT = re.compile("tis|twas|twere|twill|[lxvi]+j?")  # The last is a Roman numeral.
_STROKE = re.compile("[\u0303\u0304]")  # Early print put it over a letter for an n or m that follows.
_ALIKE = str.maketrans("vjy", "uii")
# A silent e, or the first of a doubled letter.
_IDLE_LETTER = re.compile(
    r"e(?=(?:s|li|nes+|les+|ful+)?$)|([^eo\n])(?=\1)|(?<=o)o$|(?<=c)k|(?<=a)u(?=n[cdgst])", re.M
)


def is_ordinary_word(word: str) -> bool:
    """Whether a word in lower case takes endings, as names, which the list has too, do not."""
    return any(
        form in _counts() for form in (f"{word}ly", f"{word}ed", f"{word}d", f"{word}y", f"{word}{word[-1]}y")
    )


def is_english_word(word: str) -> bool:
    """For a word in lower case."""
    known = _counts()
    return word in known or any(word.replace(*change) in known for change in _BRITISH_SPELLINGS)


def american_spelling(word: str) -> str:
    """For a word in lower case. Any other word stays."""
    guesses = (word, *(word.replace(*change) for change in _BRITISH_SPELLINGS))
    return _AMERICAN.get(word) or next((guess for guess in guesses if guess in _counts()), word)


def rarity(word: str) -> float:
    """From 0 for "the" to about 6 for a word that the list lacks: powers of ten."""
    return math.log10(_counts()["the"] / _counts().get(word, _LEAST_COUNT))


@lru_cache(200_000)
def modern_spelling(word: str) -> str:
    """Today's spelling of "loue", "vnto", "dayes" or "lov'd", in lower case. Any other word stays."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = _ELISION.sub("e", word) if "'" in word else word
    if not word.isascii() and _STROKE.search(spelt := unicodedata.normalize("NFD", word)):
        guesses = (modern_spelling(_STROKE.sub(nasal, spelt)) for nasal in "nm")
        return max(filter(is_english_word, guesses), key=lambda guess: _counts().get(guess, 0), default=word)
    if len(word) < 2 or not word.isalpha() or is_english_word(word) or _NOT_MISSPELT.fullmatch(word):
        return word
    for guess in (word, word.replace("vv", "w"), re.sub("(?<=[kps])t$|de$", "ed", word)):
        # The u and v, and the i and j, of early print were two forms of one letter.
        swapped = re.sub("^v(?=[^aeiouy])", "u", re.sub("(?<=[aeiolr])u(?=[aeiouy])", "v", guess))
        if is_english_word(swapped):
            return swapped
        if found := _by_skeleton().get(_skeleton(guess)):
            return found
    # The list lacks most verbs in -est and -eth, so their participles are looked up.
    if (old := _OLD_VERB.fullmatch(word)) and is_english_word(participle := modern_spelling(old[1] + "ing")):
        return participle.removesuffix("ing") + ("eth" if old[2] == "eth" else "est")
    return word


def _skeleton(words: str) -> str:
    """What the old and new spellings of a word share. It takes a word a line."""
    return _IDLE_LETTER.sub("", words.translate(_ALIKE))


@cache
def _by_skeleton() -> dict[str, str]:
    """Of the words with one skeleton, the commonest."""
    counts = _counts()
    common = sorted(
        (word for word, count in counts.items() if count >= _COMMON_COUNT), key=counts.__getitem__
    )
    return dict(zip(_skeleton("\n".join(common)).split("\n"), common, strict=True))


@cache
def _counts() -> dict[str, int]:
    # pyspellchecker's own loader takes three times as long, to prepare for corrections that we never ask for.
    return json.loads(
        gzip.decompress((resources.files("spellchecker") / "resources/en.json.gz").read_bytes())
    )
