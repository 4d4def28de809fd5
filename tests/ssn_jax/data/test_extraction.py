import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhetoric.parse.cached import parse
from rhetoric.parse.tokens import Tokens
from ssn_jax.data.extraction import distinct_pairs, extract_links
from ssn_jax.data.inflection import noun_form, word_form

POS_OF_TAG = {"NN": "NOUN", "NNP": "PROPN", "JJ": "ADJ", "VB": "VERB", "MD": "AUX"}


def by_hand(tree):
    """Tokens from word[=lemma]/tag/dep/head, so that no rule's test depends on the parser."""
    rows, start = [], 0
    for place, token in enumerate(tree.split()):
        spelling, tag, dep, head = token.split("/")
        word, _, lemma = spelling.partition("=")
        pos = "AUX" if lemma == "be" else POS_OF_TAG.get(tag, POS_OF_TAG.get(tag[:2], "X"))
        rows.append((start, word, lemma or word.lower(), tag, pos, dep, int(head), place == 0))
        start += len(word) + 1
    return Tokens.from_rows(rows)


def found(tokens):
    pairs, places = distinct_pairs(tokens, extract_links(tokens))
    return sorted(f"{pairs[place].phrase} {pairs[place].relation}" for place in places)


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("darker/JJR/amod/1 thoughts/NNS/ROOT/1", ["dark thought adjective"]),
        ("burning=burn/VBG/amod/1 shame/NN/ROOT/1", ["burning shame adjective"]),
        (
            "cold/JJ/amod/3 and/CC/cc/0 bitter/JJ/conj/0 words/NNS/ROOT/3 and/CC/cc/3 deeds/NNS/conj/3",
            ["bitter word adjective", "cold word adjective"],
        ),
        (
            "love/NN/nsubj/3 and/CC/cc/0 luck/NN/conj/0 are=be/VBP/ROOT/3 blind/JJ/acomp/3",
            ["blind love adjective", "blind luck adjective"],
        ),
        (
            "hopes/NNS/nsubjpass/2 were=be/VBD/auxpass/2 raised=raise/VBN/ROOT/2 and/CC/cc/2 "
            "crushed=crush/VBN/conj/2 by/IN/agent/4 news/NN/pobj/5",
            ["crush hope object", "crush news subject", "raise hope object"],
        ),
        (
            "prices/NNS/nsubj/1 soared=soar/VBD/ROOT/1 and/CC/cc/1 fell=fall/VBD/conj/1",
            ["fall price subject", "soar price subject"],
        ),
        (
            "hope/NN/nsubj/1 began=begin/VBD/ROOT/1 to/TO/aux/3 fade/VB/xcomp/1",
            ["begin hope subject", "fade hope subject"],
        ),
        (
            "fear/NN/ROOT/0 that/WDT/nsubj/2 froze=freeze/VBD/relcl/0 blood/NN/dobj/2",
            ["freeze blood object", "freeze fear subject"],
        ),
        ("pride/NN/ROOT/0 he/PRP/nsubj/2 swallowed=swallow/VBD/relcl/0", ["swallow pride object"]),
        ("day/NN/ROOT/0 he/PRP/nsubj/2 left=leave/VBD/relcl/0", []),
        ("doubt/NN/ROOT/0 gnawing=gnaw/VBG/acl/0", ["gnaw doubt subject"]),
        ("dreams/NNS/ROOT/0 shattered=shatter/VBN/acl/0", ["shatter dream object"]),
        (
            "raised=raise/VBD/ROOT/0 and/CC/cc/0 dashed=dash/VBD/conj/0 hopes/NNS/dobj/2",
            ["dash hope object", "raise hope object"],
        ),
        ("took=take/VBD/ROOT/0 other/JJ/amod/2 courage/NN/dobj/0", []),
        ("the/DT/det/2 Red/JJ/amod/2 Circle/NN/ROOT/2", []),
        ("Doubt/NNP/nsubj/1 gnawed=gnaw/VBD/ROOT/1", ["gnaw doubt subject"]),
        ("Smith/NNP/nsubj/1 exploded=explode/VBD/ROOT/1", []),
        ("grand/JJ/amod/1 changements/NNS/ROOT/1", []),
    ],
)
def test_each_construction_gives_its_pairs(tree, expected):
    assert found(by_hand(tree)) == expected


def test_a_name_is_known_at_the_start_of_a_sentence_from_its_other_uses():
    opening = "Baker/NN/nsubj/1 burned=burn/VBD/ROOT/1"
    assert found(by_hand(opening)) == ["burn baker subject"]
    assert found(by_hand(f"{opening} with/IN/prep/1 Baker/NNP/pobj/2")) == []


def test_the_real_parser_gives_passives_predicates_and_no_half_compounds():
    text = "Her hopes were crushed by the news. The silence was heavy. He is a cold-hearted man."
    assert found(parse(text)) == ["crush hope object", "crush news subject", "heavy silence adjective"]


DEPS = [
    "amod",
    "conj",
    "nsubj",
    "nsubjpass",
    "dobj",
    "acomp",
    "relcl",
    "acl",
    "xcomp",
    "agent",
    "pobj",
    "auxpass",
]
WORDS = [
    ("cold", "JJ"),
    ("hope", "NN"),
    ("burn", "VB"),
    ("burnt=burn", "VBN"),
    ("is=be", "VB"),
    ("that", "WDT"),
]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(DEPS), st.integers(0, 99)), max_size=12))
def test_any_graph_gives_distinct_links_from_a_word_to_a_noun(nodes):
    tokens = by_hand(" ".join(f"{word}/{tag}/{dep}/{head % len(nodes)}" for (word, tag), dep, head in nodes))
    links = extract_links(tokens)
    assert tokens.pos.isin({"NOUN"})[links.noun].all()
    assert tokens.pos.isin({"ADJ", "VERB"})[links.word].all()
    assert len(np.unique([links.word, links.noun, links.relation], axis=1).T) == len(links)


def test_dictionary_forms():
    nouns = ["Memories", "teeth", "glasses", "boss", "gas", "crises", "formula", "data", "leaves"]
    assert [*map(noun_form, nouns)] == [
        "memory",
        "tooth",
        "glass",
        "boss",
        "gas",
        "crisis",
        "formula",
        "data",
        "leaf",
    ]
    words = ["Swallowed", "flies", "bitterest", "bitter", "hoping", "found", "wound", "broken"]
    assert [word_form(word, None) for word in words] == [
        "swallow",
        "fly",
        "bitter",
        "bitter",
        "hope",
        "find",
        "wound",
        "broken",
    ]
    assert word_form("broken", "object") == "break"
