"""The researcher's commands, run for real on small stand-ins for the public data sets."""

import csv
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from hydra import compose, initialize_config_dir

from rhetoric.errors import UserError
from rhetoric.runs.results import read_results
from rhetoric.system.storage import CONF_DIR, cache_dir
from ssn_jax.analysis.predictions import load_predictions
from ssn_jax.data.datasets import DATA_SETS, RESOURCES, load_split
from ssn_jax.data.pair_files import read_labelled_pairs
from ssn_jax.experiments.runner import Runner
from ssn_jax.model import load_model
from ssn_jax.settings import DataSettings, SystemSettings, VectorSettings
from ssn_jax.views import encode, fit_views, take
from ssn_jax.views.concreteness import fit_concreteness, predict_concreteness
from ssn_jax.views.embeddings import fit_attributes, fit_reduction, project

SWEEPS = Path(__file__).parents[2] / "sweeps"
STARTER = read_labelled_pairs(RESOURCES / "starter.csv")
VERBS = [pair for pair in STARTER if pair.relation == "object"]
# The nouns of literal pairs stand in for concrete words.
RATINGS = {pair.noun: 1.5 if pair.label else 4.5 for pair in STARTER}
QUICK = ["seeds=2", "training.max_epochs=3", "vectors.attribute_rank=8"]


@pytest.fixture(scope="module")
def data_folder(tmp_path_factory):
    """Our starter pairs, laid out as the public sets are."""
    folder = tmp_path_factory.mktemp("data")
    pairs = [STARTER[place] for place in np.random.default_rng(0).permutation(len(STARTER))]
    train, test, extra, verbs = pairs[:400], [*pairs[390:440]], pairs[430:520], pairs[:120]

    def lines(chosen, label):
        return [pair.phrase for pair in chosen if pair.label == label]

    nouns = sorted({pair.noun for pair in pairs})[:60]
    files = {
        "tsv/training_adj_noun_met_en.txt": lines(train, 1),
        "tsv/training_adj_noun_nonmet_en.txt": lines(train, 0),
        "tsv/an_mets.txt": [*lines(test, 1), "qzxqzx memory"],
        "tsv/an_nonmets.txt": lines(test, 0),
        "gutierrez/AN-phrase-annotations.csv": [
            "header",
            *(f"{p.word}_j,{p.noun}_n,{'ny'[p.label]},1" for p in extra),
        ],
        "moh-x/MOH-Verb-labels-rels.txt": [f"{pair.phrase} {pair.label} VO" for pair in verbs],
        "moh-x/MOH-X_formatted_svo_cleaned.csv": [
            "arg1,arg2,verb,sentence,verb_idx,label",
            *(f"{p.noun},,{p.word}, They {p.phrase} .,1,{p.label}" for p in verbs),
        ],
        "brysbaert/Concreteness_ratings_Brysbaert_et_al_BRM.txt": [
            "Word\tConc.M",
            *(f"{noun}\t{rating}" for noun, rating in RATINGS.items()),
        ],
        "trofi-x/TroFi-X_formatted_svo.csv": [
            "arg1,arg2,verb,sentence,verb_stem,label",
            *(f"it,,{p.noun.title()},It {p.phrase},{p.word},{p.label}" for p in [*extra, extra[0]]),
        ],
        **{
            f"lcc/{part}.csv": [
                "text,span1,label",
                f'They swallowed their {noun} .,"[1, 2]",Metaphor',
                f'They swallowed the {thing} .,"[1, 2]",Non-metaphor',
                'They swallowed it whole .,"[1, 3]",Metaphor',
            ]
            for part, noun, thing in [("train", "anger", "water"), ("test", "pride", "pill")]
        },
        **{
            f"vua-verb/VUA_formatted_{part}.csv": [
                "verb,sentence,verb_idx,label",
                *(f"{p.word},{who} {p.word} the {p.noun} .,1,{p.label}" for p in VERBS[at::3]),
            ]
            for at, (part, who) in enumerate([("train", "They"), ("val", "We"), ("test", "You")])
        },
        "mcrae/CONCS_FEATS_concstats_brm.txt": [
            "Concept\tFeature\tProd_Freq",
            *(
                f"{noun}\thas_{letter}\t{5 + noun.count(letter)}"
                for noun in nouns
                for letter in sorted(set(noun))
            ),
        ],
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n".join(content), encoding="utf-8")
    return folder


@pytest.fixture(autouse=True)
def stand_in_data(data_folder, monkeypatch):
    monkeypatch.setenv("RHETORIC_DATA", str(data_folder))


@pytest.fixture
def train(run_module, tmp_path):
    def train(*overrides, to="run", **options):
        done = run_module("ssn_jax.train", *overrides, f"hydra.run.dir={to}", **options)
        return tmp_path / to, done

    return train


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_the_first_run_needs_no_data_and_its_model_loads_again(train, tmp_path):
    run_dir, done = train("seeds=3", env={"RHETORIC_DATA": str(tmp_path / "empty")})
    (row,) = read_results(run_dir)
    assert (row["name"], row["seeds"]) == ("starter", 3)
    assert row["f1"] > 85
    assert f"{row['f1']:.1f}" in done.stdout
    assert not (tmp_path / "empty").exists()
    split, predictions = load_split(DataSettings()), load_predictions(run_dir, "starter")
    scores = load_model(run_dir).score([split.pairs[place] for place in split.pooled("test")])
    np.testing.assert_allclose(scores, predictions.scores[predictions.dev_f1.argmax()], atol=1e-5)


def test_a_table_is_made_of_the_single_systems_and_reuses_them(train, run_module, tmp_path):
    single, first = train("+exp=tsv_fusion", *QUICK, to="single")
    whole, second = train("+exp=table3", *QUICK)
    rows = {row["name"]: row for row in read_results(whole)}
    assert len(rows) == 6
    assert rows["tsv_fusion"] == read_results(single)[0]
    assert rows["tsv_fusion"]["test_pairs"] == 51
    assert rows["tsv_fusion"]["new_pairs"] == 41
    assert "tsv_fusion: reused" in second.stderr
    assert first.stderr.count("qzxqzx") == second.stderr.count("qzxqzx") == 1
    assert table(whole / "table.csv")[0]["System"] == "Tsvetkov et al. 2014"
    assert len(table(whole / "seeds.csv")) == 11
    assert len(json.loads((whole / "provenance.json").read_text())["data_sha256"]["tsv/an_mets.txt"]) == 64

    run_module("ssn_jax.report", whole, "--baseline", "tsv_skipgram", "-o", "report")
    gaps = {row["System"]: float(row["F1 difference"]) for row in table(tmp_path / "report/differences.csv")}
    assert gaps["tsv_cosine"] == pytest.approx(rows["tsv_cosine"]["f1"] - rows["tsv_skipgram"]["f1"])
    assert "TSV FFN skip-gram &" in (tmp_path / "report/systems.tex").read_text()
    examples = table(whole / "predictions/tsv_fusion.csv")
    scores = load_predictions(whole, "tsv_fusion").scores.mean(axis=0)
    assert [float(row["score"]) for row in examples] == pytest.approx(scores, abs=1e-4)
    assert [row["gold"] for row in examples if row["word"] == "qzxqzx"] == ["1"]


def test_the_command_line_changes_what_a_tables_rows_share_and_no_more(tmp_path):
    def systems(override):
        with initialize_config_dir(str(CONF_DIR), version_base="1.3"):
            return Runner(
                compose("train", ["+exp=table3", override]), tmp_path, [override.split("=")[0].lstrip("+")]
            ).systems

    assert {one.data.keep_overlap for one in systems("data.keep_overlap=false")} == {False}
    assert {one.network.kind for one in systems("network.kind=ffn")} == {"cosine", "ffn"}
    assert systems("seeds=3")[-1].published["f1"] == 81.1
    for change in ("data.test_file=mine.txt", "network.combine=add", "optimiser=adam"):
        assert not any(one.published for one in systems(change))
    assert [one.name for one in systems("+systems.tsv_fusion.network.gate=false") if not one.published] == [
        "tsv_fusion"
    ]
    with pytest.raises(UserError, match="sets its own views"):
        systems("views=[attribute]")


def test_cross_validation_pools_its_folds(train):
    (row,) = read_results(train("+exp=moh_skipgram", *QUICK)[0])
    assert (row["test_pairs"], row["train_pairs"]) == (120, 96)


def test_the_curve_compiles_once_and_ends_at_table6(train):
    run_dir, done = train(
        "+exp=data_curve", *QUICK, "curve_step=100", "reuse=false", env={"JAX_LOG_COMPILES": "1"}
    )
    rows = read_results(run_dir)
    assert [row["train_pairs"] for row in rows] == [100, 200, 280]
    assert done.stderr.count("Compiling jit(epoch)") == 1
    assert (run_dir / "data_curve.pdf").stat().st_size > 1000
    assert read_results(train("+exp=table6", *QUICK, to="six")[0])[1]["f1"] == rows[-1]["f1"]


def test_examples_are_development_pairs_and_tsne_shows_training_pairs(train):
    split = load_split(DataSettings(name="tsv", keep_overlap=True))
    dev, training = (
        {split.pairs[at].phrase: split.pairs[at].label for at in part}
        for part in (split.folds[0].dev, split.folds[0].train)
    )
    examples = table(train("+exp=table5", *QUICK)[0] / "table.csv")
    assert {row["Gold"] == row["Predicted"] for row in examples} == {True, False}
    assert all(dev[row["Input phrase"]] == int(row["Gold"]) for row in examples)
    assert all(
        (float(row["Score"]) >= 0.5) == int(row["Predicted"]) for row in examples if row["Score"] != "0.500"
    )
    points = table(train("+exp=tsne", *QUICK, "phrases=12", to="tsne")[0] / "points.csv")
    assert len(points) == 36
    assert all(training[row["phrase"]] == int(row["label"]) for row in points)


def test_latent_scores_are_the_regressions_attribute_vectors_in_another_basis(data_folder):
    from sklearn.cross_decomposition import PLSRegression

    from ssn_jax.views.embeddings import _read_norms

    vectors = VectorSettings(attribute_rank=8)
    concepts, frequencies = _read_norms(data_folder / "mcrae/CONCS_FEATS_concstats_brm.txt")
    regression = PLSRegression(8, scale=False).fit(
        project(vectors, fit_reduction(vectors), concepts), frequencies
    )
    expected = regression.predict(
        project(vectors, fit_reduction(vectors), [pair.noun for pair in STARTER[:9]])
    )
    settings = SystemSettings(views=["attribute"], vectors=vectors)
    latent, dense = take(encode(settings, fit_views(settings), STARTER[:9]), np.arange(9))[0]
    assert latent.shape == (9, 9)
    np.testing.assert_allclose(dense / np.linalg.norm(dense), expected / np.linalg.norm(expected), atol=1e-4)
    np.testing.assert_allclose(
        fit_attributes(vectors)["basis"] @ fit_attributes(vectors)["basis"].T, np.eye(9), atol=1e-5
    )


def test_the_groups_change_the_training_and_old_keys_still_reach_it(train):
    groups = ["optimiser=adam", "schedule=cosine", "loss=cross_entropy", "training.learning_rate=0.003"]
    run_dir, _ = train(*groups, "seeds=2", "training.vmap=2")
    training = load_model(run_dir).settings.training
    assert (training.optimiser, training.learning_rate, training.warmup_epochs) == ("adam", 0.003, 1)
    assert read_results(run_dir)[0]["f1"] > 85


def test_the_sentence_sets_load():
    trofi, lcc, vua = (DATA_SETS[name]() for name in ("trofi", "lcc", "vua"))
    assert len(trofi.train) == 90 and {pair.phrase for pair in trofi.train} <= {
        pair.phrase for pair in STARTER
    }
    assert [(pair.phrase, pair.label) for pair in lcc.test] == [("swallow pride", 1), ("swallow pill", 0)]
    assert (len(vua.train), len(vua.test)) == (len(VERBS) - len(VERBS[2::3]), len(VERBS[2::3]))
    assert all(pair.sentence[slice(*pair.span)] == pair.word and not pair.noun for pair in vua.test)


def test_concreteness_is_learned_from_the_ratings():
    fitted = fit_concreteness(VectorSettings())
    predicted = predict_concreteness(VectorSettings(), fitted, [*RATINGS, "qzxqzx"])[:, 0]
    assert np.corrcoef(predicted[:-1], list(RATINGS.values()))[0, 1] > 0.8 and predicted[-1] == 3


def test_shipping_calibrates_an_ensemble_and_evaluate_gives_its_scores_again(train, run_module, tmp_path):
    small = ["data.name=tsv", "data.extra=[]", "seeds=2", "training.smoothing=0.5"]
    run_dir, _ = train("+exp=shipped", *small)
    model, rows = load_model(run_dir), {row["name"]: row for row in read_results(run_dir)}
    assert len(model.members) == 2 and model.calibration[0] > 0
    assert rows["find_vua_dev"]["precision"] >= 200 / 3 and rows["score_tsv"]["f1"] > 80
    assert rows["score_tsv"]["items"] == 51  # Those that repeat a training pair were never trained on.
    run_module("ssn_jax.evaluate", "--model", run_dir, "tsv", "lcc", "-o", "scored")
    scored = read_results(tmp_path / "scored")
    examples = table(tmp_path / "scored/predictions/tsv.csv")
    right = sum(row["gold"] == row["predicted"] for row in examples)
    assert scored[0]["accuracy"] == pytest.approx(100 * right / 51)
    assert scored[0]["f1"] == pytest.approx(rows["score_tsv"]["f1"], abs=2.5)  # But for the unknown word.
    assert table(tmp_path / "scored/predictions/lcc.csv")[0]["sentence"] == "They swallowed their pride ."
    assert "no nouns" in run_module("ssn_jax.evaluate", "--model", run_dir, "vua", ok=False).stderr


def test_evaluate_runs_the_tagger_on_a_users_file(run_module, tmp_path):
    rows = ["1,devour,youth,Time devoured her youth.", "0,eat,bread,She ate the bread.", "1,drown,sorrow,"]
    (tmp_path / "mine.csv").write_text("\n".join(["label,verb,noun,sentence", *rows]))
    run_module("ssn_jax.evaluate", "--model", "default", "mine.csv", "-o", "scored")
    assert [row["predicted"] for row in table(tmp_path / "scored/predictions/mine.csv")][:2] == ["1", "0"]
    assert read_results(tmp_path / "scored")[0]["items"] == 3


def test_a_set_can_be_the_test_of_another():
    split = load_split(DataSettings(name="moh", test_file="tsv"))
    (fold,) = split.folds
    assert [split.pairs[at] for at in fold.test] == DATA_SETS["tsv"]().test


def test_users_own_pairs_and_vectors(train, tmp_path):
    random = np.random.default_rng(0)
    words = {f"{kind}{at}": random.normal(size=4) for kind in "an" for at in range(12)}
    (tmp_path / "own.vec").write_text("".join(f"{w} {' '.join(map(str, 3 * v))}\n" for w, v in words.items()))
    pairs = itertools.product(list(words)[:12], list(words)[12:])
    (tmp_path / "own.txt").write_text("".join(f"{int(words[n][0] > 0)} {a} {n}\n" for a, n in pairs))
    run_dir, _ = train("data.file=own.txt", "vectors.file=own.vec", "seeds=2")
    assert read_results(run_dir)[0]["f1"] > 85 and read_results(run_dir)[0]["name"] == "own"
    assert load_model(run_dir).settings.vectors.file == str(tmp_path / "own.vec")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("+network.hiden_size=3", "did you mean hidden_size?"),
        ("network.hiden_size=3", "hiden_size"),
        ("+exp=tsv_fusoin", "tsv_fusion"),
        ("seeds=many", "setting seeds"),
        ("training.margin=0.7", "training.margin=0.7 is not possible"),
        ("views=[colour]", "one of skipgram, attribute"),
        ("data.file=absent.csv", "absent.csv"),
        ("training.optimiser=adan2", "optax has no optimiser"),
        ("training.optimiser=lion", "needs its own training.learning_rate"),
        ("training.optimiser=lbfgs", "cannot take a step"),
        ("+training.options.beta=1", "adadelta has no beta"),
        ("+systems.a=3", "a group of settings"),
    ],
)
def test_bad_settings_are_named_before_any_work(train, override, message):
    run_dir, done = train(override, ok=False)
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not (run_dir / "results.json").exists()


@pytest.mark.parametrize("path", sorted((CONF_DIR / "exp").glob("*.yaml")), ids=lambda path: path.stem)
def test_every_experiment_is_valid_and_named_after_its_file(path, tmp_path):
    with initialize_config_dir(str(CONF_DIR), version_base="1.3"):
        file = [f"data.file={path.stem}.csv"] * path.stem.startswith("my_")
        assert Runner(compose("train", [f"+exp={path.stem}", *file]), tmp_path).settings.name == path.stem


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_multirun_resumes_and_gives_a_heat_map(run_module, tmp_path, launcher):
    own_start = f"first_seed={int.from_bytes(os.urandom(3))}"  # Not in the cache of an earlier test run.
    common = ["ssn_jax.train", "-m", "+exp=tsv_skipgram", *QUICK, own_start, f"hydra/launcher={launcher}"]
    run_module(*common, "network.mapping_size=4", "network.hidden_size=2", "hydra.sweep.dir=part")
    before = {path: path.stat().st_ino for path in (cache_dir() / "results").glob("*.npz")}
    run_module(
        *common,
        "+sweep=layer_sizes",
        "network.mapping_size=4,8",
        "network.hidden_size=2,3",
        "hydra.sweep.dir=all",
    )
    assert all(path.stat().st_ino == stamp for path, stamp in before.items())
    assert read_results(tmp_path / "all/0") == read_results(tmp_path / "part/0")
    report = run_module("ssn_jax.report", "all", "-o", "report").stdout
    assert "tsv_skipgram mapping_size=8 hidden_size=3" in report
    assert (tmp_path / "report/heat_map.png").exists()


def agent_commands(path, count):
    """What a W&B agent would run. W&B's `sweeps` package shares a name with our folder, hence -P."""
    script = """
import json, numpy, sys, yaml, sweeps
from wandb.sdk.launch.sweeps.utils import create_sweep_command, create_sweep_command_args
numpy.random.seed(0)
config = sweeps.SweepConfig(yaml.safe_load(open(sys.argv[1])))
commands, parts = [], create_sweep_command(config["command"])
for run in sweeps.next_runs(config, [], validate=True, n=int(sys.argv[2])):
    sent = json.loads(json.dumps(run.config, default=lambda value: value.item()))
    arguments = create_sweep_command_args({"args": sent}) | {"env": [], "interpreter": [sys.executable]}
    macros = {"${" + name + "}": value for name, value in arguments.items()}
    commands.append([word for part in parts for word in macros.get(part, [part])])
print(json.dumps(commands))
"""
    done = subprocess.run(
        [sys.executable, "-P", "-Wignore", "-c", script, path, str(count)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", ["layer_sizes", "wide_search"])
def test_sweeps_are_valid_and_optimise_a_development_metric(name, tmp_path):
    assert yaml.safe_load((SWEEPS / f"{name}.yaml").read_text())["metric"]["name"] == "dev_f1"
    commands = agent_commands(SWEEPS / f"{name}.yaml", 16)
    assert len(set(map(tuple, commands))) == 16
    with initialize_config_dir(str(CONF_DIR), version_base="1.3"):
        for command in commands:
            Runner(compose("train", command[command.index("ssn_jax.train") + 1 :]), tmp_path)


def test_the_chiasmus_sweep_is_valid_and_names_only_settings_that_exist():
    path = SWEEPS / "chiasmus_weights.yaml"
    assert yaml.safe_load(path.read_text())["metric"]["name"] == "train_ap_strict"
    (command,) = agent_commands(path, 1)
    shown = subprocess.run(
        [sys.executable, *command[command.index("-m") :], "--cfg", "job"], capture_output=True, check=True
    )
    weights = yaml.safe_load(shown.stdout)["weights"]
    swept = dict(word.removeprefix("weights.").split("=") for word in command if word.startswith("weights."))
    assert swept
    assert all(weights[name] == float(value) for name, value in swept.items())


def test_the_hydra_grid_is_the_wandb_grid():
    theirs = yaml.safe_load((SWEEPS / "layer_sizes.yaml").read_text())["parameters"]
    ours = yaml.safe_load((CONF_DIR / "sweep/layer_sizes.yaml").read_text())["hydra"]["sweeper"]["params"]
    assert ours == {key: ",".join(map(str, value["values"])) for key, value in theirs.items()}


def test_an_agents_command_logs_to_wandb_offline(tmp_path):
    (command,) = agent_commands(SWEEPS / "layer_sizes.yaml", 1)
    env = {**os.environ, "WANDB_MODE": "offline", "WANDB_DATA_DIR": str(tmp_path)}
    subprocess.run(command, cwd=tmp_path, env=env, check=True)
    (run_dir,) = (tmp_path / "outputs/tsv_skipgram").iterdir()
    (log,) = run_dir.glob("wandb/offline-run-*/*.wandb")
    logged = log.read_bytes()
    assert all(
        key in logged for key in (b"mapping_size", b"curve/dev_f1", b"curve/loss", b"epoch", b"plot/training")
    )
    assert repr(read_results(run_dir)[0]["dev_f1"]).encode() in logged
    (seeds,) = log.parent.glob("files/media/table/table/seeds*")
    assert len(json.loads(seeds.read_text())["data"]) == 25


def test_scores_and_reports_never_replace_the_run_that_they_read(train, run_module):
    run_dir, _ = train(*QUICK)
    before = sorted(run_dir.rglob("*"))
    pairs = RESOURCES / "starter.csv"
    for command in (["ssn_jax.evaluate", "--model", run_dir, pairs], ["ssn_jax.report", run_dir]):
        assert "would be lost" in run_module(*command, "-o", run_dir, ok=False).stderr
    assert "would be lost" in run_module("repetition.tune", f"hydra.run.dir={run_dir}", ok=False).stderr
    assert sorted(run_dir.rglob("*")) == before


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["optimiser=adam", "+training.options.b1=1"], "diverged"),
        (["optimiser=adam", "+training.options.b1=abc"], "cannot take a step"),
        (["data.test_file=vua"], "has no nouns"),
    ],
)
def test_a_run_that_means_nothing_gives_no_score(train, overrides, message):
    run_dir, done = train(*QUICK, *overrides, ok=False)
    assert message in done.stderr.splitlines()[-1] and not (run_dir / "results.json").exists()


@pytest.mark.parametrize("name", ["moh_best", "moh_skipgram_squared", "shipped"])
def test_the_command_lines_loss_beats_an_experiments(name):
    with initialize_config_dir(str(CONF_DIR), version_base="1.3"):
        margins = [compose("train", [f"+exp={name}", *own]).training.margin for own in ([], ["loss=hinge"])]
    assert margins == [0, 0.4]


def test_a_report_names_rows_by_what_was_changed_and_compares_within_a_test_set(train, run_module, tmp_path):
    for folder, change in {"a": "training.vmap=2", "b": "optimiser=adam", "c": "data.name=tsv"}.items():
        train(*QUICK, change)[0].rename(tmp_path / folder)
    run_module("ssn_jax.report", "a", "b", "c", "-o", "report")
    with (tmp_path / "report/systems.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["System"], row["Test set"]) for row in rows] == [
        ("starter optimiser=adadelta", "1"),
        ("starter optimiser=adam", "1"),
        ("tsv", "2"),
    ]
    assert max(float(row["95% over seeds"].split()[-1]) for row in rows) <= 100
    bold = ["textbf" in line for line in (tmp_path / "report/systems.tex").read_text().splitlines()[4:7]]
    assert any(bold[:2]) and not bold[2]
