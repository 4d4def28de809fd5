"""Adjective-noun, verb-object and verb-subject pairs from a parse, as array operations."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from rhetoric.parse.tokens import Tokens
from rhetoric.text.arrays import Indices, Mask, chain_ends
from ssn_jax.data.inflection import is_listed, noun_form, word_form
from ssn_jax.pairs import RELATIONS, Pair

_ADJECTIVE, _SUBJECT, _OBJECT = map(RELATIONS.index, ("adjective", "subject", "object"))
_NONE = -1
# The parser often ties a participle that is further off than this to the wrong noun.
_TRAILING_REACH_TOKENS = 3

# Words with too little meaning of their own to be carried over from one domain to another.
LIGHT_VERBS = frozenset(
    [
        "be",
        "have",
        "do",
        "get",
        "make",
        "take",
        "give",
        "put",
        "let",
        "go",
        "come",
        "keep",
        "seem",
        "become",
        "use",
    ]
)
EMPTY_ADJECTIVES = frozenset(
    [
        "other",
        "same",
        "such",
        "own",
        "many",
        "much",
        "more",
        "most",
        "few",
        "less",
        "least",
        "several",
        "various",
        "certain",
        "only",
        "very",
        "whole",
        "first",
        "second",
        "third",
        "last",
        "next",
        "former",
        "latter",
        "further",
        "mere",
    ]
)
EMPTY_NOUNS = frozenset(
    [
        "thing",
        "one",
        "other",
        "kind",
        "sort",
        "lot",
        "bit",
        "deal",
        "way",
        "rest",
        "none",
        "half",
        "couple",
        "number",
        "part",
        "something",
        "anything",
        "nothing",
        "everything",
        "someone",
        "anyone",
        "everyone",
        "today",
        "tomorrow",
        "yesterday",
    ]
)
# "The day he left" has the shape of "the pride he swallowed", but the noun is no object.
_ADVERBIAL_NOUNS = frozenset(
    [
        "time",
        "moment",
        "instant",
        "minute",
        "hour",
        "day",
        "night",
        "morning",
        "evening",
        "week",
        "year",
        "place",
        "reason",
    ]
)
_LINKING_VERBS = frozenset(
    ["be", "seem", "become", "appear", "remain", "grow", "turn", "get", "look", "feel", "sound", "prove"]
)
_PERSONIFIED = frozenset(
    [
        "ambition",
        "anger",
        "chance",
        "conscience",
        "curiosity",
        "darkness",
        "dawn",
        "death",
        "desire",
        "despair",
        "doubt",
        "dread",
        "envy",
        "fate",
        "fear",
        "fortune",
        "grief",
        "guilt",
        "hatred",
        "hope",
        "hunger",
        "jealousy",
        "love",
        "luck",
        "memory",
        "nature",
        "night",
        "panic",
        "pity",
        "pride",
        "rage",
        "reason",
        "remorse",
        "rumor",
        "rumour",
        "shame",
        "silence",
        "sleep",
        "sorrow",
        "suspicion",
        "terror",
        "time",
        "truth",
        "war",
        "winter",
    ]
)
_RELATIVE_PRONOUNS = frozenset(("that", "which", "who", "whom"))


@dataclass(frozen=True)
class Links:
    """Pairs as token indices, in the order of their adjectives and verbs. `relation` indexes RELATIONS."""

    word: Indices
    noun: Indices
    relation: Indices

    def __len__(self) -> int:
        return len(self.word)


def extract_links(tokens: Tokens) -> Links:
    """Every pair worth scoring: no names, light verbs, empty words or halves of hyphenated compounds."""
    tree = _Tree(tokens)
    found = [
        np.stack([np.flatnonzero(kept), noun[kept], np.full(kept.sum(), relation)])
        for applies, noun, relation in (*_adjective_rules(tree), *_verb_rules(tree))
        for kept in [applies & (noun != _NONE)]
    ]
    word, noun, relation = np.concatenate(found, axis=1)
    # "Cold hands and feet" may or may not have cold feet, so only verbs and predicates reach later conjuncts.
    shared = ~tree.is_a("amod")[tree.first_conjunct[word]]
    link, later = tree.later_conjuncts(noun[shared])
    word, relation = (np.append(column, column[shared][link]) for column in (word, relation))
    noun = np.append(noun, later)

    lemma = tokens.lemma.map(str.lower)
    plain = _is_plain_word(tokens)
    good_noun = plain & _is_common_noun(tokens) & ~lemma.isin(EMPTY_NOUNS)
    good_word = (
        plain
        & ~lemma.isin(LIGHT_VERBS | EMPTY_ADJECTIVES)
        & ~tokens.word.map(str.lower).isin(EMPTY_ADJECTIVES)
    )
    # Foreign words, and words that the tagger put in the wrong class, would pass for the boldest metaphors.
    as_noun, as_verb, as_adjective = (
        tokens.word.apply(partial(is_listed, word_class=name)) for name in ("noun", "verb", "adj")
    )
    good_word &= np.where(tokens.pos.isin({"ADJ"}), as_adjective | as_verb, as_verb)
    kept = good_word[word] & (good_noun & as_noun)[noun]
    return Links(*np.unique(np.stack([word, noun, relation])[:, kept], axis=1))


def distinct_pairs(tokens: Tokens, links: Links) -> tuple[list[Pair], Indices]:
    """The links in dictionary form, each pair once, and the place of each link among them."""
    # The parser's lemma tells "found" from "founded", but would turn the adjective "burning" into "burn".
    spelling = np.where(
        links.relation == _ADJECTIVE,
        tokens.word.ids[links.word],
        tokens.lemma.ids[links.word],
    )
    forms, form_of_link = np.unique(
        np.stack([spelling, tokens.word.ids[links.noun], links.relation]), axis=1, return_inverse=True
    )
    places: dict[Pair, int] = {}
    place_of_form = []
    for word_id, noun_id, relation_id in forms.T.tolist():
        relation = RELATIONS[relation_id]
        word = (tokens.word if relation == "adjective" else tokens.lemma).values[word_id]
        word = word_form(word, relation) if relation == "adjective" else word.lower()
        pair = Pair(word, noun_form(tokens.word.values[noun_id]), relation)
        place_of_form.append(places.setdefault(pair, len(places)))
    return list(places), np.array(place_of_form, int)[form_of_link]


class _Tree:
    """Questions about the dependency tree, answered for all tokens at once."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.own = np.arange(len(tokens))
        self.head = tokens.head
        self.first_conjunct = self.climb(self.is_a("conj"))
        self._is_relative = tokens.word.map(str.lower).isin(_RELATIVE_PRONOUNS)

    def is_a(self, *deps: str) -> Mask:
        return self.tokens.dep.isin(deps)

    def climb(self, while_true: Mask) -> Indices:
        """The nearest of each token and its ancestors for which the condition fails."""
        return chain_ends(np.where(while_true, self.head, self.own))

    def child(self, *deps: str) -> Indices:
        """Each token's last child with one of these labels."""
        children = np.flatnonzero(self.is_a(*deps))
        found = np.full(len(self.own), _NONE)
        np.maximum.at(found, self.head[children], children)
        return found

    def has(self, *deps: str) -> Mask:
        return self.child(*deps) != _NONE

    def argument(self, *deps: str) -> Indices:
        """Like `child`, but a relative pronoun gives way to the noun that it stands for."""
        child, clause = self.child(*deps), self.first_conjunct
        relative = (child != _NONE) & self._is_relative[child] & self.is_a("relcl")[clause]
        return np.where(relative, self.head[clause], child)

    def subject(self) -> Indices:
        """A verb's own subject, or the one it shares: "hope rose and fell", "hope began to fade"."""
        subject = self.argument("nsubj", "nsubjpass")
        controlled = self.is_a("xcomp") & ~self.has("dobj")[self.head]
        return subject[self.climb((subject == _NONE) & (self.is_a("conj") | controlled))]

    def later_conjuncts(self, firsts: Indices) -> tuple[Indices, Indices]:
        """Every (place in `firsts`, token) where the token continues a list that opens with that first."""
        later = np.flatnonzero(self.first_conjunct != self.own)
        later = later[np.argsort(self.first_conjunct[later], kind="stable")]
        starts, ends = (
            np.searchsorted(self.first_conjunct[later], firsts, side) for side in ("left", "right")
        )
        places = np.repeat(np.arange(len(firsts)), ends - starts)
        return places, later[starts[places] + np.arange(len(places)) - np.searchsorted(places, places)]


def _adjective_rules(tree: _Tree) -> Iterator[tuple[Mask, Indices, int]]:
    """Each rule says which tokens it applies to, the noun of each, and the relation."""
    tokens, first = tree.tokens, tree.first_conjunct
    adjective, governor = tokens.pos.isin({"ADJ"}), tree.head[first]
    participle = tokens.tag.isin({"VBG", "VBN"})
    yield (adjective | participle) & tree.is_a("amod")[first] & (tree.own < governor), governor, _ADJECTIVE
    predicate = adjective & tree.is_a("acomp", "oprd")[first] & tokens.lemma.isin(_LINKING_VERBS)[governor]
    yield predicate, tree.subject()[governor], _ADJECTIVE


def _verb_rules(tree: _Tree) -> Iterator[tuple[Mask, Indices, int]]:
    tokens, first = tree.tokens, tree.first_conjunct
    verb = tokens.pos.isin({"VERB"}) & ~tree.is_a("amod", "compound", "aux", "auxpass", "prep")
    past_participle, has_aux = tokens.tag.isin({"VBN"}), tree.has("aux")
    passive = tree.has("auxpass", "nsubjpass")
    passive |= passive[first] & past_participle & ~has_aux & ~tree.has("nsubj")
    subject, direct_object = tree.subject(), tree.argument("dobj")
    linking = tokens.lemma.isin(_LINKING_VERBS) & tree.has("acomp", "oprd", "attr", "xcomp")
    yield verb & ~passive & ~linking, subject, _SUBJECT
    yield verb, direct_object, _OBJECT
    yield verb & passive & (direct_object == _NONE), subject, _OBJECT
    agent = tree.child("agent")
    yield verb & (agent != _NONE), tree.child("pobj")[agent], _SUBJECT

    # "Hopes crushed by the war", "a doubt gnawing at him"
    trailing = verb & tree.is_a("acl")[first] & ~has_aux & ~tree.has("nsubj", "nsubjpass", "mark")
    trailing &= first - tree.head[first] <= _TRAILING_REACH_TOKENS
    yield trailing & past_participle, tree.head[first], _OBJECT
    yield trailing & tokens.tag.isin({"VBG"}), tree.head[first], _SUBJECT

    # "The pride he swallowed"
    bare = verb & ~passive & ~tree.has("dobj", "prep", "ccomp", "xcomp", "acomp", "advmod")
    gap = bare & tree.is_a("relcl") & (subject > tree.head) & ~tokens.lemma.isin(_ADVERBIAL_NOUNS)[tree.head]
    yield gap, tree.head, _OBJECT

    # "They raised and dashed our hopes"
    partner = tree.child("conj")
    yield (
        bare & (partner == tree.own + 2) & (tokens.tag.ids[partner] == tokens.tag.ids),
        direct_object[partner],
        _OBJECT,
    )


def _is_common_noun(tokens: Tokens) -> Mask:
    """The tagger takes the subject of "Doubt gnawed at her" for a name, which loses personifications."""
    in_lower_case = _PERSONIFIED.union(tokens.word.values)
    known_as_common = tokens.word.apply(lambda word: word.lower() in in_lower_case)
    misread = tokens.pos.isin({"PROPN"}) & tokens.dep.isin({"nsubj", "nsubjpass"}) & known_as_common
    return tokens.pos.isin({"NOUN"}) | misread


def _is_plain_word(tokens: Tokens) -> Mask:
    """Made of letters, not joined to a hyphen, and not a name."""
    hyphen = tokens.word.isin({"-"})
    touches_next = np.append(tokens.end[:-1] == tokens.start[1:], False)[: len(tokens)]
    hyphenated = (touches_next & np.roll(hyphen, -1)) | np.roll(touches_next & hyphen, 1)
    is_word = tokens.word.apply(lambda word: len(word) > 1 and word.isalpha())
    plain: Mask = is_word & ~hyphenated & ~_is_name(tokens)
    return plain


def _is_name(tokens: Tokens) -> Mask:
    """Capitalised inside a sentence; or at the start of one, if the text more often treats it as a name."""
    follows_word = np.roll(tokens.word.apply(lambda word: word[-1].isalnum() or word == ","), 1)
    inside = follows_word & (np.diff(tokens.sentence, prepend=-1) == 0)
    capitalised = tokens.word.apply(lambda word: word[0].isupper() and not word.isupper())
    spelling = tokens.word.map(str.lower).ids
    votes = np.bincount(spelling, np.where(capitalised, 1, -1) * inside)
    named: Mask = capitalised & (inside | (votes[spelling] > 0))
    return named
