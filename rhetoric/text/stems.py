"""When two spellings count as one word, judged without a parse."""

import functools
import re
from importlib import resources

import Stemmer

from rhetoric.text.word_classes import FUNCTION_WORDS, words_in

_DERIVED = re.compile(r"(.{3,}?)(?:i?er|i?est|eth|ish|i)")
# Stems that only look derived.
_UNDERIVED = words_in("""
    mother brother father corner manner matter letter number summer winter paper order power water flower
    master sister tower shower banner bitter dinner hammer ladder proper supper copper center cover river
    forest interest honest earnest finish perish publish punish polish parish vanish banish parti mani citi
    bodi countri stori ladi babi duti piti busi compani armi happi earli everi readi holi
""")
# Derivations that change the root itself.
_ROOTS = {
    "life": "live",
    "aliv": "live",
    "death": "die",
    "dead": "die",
    "wisdom": "wise",
    "freedom": "free",
    "strength": "strong",
    "truth": "true",
    "belief": "believ",
    "choic": "choos",
    "loss": "lose",
    "failur": "fail",
    "pleasur": "pleas",
    "knowledg": "know",
    "success": "succeed",
    "pride": "proud",
    "silent": "silenc",
    "patient": "patienc",
    "angri": "ang",
    "awak": "wake",
}
# A pronoun's other forms are near derivations of it: "I am thine, and thou art mine".
_PERSONS = {
    form: person
    for person, forms in {"i": "mine myself", "thou": "thine thyself", "you": "yours yourself"}.items()
    for form in forms.split()
}
_porter = Stemmer.Stemmer("english", 0)


@functools.cache
def _base_forms() -> dict[str, str]:
    listing = (resources.files("rhetoric.text") / "resources" / "irregular_forms.txt").read_text("utf-8")
    lines = (line.split() for line in listing.splitlines() if not line.startswith("#"))
    return {form: base for base, *forms in lines for form in forms}


def stem(word: str) -> str:
    """The same for a word's inflections: king and Kings, take and took, I and me."""
    lower = word.lower()
    base = _base_forms().get(lower, lower)
    # The mark keeps "willing" apart from "will", and "beings" from "be".
    return base if base in FUNCTION_WORDS else _porter.stemWord(base) + "~"


def root(stemmed: str) -> str:
    """From a `stem`, the same for near derivations too: win and winner, fool and foolish, life and live."""
    bare = stemmed.removesuffix("~")
    if bare in _PERSONS:
        return _PERSONS[bare]
    if bare in _ROOTS:
        return _ROOTS[bare] + "~"
    if bare == stemmed or bare in _UNDERIVED:
        return stemmed
    if derived := _DERIVED.fullmatch(bare):
        # Porter's rule for "-ing" restores a silent e and undoes a doubled consonant.
        return _porter.stemWord(f"{derived[1]}ing") + "~"
    return stemmed
