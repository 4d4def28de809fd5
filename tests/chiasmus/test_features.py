"""The array code against slow, obvious versions, and features against values worked out by hand."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiasmus import candidates as candidates_module
from chiasmus.analysis import Analysis
from chiasmus.candidates import TooManyCandidates, find_candidates
from chiasmus.features import FEATURES
from chiasmus.ranker import load_ranker
from chiasmus.syntax import lay_over
from rhetoric.parse.tokens import Tokens
from rhetoric.text.document import Document
from rhetoric.text.stems import root, stem
from rhetoric.text.word_classes import STOP_WORDS
from rhetoric.text.words import split_words

VOCABULARY = [
    "cat",
    "cats",
    "Dog",
    "dog",
    "sun",
    "the",
    "to",
    "into",
    "from",
    "not",
    "and",
    "I",
    "me",
    ",",
    ".",
    ";",
]
TAGS = ["NN", "NNS", "VB", "JJ"]
LABELS = ["nsubj", "dobj", "amod", "det", "conj", "pobj", "prep"]
WITHOUT_VECTORS = [name for name in FEATURES if name not in ("relatedness", "rarity")]


def hand_parsed(rows):
    """From (word, lemma, tag, label, head) for each token."""
    text = " ".join(row[0] for row in rows)
    starts = np.cumsum([0] + [len(row[0]) + 1 for row in rows])
    tokens = Tokens.from_rows(
        [
            (starts[i], word, lemma, tag, "", dep, head, i == 0)
            for i, (word, lemma, tag, dep, head) in enumerate(rows)
        ]
    )
    words = split_words(text)
    return Analysis(text, words, lay_over(words, tokens))


@st.composite
def parsed_texts(draw):
    words = draw(st.lists(st.sampled_from(VOCABULARY), min_size=12, max_size=36))
    rows = []
    for index, word in enumerate(words):
        lemma = {"cats": "cat", "me": "I"}.get(word, word)
        label = draw(st.sampled_from(LABELS)) if index else "ROOT"
        rows.append(
            (word, lemma, draw(st.sampled_from(TAGS)), label, draw(st.integers(0, max(index - 1, 0))))
        )
    return rows


def slow_candidates(keys, window):
    return [
        (a, b, b2, a2)
        for a, b, b2, a2 in itertools.combinations(range(len(keys)), 4)
        if keys[a] == keys[a2] != keys[b] == keys[b2] and min(keys[a], keys[b]) >= 0 and a2 - a < window
    ]


def slow_labels(rows, token):
    def own(index):
        _, _, _, label, head = rows[index]
        return f"nmod:{rows[head][0].lower()}" if label == "pobj" else label

    first = token
    while rows[first][3] == "conj":
        first = rows[first][4]
    return {own(token), own(first)} - {"det", "prep"}


def slow_features(rows, a, b, b2, a2):
    words, lemmas = [row[0].lower() for row in rows], [row[1].lower() for row in rows]
    left, centre, right, start = slice(a + 1, b), slice(b + 1, b2), slice(b2 + 1, a2), max(a - 5, 0)
    halves, hard = words[left] + words[right], set(":.;*?!()")
    shared = len(set(lemmas[left]) & set(lemmas[right]))

    def ngrams(first, last, size):
        return {tuple(lemmas[i : i + size]) for i in range(first, last - size + 2)}

    def same_labels(one, other):
        return len(slow_labels(rows, one) & slow_labels(rows, other))

    framed = any(words[i] == "from" and "to" in words[i : a2 + 5] for i in range(start, b2))
    return {
        "hard_marks_in_halves": sum(word in hard for word in halves),
        "commas_in_halves": halves.count(","),
        "a_is_stop_word": words[a] in STOP_WORDS,
        "b_is_stop_word": words[b] in STOP_WORDS,
        "length_difference": abs(len(words[left]) - len(words[right])),
        "identical_halves": words[left] == words[right],
        "centre_distance": b2 - b,
        "hard_marks_in_centre": sum(word in hard for word in words[centre]),
        "conjunction_in_centre": "and" in words[centre],
        "shared_words": shared,
        "shared_ratio": shared / (b - a + a2 - b2),
        "to_frame": framed or any(word in words[left] and word in words[right] for word in ("to", "into")),
        "shared_bigrams": len(ngrams(a, b, 2) & ngrams(b2, a2, 2)),
        "shared_trigrams": len(ngrams(a, b, 3) & ngrams(b2, a2, 3)),
        "lead_in_recurs": len(set(lemmas[start:a]) & set(lemmas[centre])),
        "further_repeats": sum(lemma in (lemmas[a], lemmas[b]) for lemma in lemmas[a : a2 + 1]) - 4,
        "negation": "not" in words[start : a2 + 5],
        "same_tag": len({rows[i][2][0] for i in (a, b, b2, a2)}) == 1,
        "same_dep_b_a2": same_labels(b, a2),
        "same_dep_a_b2": same_labels(a, b2),
        "same_dep_a_a2": same_labels(a, a2),
        "same_dep_b_b2": same_labels(b, b2),
    }


def listed(batches):
    return [tuple(candidate) for batch in batches for candidate in batch.T.tolist()]


@given(st.lists(st.integers(-1, 4), max_size=26), st.integers(4, 30), st.integers(1, 30))
def test_candidates_match_brute_force_wherever_blocks_end(keys, window, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(candidates_module, "_BLOCK_TOKENS", block)
        patch.setattr(candidates_module, "_BLOCK_CROSSINGS", block)
        found = listed(find_candidates(np.array(keys, np.int32), window))
    assert sorted(found) == slow_candidates(keys, window)
    assert [a for a, *_ in found] == sorted(a for a, *_ in found)


@given(st.lists(st.integers(0, 2), max_size=20), st.integers(1, 4))
def test_reach_drops_only_words_that_recur_that_often_between(keys, reach):
    def between(first, last):
        return keys[first + 1 : last].count(keys[first])

    expected = [c for c in slow_candidates(keys, 30) if max(between(c[0], c[3]), between(c[1], c[2])) < reach]
    assert sorted(listed(find_candidates(np.array(keys, np.int32), 30, reach=reach))) == expected


def test_a_crowded_window_is_refused_but_never_at_the_default_width():
    for period in (2, 3, 5, 7):
        assert listed(find_candidates(np.arange(90) % period, 30))
    with pytest.raises(TooManyCandidates, match="narrower window"):
        listed(find_candidates(np.arange(10_000) % 2, 100))


@given(parsed_texts())
def test_the_papers_features_match_their_definitions(rows):
    analysis, names = hand_parsed(rows), load_ranker("paper").features
    candidates = analysis.candidates("lemma", 30)
    matrix = analysis.features(names, "lemma", candidates)
    for candidate, values in zip(candidates.T.tolist(), matrix.T.tolist(), strict=True):
        expected = {name: float(value) for name, value in slow_features(rows, *candidate).items()}
        assert dict(zip(names, values, strict=True)) == pytest.approx(expected)


@given(parsed_texts())
def test_every_feature_is_bounded_and_ignores_the_other_candidates(rows):
    analysis = hand_parsed(rows)
    candidates = analysis.candidates("root", 30)
    matrix = analysis.features(WITHOUT_VECTORS, "root", candidates)
    highest = np.array([FEATURES[name].parsed_up_to or np.inf for name in WITHOUT_VECTORS])
    assert ((matrix >= 0) & (matrix <= highest[:, None])).all()
    for index in range(0, candidates.shape[1], max(candidates.shape[1] // 3, 1)):
        alone = analysis.features(WITHOUT_VECTORS, "root", candidates[:, [index]])
        np.testing.assert_array_equal(alone[:, 0], matrix[:, index])


def values_of(marked, names, *, parse=False):
    """Features of the candidate whose four words end in *."""
    analysis = Analysis.of(Document.from_text(marked.replace("*", "")))
    ends = [index - nth for nth, index in enumerate(i for i, mark in enumerate(marked) if mark == "*")]
    candidate = np.searchsorted(analysis.words.end, ends).astype(np.int32)[:, None]
    analysis = analysis.parsed() if parse else analysis
    return dict(zip(names, analysis.features(list(names), "root", candidate)[:, 0].tolist(), strict=True))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "Debt* breeds silence*, and silence* debt*.",
            {
                "ellipsis": 1,
                "no_link": 1,
                "hinge": 1,
                "closes_sentence": 1,
                "halves_open_clauses": 1,
                "names": 0,
            }
            | {"unanswered_words": np.log(2), "unanswered_content": np.log(2), "imbalance": np.log(3 / 2)},
        ),
        (
            "Bring the old town* near to the sea*, not the sea* near to the old town* hall.",
            {
                "same_link": 1,
                "identical_halves": 0,
                "link_overlap": 1,
                "shared_content_word": 1,
                "contrast": 1,
            }
            | {"one_half_denied": 1, "repeated_phrases": np.log(2), "runs_on": np.log(2), "closes_clause": 0}
            | {"long_lead_in": np.log(3), "first_half_closes": 1, "two_content_words": 1},
        ),
        (
            '"Did you* call me*?"\n\n"I* called you*."',
            {"speaker_changes": 1, "pronoun_swap": 0, "pronouns": 2},
        ),
        ("You* call me* and I* call you*.", {"speaker_changes": 0, "pronoun_swap": 1, "changed_forms": 1}),
        ("If you* ask me* I* shall tell you*.", {"bare_pronouns": 1, "empty_centre": 1, "hinge": 0}),
        ("A witty* fool*, a foolish* wit*.", {"derived_forms": 2, "bare_inversion": 1, "compact": 1}),
        ("Paris* and Rome*, Rome* or Paris*", {"listed": 2, "names": 2, "compact": 0, "closes_clause": 1}),
        ("Work to* rest*, rest* to* work.", {"inside_wider_crossing": 1, "grammar_words": 1, "nested": 0}),
        ("Cats* chase big rats*; rats* big chase cats*.", {"nested": 1, "same_link": 0, "link_overlap": 1}),
        ("Row boys* row*, row* boys* row.", {"refrain": 1, "further_repeats": 0}),
        ("Up* is down* and down* is up*.", {"matched_small_words": 1, "prepositions": 2, "auxiliaries": 0}),
        ("Red* Barn*\n\nBarn* Red*", {"heading_in_centre": 1, "half_leaves_sentence": 0}),
        ("Rain* fell. Wind* rose, then, wind* and rain*", {"half_leaves_sentence": 1, "broken_halves": 1}),
        ("One* of 12*; 12* of one*", {"numbers": 1, "common_content_words": 1, "lopsided_clause": 0}),
        ("She greets* me* and I* greet* her.", {"reciprocal": 1, "unbroken": 0, "in_one_line": 0}),
        ("She greets* me*, and me* she greets*.", {"reciprocal": 0, "old_style": 0, "official_style": 0}),
        ("Ann taught* Bo*, and Bo* taught* Cy.", {"name_handed_on": 1, "two_names": 0, "unbroken": 0}),
        (
            "Thou art Ann* to Bo*.\n\nBo* to Ann*.",
            {"two_names": 1, "old_style": 1, "retort": 1, "unbroken": 1},
        ),
        ("Committees* appoint boards*; boards* appoint committees*.", {"echoed_content": np.log(2)}),
        ("Committees* form boards*; boards* form committees*.", {"official_style": np.log(3)}),
        ("We sow* to reap* here, we reap* to sow* here.", {"parallel_opening": 1, "parallel_close": 1}),
    ],
)
def test_surface_features_by_hand(marked, expected):
    assert values_of(marked, expected) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "The teacher* helps the student*, and the student* helps the teacher*.",
            {
                "roles_exchanged": 1,
                "same_governor": 1,
                "subject_changes": 1,
                "parallel_tags": 1,
                "unrelated_halves": 0,
                "same_dep_a_a2": 0,
            },
        ),
        ("It is the price* of comfort* and the comfort* of the price*.", {"government_reversed": 1}),
        ("She read* the letters*, and there were many letters* to read*.", {"government_kept": 1}),
    ],
)
def test_grammar_features_on_a_real_parse(marked, expected):
    assert values_of(marked, expected, parse=True) == expected


def test_meaning_features_from_the_real_vectors():
    def meaning(a, b):
        return values_of(f"{a}* and {b}*, {b}* and {a}*", ["relatedness", "rarity"])

    assert meaning("king", "queen")["relatedness"] > 0.6 > 0.3 > meaning("king", "algorithm")["relatedness"]
    assert meaning("king", "zzqxy")["relatedness"] == meaning("the", "a")["relatedness"] == 0
    assert meaning("the", "aardvark")["rarity"] < 1 < 4 < meaning("marmot", "aardvark")["rarity"]


def test_labels_are_collapsed_and_propagated_as_in_corenlp():
    rows = [
        ("Armies", "army", "NNS", "nsubj", 6),
        ("that", "that", "WDT", "dobj", 3),
        ("we", "we", "PRP", "nsubj", 3),
        ("pay", "pay", "VBP", "relcl", 0),
        ("for", "for", "IN", "prep", 3),
        ("peace", "peace", "NN", "pobj", 4),
        ("are", "be", "VBP", "ROOT", 6),
        ("large", "large", "JJ", "acomp", 6),
        ("and", "and", "CC", "cc", 7),
        ("idle", "idle", "JJ", "conj", 7),
    ]
    syntax = hand_parsed(rows).syntax
    names = [{syntax.label_names[label] for label in labels if label >= 0} for labels in syntax.labels.T]
    assert [names[i] for i in (0, 4, 5, 7, 9)] == [
        {"nsubj", "dobj"},
        set(),
        {"nmod:for"},
        {"root"},
        {"conj", "root"},
    ]
    assert syntax.governor[[5, 9]].tolist() == [3, 6]


def test_tokens_are_cut_as_the_papers_tokeniser_cuts_them():
    text = "Mr. Lowe can't, cannot -- a self-made king's o'clock ... 1,000.5\n\nNew U.S. boys' toys."
    words = split_words(text)
    expected = "Mr. Lowe ca n't , can not -- a self-made king 's o'clock ... 1,000.5 New U.S. boys ' toys ."
    assert words.spelling.tolist() == expected.split()
    assert [text[start:end] for start, end in zip(words.start, words.end, strict=True)] == expected.split()


@pytest.mark.parametrize(
    "pair",
    ["me I", "took taking", "Kings king", "winner won", "outlawed outlaw", "life living", "giveth gave"],
)
def test_forms_of_one_word_share_a_root(pair):
    assert len({root(stem(word)) for word in pair.split()}) == 1


@pytest.mark.parametrize(
    "pair", ["mother moth", "willing will", "hate hat", "forest for", "manner man", "my me"]
)
def test_look_alikes_do_not(pair):
    assert len({root(stem(word)) for word in pair.split()}) == 2
