"""spaCy's parse, laid over our tokens and relabelled in the paper's scheme.

The paper uses CoreNLP's collapsed dependencies with conjuncts propagated. There a preposition is part of
its object's label (`nmod:for`), a predicate stands where spaCy has "be", and a conjunct also carries the
label of the first conjunct.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rhetoric.parse.tokens import Tokens
from rhetoric.text.arrays import Indices, Mask, chain_ends
from rhetoric.text.columns import Column
from rhetoric.text.words import Words

# Labels that the paper leaves out. `prep` and `agent` are what CoreNLP calls `case`.
_IGNORED = {"dep", "case", "det", "aux", "mark", "prep", "agent", "punct", ""}
_RENAMED = {"ROOT": "root", "poss": "nmod:poss", "npadvmod": "nmod:npmod", "dative": "iobj", "oprd": "xcomp"}
_RELATIVE_PRONOUNS = {"who", "whom", "which", "that"}
# How far a label is handed along "A, B, C and D", and up through predicates.
_CHAIN_STEPS = 6


@dataclass(frozen=True)
class Syntax:
    """One entry for each token of a `Words`. Only those where `parsed` is true mean anything.

    Attributes:
        lemma: In lower case. A token that spaCy cut differently, or did not parse, has its stem.
        word_class: The first letter of the Penn tag, as its code.
        labels: Shaped (3, tokens): the distinct ids of the incoming labels, with -1 in unused places.
        role: The one label that best says what the token does, as an id; a conjunct has the first's.
        governor: The token that it depends on, passing over prepositions and earlier conjuncts.
        partner: For a conjunct the first conjunct, and otherwise the token itself.
        label_names: The name of each label id.
    """

    parsed: Mask
    lemma: NDArray[np.int32]
    word_class: NDArray[np.uint8]
    labels: NDArray[np.int16]
    role: NDArray[np.int16]
    governor: NDArray[np.int32]
    partner: NDArray[np.int32]
    label_names: tuple[str, ...]


def lay_over(words: Words, tokens: Tokens) -> Syntax:
    """The syntax of those `words` that lie in the parsed `tokens`."""
    own = np.arange(len(tokens), dtype=np.int32)
    word_of = (np.searchsorted(words.start, tokens.start, side="right") - 1).clip(0).astype(np.int32)
    # spaCy cuts "self-made" in three. The piece whose head lies outside speaks for the word.
    node = np.searchsorted(tokens.end, words.start, side="right").astype(np.int32)
    parsed = np.append(tokens.start, np.int32(np.iinfo(np.int32).max))[node] < words.end
    top = (word_of[tokens.head] != word_of) | (tokens.head == own)
    node[word_of[top]] = own[top]
    node = node[parsed]

    def spread(values: NDArray, elsewhere: NDArray | int) -> NDArray:
        full = np.empty((*values.shape[:-1], len(words)), values.dtype)
        full[...] = elsewhere
        full[..., parsed] = values[..., node]
        return full

    lower = tokens.lemma.map(str.lower)
    # spaCy leaves a plural name as it is, so "the Germans" would not repeat "German".
    singular = lower.map(lambda lemma: lemma.removesuffix("s"))
    lemmas = Column.join([lower, singular, words.stem.map(lambda stem: stem.rstrip("~"))])
    as_given, as_singular, stem = np.split(lemmas.ids, [len(tokens), 2 * len(tokens)])
    spacy_lemma = np.where(tokens.tag.isin({"NNPS"}), as_singular, as_given)
    same_cut = (tokens.start == words.start[word_of]) & (tokens.end == words.end[word_of])
    labels, role, governor, partner, label_names = _collapse(tokens)
    itself = np.arange(len(words), dtype=np.int32)
    return Syntax(
        parsed=parsed,
        lemma=spread(np.where(same_cut, spacy_lemma, stem[word_of]), stem),
        word_class=spread(tokens.tag.apply(lambda tag: ord(tag[:1] or " "), np.uint8), 0),
        labels=spread(labels, -1),
        role=spread(role, -1),
        governor=spread(word_of[governor], itself),
        partner=spread(word_of[partner], itself),
        label_names=label_names,
    )


def _collapse(
    tokens: Tokens,
) -> tuple[NDArray[np.int16], NDArray[np.int16], Indices, Indices, tuple[str, ...]]:
    own, head = np.arange(len(tokens), dtype=np.int32), tokens.head
    lower = tokens.word.map(str.lower)
    is_object, is_conjunct = tokens.dep.isin({"pobj", "pcomp"}), tokens.dep.isin({"conj"})
    names = Column.join(
        [
            tokens.dep.map(lambda label: _RENAMED.get(label, label)),
            lower.take(head[is_object]).compact().map("nmod:{}".format),
        ]
    )
    label = names.ids[: len(tokens)].astype(np.int16)
    label[is_object] = names.ids[len(tokens) :]

    partner = chain_ends(np.where(is_conjunct, head, own))
    governor = np.where(is_object, head[partner[head]], head)[partner]
    role = label[partner]

    # A predicate takes over the labels of its "be".
    is_predicate = tokens.dep.isin({"attr", "acomp"}) & tokens.lemma.isin({"be"})[head]
    bearer = np.where(is_predicate, head, own)
    first_bearer: Indices = own
    for _ in range(_CHAIN_STEPS):
        first_bearer = partner[bearer[first_bearer]]

    # In "armies that lack enemies", the armies are the subject of "lack" too.
    is_relative = lower.isin(_RELATIVE_PRONOUNS) & tokens.dep.isin({"relcl"})[head]
    relative_label = np.full(len(tokens), -1, np.int16)
    relative_label[head[head[is_relative]]] = label[is_relative]
    role = np.where(relative_label >= 0, relative_label, role)

    labels = np.stack([label[bearer], label[first_bearer], relative_label])
    labels[np.isin(labels, [i for i, name in enumerate(names.values) if name in _IGNORED])] = -1
    labels[1, labels[1] == labels[0]] = -1
    labels[2, (labels[2] == labels[0]) | (labels[2] == labels[1])] = -1
    return labels, role, governor, partner, names.values
