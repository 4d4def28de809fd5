"""How a metaphor's vehicle stands to its topic, from their classes and the small words between them."""

from rhetoric.text.word_classes import POSSESSIVES, PREPOSITIONS, words_in
from rhetoric.text.words import Words
from ssn_jax.tagger.grouping import Metaphor
from ssn_jax.tagger.sentences import CLASSES, Tags

_PREPOSITIONS = PREPOSITIONS | {"of", "to", "unto", "across", "along", "toward", "towards", "beneath", "amid"}
_COMPARING = words_in(
    "like as than then so such resembles resembled resembling likened compare compared seemed seems"
)
_LINKING = words_in(
    "am is are art was were wert wast be been being 'm 're become becomes became tis seems seemed"
)
_SUBJECTS = frozenset(["i", "he", "she", "we", "they", "thou"])
_COMPARISON_REACH = 12


def relation_of(metaphor: Metaphor, tags: Tags, words: Words) -> str:
    main, topic = metaphor.vehicle[0], metaphor.topic

    def spelt(start: int, stop: int) -> list[str]:
        return [words.lower[word] for word in range(max(start, 0), min(stop, len(words)))]

    if tags["simile"][main] >= 0.5 and not _COMPARING.isdisjoint(spelt(main - _COMPARISON_REACH, main + 2)):
        return "simile"
    if topic is None:
        return "other"
    between, follows = spelt(min(main, topic) + 1, max(main, topic)), topic > main
    prepositions = [word for word in between if word in _PREPOSITIONS]
    match CLASSES[1 + tags.classes[main, 1:].argmax()]:
        case "adjective":
            return "adjective"
        case "passive" if follows and prepositions[:1] == ["by"]:
            return "subject"
        case "verb" | "passive" if follows:
            return "preposition" if prepositions else "object"
        case "verb":  # The topic is the object of "the pride he swallowed".
            return "object" if len(between) <= 3 and not _SUBJECTS.isdisjoint(between) else "subject"
        case "passive":
            return "object"
        case "noun" if not follows and (words.lower[topic] in POSSESSIVES or between[:1] == ["'s"]):
            # "Life's a stage" has an article where "life's stage" has none.
            return "copula" if between[1:2] in (["a"], ["an"], ["the"], ["but"]) else "of"
        case "noun" if not _LINKING.isdisjoint(between):
            return "copula"
        case "noun" if prepositions:
            return "of" if prepositions[0] == "of" else "preposition"
    return "other"
