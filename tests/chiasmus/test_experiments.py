"""`chiasmus.evaluate` and `chiasmus.tune`, on a miniature corpus and on a reader's labels."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import chiasmus
from chiasmus.study.judged_texts import _HOLMES_FIGURES, CORPORA
from chiasmus.study.judgments import Verdict
from chiasmus.study.measures import by_genre
from rhetoric.review.stand_off import checksum
from rhetoric.system.downloads import files_in
from rhetoric.text.normalising import letters_of

SPEECH = Path(__file__).parents[2] / "samples" / "speech.txt"
# Category, sentence, and the four words. The false one has the better shallow score.
JUDGED = [
    (
        "True",
        "The teacher helps the student, but then the student often helps the teacher.",
        "teacher student",
    ),
    ("False", "We need rules and laws and laws and rules.", "rules laws"),
    (
        "Duplicate",
        "The teacher helps the student, but then the student often helps the teacher.",
        "helps student",
    ),
    ("True", "Taxes fund schools and schools fund taxes in a sitting that we lack.", "fund schools"),
]


def judgment(category, sentence, words, origin):
    a, b = words.split()
    starts = [sentence.index(a), sentence.index(b), sentence.rindex(b), sentence.rindex(a)]
    extract = sentence[starts[0] : starts[3] + len(a)].replace(",", " ,")
    a1, b1, b2, a2 = (origin + start for start in starts)
    return (
        f'<category name="{category}"><chi><wA begA="{a1}" begD="{a2}">{a}</wA>'
        f'<wB begB="{b1}" begC="{b2}">{b}</wB><extract>{extract}</extract>'
        f"<cont>-LRB- {extract} .</cont><sent>Item:##N##{sentence}</sent></chi></category>"
    )


@pytest.fixture
def data(tmp_path, monkeypatch):
    """The first and the last sitting say the same. The rest are empty."""
    folder = tmp_path / "data"
    (folder / "dubremetz").mkdir(parents=True)
    (folder / "europarl").mkdir()
    sentences = [JUDGED[0][1].replace("but", "<Connective>but</Connective>"), JUDGED[1][1]]
    chunks = "".join(f"<ParallelChunk><en>{text}</en><fr>Non.</fr></ParallelChunk>" for text in sentences)
    days = files_in("europarl")
    for day in days:
        (folder / day).write_text(
            f"<DOCUMENT><Speaker>{chunks * (day in (days[0], days[-1]))}</Speaker></DOCUMENT>"
        )
    items = "".join(judgment(*entry, 1000 * index) for index, entry in enumerate(JUDGED))
    for name in files_in("dubremetz"):
        (folder / name).write_text(f"<?xml version='1.0' encoding='utf8'?><annotated>{items}</annotated>")
    monkeypatch.setenv("RHETORIC_DATA", str(folder))


def rows_in(run_dir):
    return {row["name"]: row for row in json.loads((run_dir / "results.json").read_text())["rows"]}


def test_judgments_find_their_words_and_a_missing_figure_still_counts(data):
    corpus = CORPORA["europarl_test"]()
    spelling = corpus.analysis.words.spelling
    assert {" ".join(spelling[i] for i in place): verdict for place, verdict in corpus.judged.items()} == {
        "teacher student student teacher": Verdict.TRUE,
        "rules laws laws rules": Verdict.FALSE,
        "helps student student helps": Verdict.DUPLICATE,
    }
    assert corpus.gold == 2


def test_the_grid_finds_better_weights_and_evaluate_takes_them(data, run_module, tmp_path):
    grid = ["method=grid", "model=baseline", "search.roles_exchanged=[0,30,60]", "search.negation=[2,9]"]
    run_module("chiasmus.tune", *grid, "hydra.run.dir=tuned")
    assert [row["ap_strict"] for row in rows_in(tmp_path / "tuned").values()] == [25, 50]
    assert chiasmus.load_ranker(tmp_path / "tuned").weights == chiasmus.load_ranker("baseline").weights | {
        "roles_exchanged": 30
    }
    (tmp_path / "tuned").rename(tmp_path / "réglé, [v2]")
    done = run_module("chiasmus.evaluate", "+exp=table2", "model=réglé, [v2]", "hydra.run.dir=table")
    rows = rows_in(tmp_path / "table")
    assert list(rows) == ["baseline", "tag", "negative_dep", "positive_dep", "all_dep", "all", "model"]
    assert (rows["baseline"]["ap_strict"], rows["model"]["ap_strict"]) == (25, 50)
    assert rows["all"]["published_ap"] == 67.65 and "67.65" in done.stdout
    assert (tmp_path / "table" / "precision_recall.png").stat().st_size > 10_000


def test_one_run_of_a_sweep_measures_the_weights_that_it_is_given(data, run_module, tmp_path):
    run_module("chiasmus.tune", "weights.listed=-40.5", "weights.same_tag=1e-05", "hydra.run.dir=run")
    assert rows_in(tmp_path / "run")["tuned"]["ap_strict"] == 50
    assert chiasmus.load_ranker(tmp_path / "run").weights["listed"] == -40.5


def save_labels(path, hits, verdicts):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["label", "source", "words", "text"])
        for hit, verdict in zip(hits, verdicts, strict=True):
            writer.writerow([verdict, "moved/discours, été.txt", " | ".join(hit.quoted_words), hit.text])


@pytest.fixture
def hits(tmp_path):
    (tmp_path / "œuvres").mkdir()
    return chiasmus.find(shutil.copy(SPEECH, tmp_path / "œuvres" / "discours, été.txt"), top=4)


def test_two_readers_labels_give_precision_and_kappa(hits, run_module, tmp_path):
    save_labels(tmp_path / "Zoë's, 1.csv", hits, ["true", "true", "false", "true"])
    save_labels(tmp_path / "${b}.csv", hits, ["true", "false", "false", "true"])
    files = ["--labels", "Zoë's, 1.csv", "--labels", "${b}.csv", "--texts", "œuvres"]
    done = run_module("chiasmus.evaluate", *files, "hydra.run.dir=run")
    # They agree on 3 of 4, and by chance would on (3*2 + 1*2) / 16. The agreed figures are at ranks 1 and 4.
    assert "kappa 0.50" in done.stdout
    row = rows_in(tmp_path / "run")["default"]
    assert (row["gold"], row["ap_strict"]) == (2, pytest.approx(100 * (1 + 2 / 4) / 2))


def test_learning_from_labels_moves_the_scores_towards_them(hits, run_module, tmp_path):
    save_labels(tmp_path / "mine.csv", hits, ["false", "true", "true", "true"])
    files = ["--labels", "mine.csv", "--texts", "œuvres"]
    run_module("chiasmus.tune", "+exp=learned", *files, "hydra.run.dir=run")
    after = {hit.words: hit.score for hit in chiasmus.find(SPEECH, model=tmp_path / "run")}
    assert after[hits[0].words] - after[hits[3].words] < hits[0].score - hits[3].score - 0.2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate +weights.same_tga=1", "did you mean same_tag"),
        ("evaluate window=1000", "from 4 to 100"),
        ("evaluate corpus=homes", "must be one of"),
        ("tune corpus=holmes", "is for reporting"),
        ("tune method=grid", "nothing to search"),
        ("tune +exp=grid search.negation=[1,x]", "search.negation must be a number"),
        ("tune +exp=learned learn.folds=1", "learn.folds"),
    ],
)
def test_a_bad_setting_is_named_before_any_data_is_read(run_module, tmp_path, command, message):
    done = run_module(*f"chiasmus.{command}".split(), env={"RHETORIC_DATA": str(tmp_path / "none")}, ok=False)
    assert message in done.stderr
    assert not (tmp_path / "none").exists()


def test_holmes_is_read_with_its_eight_figures_in_place(tmp_path, monkeypatch):
    text = bytearray(b"So it went. " * 281_000)
    for starts in _HOLMES_FIGURES:
        for start, word in zip(starts, (b"cats", b"dogs", b"dogs", b"cats"), strict=True):
            text[start - 1 : start + 5] = b" " + word + b" "
    (tmp_path / "holmes").mkdir()
    (tmp_path / "holmes" / "cano.txt").write_bytes(text)
    monkeypatch.setenv("RHETORIC_DATA", str(tmp_path))
    corpus = CORPORA["holmes"]()
    found = [" ".join(corpus.analysis.words.spelling[at] for at in place) for place in corpus.judged]
    assert found == ["cats dogs dogs cats"] * 8 and corpus.gold == 8 and not corpus.pooled


def test_library_labels_find_their_words_after_the_text_has_moved(tmp_path, monkeypatch):
    (tmp_path / "library").mkdir()
    passages = {"pope": "Kings need the fools, and fools need kings.", "bacon": "It rained on him, on it."}
    rows = ["work\tat\tletters\tcheck\twords\tverdict"]
    for author, words, verdict in [
        ("pope", "0 12 20 29", "true"),
        ("pope", "5 12 20 25", "true"),
        ("bacon", "0 8 13 15", "false"),
    ]:
        (tmp_path / f"library/{author}.txt").write_text(f"A new preface.\n\n{passages[author]}")
        letters = letters_of(passages[author])
        rows.append(f"library/{author}.txt\t0\t{len(letters)}\t{checksum(letters)}\t{words}\t{verdict}")
    (tmp_path / "labels.tsv").write_text("\n".join(rows))
    monkeypatch.setattr("chiasmus.study.judged_texts._LIBRARY_LABELS", tmp_path / "labels.tsv")
    monkeypatch.setenv("RHETORIC_DATA", str(tmp_path))
    corpus = CORPORA["library"]()
    hits = np.array(list(corpus.judged)).T[:, 1:]
    assert [corpus.analysis.words.spelling[at] for at in hits[:, 0]] == ["need", "fools", "fools", "need"]
    assert corpus.gold == 1  # Two right choices of words are one figure.
    rows = by_genre(corpus, hits, np.array([1.0, 2.0]), 0.5)
    assert [tuple(row.values()) for row in rows] == [
        ("all", 1, 2, 50, 100),
        ("prose", 0, 1, 0, 0),
        ("verse", 1, 1, 100, 100),
    ]
