"""Dictionary forms of words that come with no sentence.

The tables are those of spaCy's English lemmatiser. They are cached as JSON, since loading spaCy would take
longer than all the rest of scoring a phrase.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from rhetoric.pretrained import MODEL_VERSION, loading, spacy_model_path
from rhetoric.system.cache import cached_arrays
from rhetoric.system.storage import Arrays

# Entries in their own right that far more often inflect another word, and the reverse.
_USUALLY_PAST = frozenset(("found", "saw", "fell", "felt", "bore"))
_NOT_PLURAL = frozenset(("data", "media", "news", "species", "series", "lens", "means", "goods", "gas"))
_REMEMBERED = 100_000
_SINGULAR_ENDINGS = ("ss", "us", "is", "ics")


@dataclass(frozen=True)
class _WordClass:
    entries: frozenset[str]
    irregular: dict[str, list[str]]
    endings: list[list[str]]

    def stem(self, word: str) -> str | None:
        """The entry that `word` inflects, if there is one."""
        if word in self.irregular:
            stem = self.irregular[word][0]
            return stem if stem in self.entries or word not in self.entries else None
        stems = (word.removesuffix(old) + new for old, new in self.endings if word.endswith(old))
        return next((stem for stem in stems if stem in self.entries), None)


@lru_cache(_REMEMBERED)
def noun_form(noun: str) -> str:
    """The singular, in lower case."""
    noun, nouns = noun.lower(), _word_classes()["noun"]
    if noun in _NOT_PLURAL or (noun in nouns.entries and noun.endswith(_SINGULAR_ENDINGS)):
        return noun
    return nouns.stem(noun) or noun


@lru_cache(_REMEMBERED)
def word_form(word: str, relation: str | None) -> str:
    """The plain adjective or the bare verb, in lower case. A participle that is also an adjective stays."""
    word, classes = word.lower(), _word_classes()
    adjectives, verbs = classes["adj"], classes["verb"]
    as_adjective = (
        adjectives.irregular.get(word, [word])[0] if word in adjectives.entries else adjectives.stem(word)
    )
    as_verb = word if word in verbs.entries and word not in _USUALLY_PAST else verbs.stem(word)
    if relation == "adjective":
        return as_adjective or word
    if relation is not None or word in _USUALLY_PAST or as_verb == word:
        return as_verb or word
    return as_adjective or as_verb or word


def uncompared(word: str) -> str:
    """The adjective that a word compares, also where it is an entry in its own right, as "greater" is."""
    return _word_classes()["adj"].stem(word) or word


@lru_cache(_REMEMBERED)
def lemmas_of(word: str) -> frozenset[str]:
    """Every verb, adjective or noun that a word may be a form of, itself included."""
    word, classes = word.lower(), _word_classes().values()
    regular = (
        word.removesuffix(old) + new for one in classes for old, new in one.endings if word.endswith(old)
    )
    return frozenset([word, *regular, *(lemma for one in classes for lemma in one.irregular.get(word, ()))])


@lru_cache(_REMEMBERED)
def is_listed(word: str, word_class: str) -> bool:
    """Whether the word is a form of a "noun", "verb" or "adj" in the lemmatiser's lists."""
    word, listed = word.lower(), _word_classes()[word_class]
    return word in listed.entries or listed.stem(word) is not None


def is_clause(first: str, second: str) -> bool:
    """Whether two words can only be a noun and then its verb, as "hopes faded" and "inflation soars" are."""
    if not (is_listed(second, "verb") and is_listed(first, "noun")):
        return False
    return not is_listed(second, "noun") or not (is_listed(first, "adj") or is_listed(first, "verb"))


@cache
def _word_classes() -> dict[str, _WordClass]:
    def export() -> Arrays:
        from spacy.lookups import Lookups

        with loading(model := spacy_model_path("en_core_web_sm")):
            lookups = Lookups().from_disk(model / "lemmatizer" / "lookups")
        tables = {
            name: [lookups.get_table(table)[name] for table in ("lemma_index", "lemma_exc", "lemma_rules")]
            for name in ("noun", "verb", "adj")
        }
        return {"json": np.frombuffer(json.dumps(tables).encode(), np.uint8)}

    tables = json.loads(cached_arrays("inflection", MODEL_VERSION, export)["json"].tobytes())
    return {name: _WordClass(frozenset(entries), *rest) for name, (entries, *rest) in tables.items()}
