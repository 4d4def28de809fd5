"""`--by`, `--where`, tables of works, and quotations."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import rhetoric
from rhetoric.rates import rate_ratio

PLAY = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
<sp who="#anna"><speaker>ANNA</speaker><p>Never, never! I will not go.</p></sp>
<sp who="#boris"><speaker>BORIS</speaker><p>Then stay at home and wait.</p></sp><stage>He sits.</stage>
<sp who="#anna"><speaker>QUEEN ANNA</speaker><p>Go, go! Now.</p></sp>
</body></text></TEI>"""


@pytest.fixture
def rows(run_module, tmp_path):
    (tmp_path / "play.xml").write_text(PLAY)
    (tmp_path / "talks.csv").write_text(
        'Talks\n\nParty;Speech\nred;"No, no! We stay.\n\nGo, go!"\nblue;We leave now.\nred;So be it.\n'
    )

    def run(*options):
        done = run_module("rhetoric", "find", "--figures=epizeuxis", "--format=jsonl", *options)
        return list(map(json.loads, done.stdout.splitlines()))

    return run


def test_each_speaker_has_their_own_words_under_any_name(rows):
    counted = [(row["speaker"], row["words"], row["hits"]) for row in rows("play.xml", "--by", "Speaker")]
    assert counted == [("ANNA", 9, 2), ("BORIS", 6, 0), ("", 2, 0)]


def test_where_limits_the_search_and_its_words(rows):
    assert [
        (row["words"], row["hits"]) for row in rows("play.xml", "--where", "speaker!=an*", "--per-work")
    ] == [(8, 0)]
    hits = rows("play.xml", "--where", "speaker=anna")
    assert sorted(hit["quotation"] for hit in hits) == ["Go, go!", "Never, never!"]


def test_a_table_is_a_work_a_row_with_its_other_columns_as_facts(rows):
    counted = rows("talks.csv", "--text-column", "speech", "--by", "party")
    assert [(row["party"], row["words"], row["hits"]) for row in counted] == [("blue", 3, 0), ("red", 9, 2)]
    by_word = rows("talks.csv", "--text-column", "speech", "--by", "word")
    assert [(row["word"], row["words"], row["hits"]) for row in by_word] == [("go", 12, 1), ("no", 12, 1)]


def test_a_users_column_wins_over_a_field_of_its_name(rows, tmp_path):
    (tmp_path / "a.csv").write_text("topic,text\nwar,Go go! Now.\npeace,We rest.\n")
    assert [(row["topic"], row["words"]) for row in rows("a.csv", "--by", "topic")] == [
        ("peace", 2),
        ("war", 3),
    ]
    assert len(rows("a.csv", "--where", "topic=war", "--by", "topic")) == 1


def test_metadata_groups_files_and_plots_them(rows, run_module, tmp_path):
    (tmp_path / "facts.csv").write_text("File,Genre\nPlay,$drama^$\n")
    options = ["play.xml", "--metadata", "facts.csv", "--by", "genre"]
    assert [(row["genre"], row["words"]) for row in rows(*options)] == [("$drama^$", 17)]
    plot = ["rhetoric", "find", "--figures=epizeuxis", *options, "-o"]
    for _ in range(2):
        run_module(*plot, "rates.pdf")
    (tmp_path / "thesis.pdf").write_bytes(b"%PDF-mine")
    assert "would be lost" in run_module(*plot, "thesis.pdf", ok=False).stderr


def test_hits_carry_their_works_facts_and_can_be_written_again(rows, run_module, tmp_path):
    (tmp_path / "facts.csv").write_text("File,Genre,Party\nPlay,comedy,\n")
    options = ["play.xml", "--metadata", "facts.csv"]
    facts = rows(*options)[0]["facts"]
    assert facts["genre"] == "comedy" and "party" not in facts
    for _ in range(2):
        run_module("rhetoric", "find", "--figures=epizeuxis", *options, "-o", "hits.csv")
    with (tmp_path / "hits.csv").open(encoding="utf-8-sig") as file:
        assert {row["work:genre"] for row in csv.DictReader(file)} == {"comedy"}


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--by=speakr", "no work has a 'speakr'"),
        ("--where=speaker=Carl", "no part of any work"),
        ("--where=anna", "as in speaker="),
    ],
)
def test_a_mistyped_field_is_named(rows, run_module, option, message):
    assert (
        message in run_module("rhetoric", "find", "play.xml", "--figures=epizeuxis", option, ok=False).stderr
    )


def test_the_ratios_interval_holds_when_figures_cluster_in_works():
    random, covered = np.random.default_rng(0), 0
    first, words = np.arange(16) < 8, np.full(16, 20_000)
    for _ in range(500):
        hits = random.poisson(30 * random.gamma(4, 1 / 4, 16))
        _, low, high = rate_ratio((hits * first, words * first), (hits * ~first, words * ~first))
        covered += low <= 1 <= high
    assert 470 <= covered <= 495


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The day is long,\nAnd never, never done;\nThe night is short.\n",
            "The day is long, / And never, never done; / The night is short.",
        ),
        ("“I told you. Never, never!” she said.", "“Never, never!” she said."),
        ("We walked on, " * 20 + "never, never resting, " + "and so it went, " * 20, None),
    ],
)
def test_a_quotation_is_ready_to_paste(text, expected):
    [hit] = [
        one
        for one in rhetoric.find_in_text(text, figures="epizeuxis")
        if one.words[0].text.lower() == "never"
    ]
    if expected:
        assert hit.quotation == expected
    else:
        assert hit.quotation.startswith("… We walked on,") and hit.quotation.endswith("it went …")
        assert len(hit.quotation.split()) < 50


def test_an_exchange_names_both_speakers():
    play = "ANNA: Good day.\n\nBORIS: Good night.\n\nANNA: I want the mill.\n\nBORIS: The mill is mine.\n"
    hit = rhetoric.find_in_text(play, figures="anadiplosis")[0]
    assert hit.quotation == "ANNA: I want the mill. BORIS: The mill is mine."


def test_short_works_give_the_same_hits_together_as_alone(tmp_path):
    texts = {
        "a.txt": "We work to rest. We ask for bread, we ask for",  # Nothing may run on into the next.
        "b.txt": "work. We rest to work.\n\nTime devours kings and fools, and fools and kings devour time.",
        "c.txt": "The tide takes back the shore, the shore the tide,\nAnd cold the crown,\nNever, never!",
        "d.txt": "ACT I\n\nANNA. Go! [She sees him, he sees her.]\n\nBORIS. I go.\n\nANNA. No.\n\nBORIS. So.",
        "e.txt": "",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    together = rhetoric.find(tmp_path, top=500)
    alone = [hit for name in texts for hit in rhetoric.find(tmp_path / name, top=500)]
    assert {repr(replace(hit, rank=0).to_json()) for hit in together} == {
        repr(replace(hit, rank=0).to_json()) for hit in alone
    }
    assert len({hit.figure for hit in together}) > 5


def test_a_users_columns_never_take_the_place_of_ours(run_module, tmp_path):
    (tmp_path / "a.csv").write_text('text,words\n"Never, never!",few\n')
    find = ["rhetoric", "find", "a.csv", "--figures=epizeuxis", "--format=jsonl", "--by"]
    assert "given_words" in run_module(*find, "words", ok=False).stderr
    assert run_module(*find, "given_words").stdout.startswith(
        '{"given_words": "few", "figure": "epizeuxis", "words": 2'
    )


def test_where_gives_a_part_the_hits_that_it_has_in_the_whole(tmp_path):
    speeches = {"ANNA": "I want the mill. I want the farm, and I want the lot.", "BORIS": "I want the sea."}
    (path := tmp_path / "a.txt").write_text(
        "".join(f"{who}: {said}\n\n" for who, said in speeches.items()) * 4
    )
    whole = rhetoric.find(path, figures="anaphora,epistrophe,chiasmus", top=1000)
    for who in speeches:
        part = rhetoric.find(path, figures="anaphora,epistrophe,chiasmus", top=2, where=f"speaker={who}")
        own = [hit for hit in whole if hit.location["speaker"] == who]
        best = [
            hit
            for name in ("anaphora", "epistrophe", "chiasmus")
            for hit in [one for one in own if one.figure == name][:2]
        ]
        assert part and [(hit.score, hit.words) for hit in part] == [(hit.score, hit.words) for hit in best]


def test_confirmed_figures_are_counted_in_their_groups(rows, tmp_path):
    (tmp_path / "labels.csv").write_text(
        "label,source,marked\n"
        'true,play.xml,"[[Go]], [[go]]! Now."\n'
        'false,play.xml,"[[Never]], [[never]]! I will not go."\n'
        "true,play.xml,Then [[stay]] at home and [[wait]].\n"  # The model does not list this one.
    )
    counted = rows("play.xml", "--labels=labels.csv", "--by=speaker")
    assert [(row["speaker"], row["confirmed"]) for row in counted] == [("ANNA", 1), ("BORIS", 1), ("", 0)]
    assert rows("play.xml", "--labels=labels.csv", "--per-work", "--where=speaker=boris")[0]["confirmed"] == 1


def test_a_search_about_a_topic_confirms_only_figures_of_that_topic(run_module, tmp_path):
    (tmp_path / "a.txt").write_text("The red door was shut. The old mill was sold.")
    (tmp_path / "labels.csv").write_text(
        "label,source,marked\ntrue,a.txt,The [[red]] [[door]] was shut.\n"
        "true,a.txt,The [[old]] [[mill]] was sold.\n"
    )
    find = ["ssn_jax", "find", "a.txt", "--labels=labels.csv", "--per-work", "--about=doors"]
    assert json.loads(run_module(*find, "--format=jsonl").stdout)["confirmed"] == 1
    assert "(about doors)" in run_module(*find).stdout


def test_two_volumes_first_chapters_are_two_groups(rows, tmp_path):
    volume = '<div type="volume" n="{}"><div type="chapter" n="1"><p>{}</p></div></div>'
    body = volume.format(1, "Never, never!") + volume.format(2, "So be it.")
    (tmp_path / "a.xml").write_text(PLAY.partition("<sp")[0] + body + "</body></text></TEI>")
    counted = [(row["within"], row["words"], row["hits"]) for row in rows("a.xml", "--by=chapter")]
    assert counted == [("volume 1", 2, 1), ("volume 2", 3, 0)]


def test_rows_are_cited_by_their_ids_and_years_and_inflections_are_put_in_order(rows, tmp_path):
    (tmp_path / "a.csv").write_text(
        'id,year,text\nx1,1010,"Birds, birds!"\nx2,999,"Bird, bird! Birds, birds!"\n'
    )
    assert rows("a.csv", "--where=id=x1")[0]["citation"].startswith("a.csv, x1, ")
    assert [row["year"] for row in rows("a.csv", "--by=year")] == ["999", "1010"]
    assert [row["word"] for row in rows("a.csv", "--by=word")] in (["birds"], ["bird"])
