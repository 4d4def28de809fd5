from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhetoric.errors import UserError
from ssn_jax.data.splits import Corpus, make_split
from ssn_jax.pairs import Pair
from ssn_jax.settings import DataSettings


def pairs(seed, count):
    """Few enough words and sentences that many rows share one."""
    random = np.random.default_rng(seed)

    def sentence():
        return "Some " + "".join(random.choice(list("abcdefgh"), 3)) + random.choice([".", " ."])

    return [
        Pair(f"a{random.integers(30)}", f"n{random.integers(30)}", None, sentence(), None, at % 2)
        for at in range(count)
    ]


def names(split, examples):
    chosen = [split.pairs[place] for place in examples]
    return {pair.phrase for pair in chosen} | {pair.sentence.strip(" .") for pair in chosen}


@given(st.integers(0, 1000), st.sampled_from(["own test set", "held out", "folds"]), st.booleans())
def test_no_pair_or_sentence_crosses_a_split(seed, kind, tuning):
    test = pairs(seed + 1, 40) if kind == "own test set" else ()
    corpus = Corpus(pairs(seed, 200), test=test, folds=5 if kind == "folds" else None)
    split = make_split(corpus, [pairs(seed + 2, 100)], DataSettings(tuning=tuning))
    reported = make_split(corpus, [pairs(seed + 2, 100)], DataSettings())
    for fold, real in zip(split.folds, reported.folds, strict=True):
        train, dev, test = (names(split, part) for part in (fold.train, fold.dev, fold.test))
        assert not (train & dev or train & test or dev & test)
        if tuning:
            assert not names(reported, real.test) & (train | dev | test)


def test_cross_validation_tests_every_pair_once_and_wastes_none():
    split = make_split(Corpus(pairs(0, 200), folds=10), [], DataSettings())
    assert sorted(split.pooled("test")) == list(range(200))
    assert all(len(fold.train) + len(fold.dev) + len(fold.test) == 200 for fold in split.folds)


def test_keep_overlap_keeps_only_the_corpus_own_copy_of_a_test_pair():
    own = [Pair(f"a{at}", "n", label=at % 2) for at in range(60)]
    corpus = Corpus(own, test=own[:20], dev_size=30)
    extra = [own[0], Pair("new", "n", label=1)]
    kept = make_split(corpus, [extra], DataSettings(keep_overlap=True)).folds[0]
    assert len(kept.dev) == 30
    assert set(range(20)) <= set(kept.train)
    assert kept.train[30:].tolist() == [81]
    assert len(make_split(corpus, [extra], DataSettings()).folds[0].train) == 11


def test_the_split_does_not_depend_on_extra_sets_or_training_size():
    corpus, settings = Corpus(pairs(0, 200)), DataSettings()
    plain = make_split(corpus, [], settings).folds[0]
    other = make_split(corpus, [pairs(1, 50)], replace(settings, train_size=40)).folds[0]
    assert (other.dev.tolist(), other.test.tolist()) == (plain.dev.tolist(), plain.test.tolist())
    assert other.train.tolist() == plain.train[:40].tolist()


def test_one_class_is_refused():
    with pytest.raises(UserError, match="both classes"):
        make_split(Corpus([replace(pair, label=1) for pair in pairs(0, 50)]), [], DataSettings())


@pytest.mark.parametrize("given", [("dev",), ("test",), ("dev", "test")])
def test_a_users_own_parts_are_kept_apart_even_in_the_papers_experiments(given):
    own = pairs(0, 200)
    parts = {"dev": own[:60], "test": own[40:100]}
    settings = DataSettings(keep_overlap=True, **{f"{part}_file": "mine.txt" for part in given})
    split = make_split(Corpus(own, **{part: parts[part] for part in given}), [], settings)
    train, dev, test = (names(split, part) for part in vars(split.folds[0]).values())
    assert not (train & dev or train & test or dev & test)
    assert "test" not in given or len(split.folds[0].test) == 60


def test_a_placeholder_is_not_a_shared_sentence():
    split = make_split(
        Corpus([Pair(f"a{at}", "n", None, "N/A", None, at % 2) for at in range(100)], folds=5),
        [],
        DataSettings(),
    )
    assert [len(fold.test) for fold in split.folds] == [20] * 5


def test_twins_by_inflection_or_spelling_stay_out_of_training():
    twins = [
        Pair("blurred", "visions", label=1),
        Pair("louder", "color", label=1),
        Pair("shook", "faith", label=1),
    ]
    test = [Pair("blur", "vision", label=1), Pair("loud", "colour", label=1), Pair("shake", "faith", label=0)]
    others = [Pair(f"w{at}", "noun", label=at % 2) for at in range(60)] + [Pair("blurring", "line", label=1)]

    def trained_on(**settings):
        split = make_split(Corpus(others[:60], test=test), [twins + others[60:]], DataSettings(**settings))
        return {split.pairs[at].word for at in split.folds[0].train if at >= 60}

    assert trained_on() == {"blurring"} and trained_on(unseen_words=True) == set()


@pytest.mark.parametrize(("one", "other"), [("molten", "melt"), ("swollen", "swells"), ("ploughed", "plow")])
def test_irregular_forms_are_one_family(one, other):
    assert Pair(one, "earth").family == Pair(other, "earth").family != Pair("dig", "earth").family


@pytest.mark.parametrize("forms", ["low lower lowest lowered", "great greater", "big biggest", "grey grayer"])
def test_degrees_of_a_word_are_one_family(forms):
    assert len({Pair(form, "hope").family for form in forms.split()}) == 1
    assert Pair("cold", "cooler").family != Pair("cold", "cool").family
