"""Things going wrong round a run cost time, and never a result or a user's file."""

import json
import os
import subprocess
import sys

import pytest

from rhetoric.errors import UserError
from rhetoric.parse.pipeline import parse_passages
from rhetoric.render.records import as_csv, as_jsonl
from rhetoric.system.storage import staged_folder

FIND = ["rhetoric", "find", "a.txt", "--figures=epizeuxis"]


def write_run(folder, text):
    with staged_folder(folder) as staging:
        (staging / "table.csv").write_text(text)


def test_a_run_replaces_only_what_a_run_wrote(tmp_path):
    write_run(tmp_path, "first")
    write_run(tmp_path, "second")
    assert (tmp_path / "table.csv").read_text() == "second"
    (tmp_path / "table.csv").write_text("mine")
    with pytest.raises(UserError, match="no run wrote this"):
        write_run(tmp_path, "third")
    assert sorted(path.read_text() for path in tmp_path.rglob("table.csv")) == ["mine", "third"]


def test_a_cache_that_cannot_be_written_or_is_damaged_changes_nothing(run_module, tmp_path):
    (tmp_path / "a.txt").write_text("Never, never!")
    clean = run_module(*FIND, env=(env := {"RHETORIC_CACHE": str(tmp_path / "cache")}))
    for path in (damaged := list((tmp_path / "cache").glob("*/*"))):
        path.write_bytes(b"broken")
    for own in (env, {"RHETORIC_CACHE": str(tmp_path / "a.txt" / "cache")}):
        done = run_module(*FIND, env=own)
        assert (done.stdout, done.stderr) == (clean.stdout, clean.stderr)
    assert damaged and all(path.read_bytes() != b"broken" for path in damaged if path.name[0] != ".")


def test_damaged_compiled_code_is_made_again_without_a_word(run_module, tmp_path):
    train = ["ssn_jax.train", "seeds=1", "training.max_epochs=1", "reuse=false", "hydra.run.dir=run"]
    run_module(*train, env=(env := {"RHETORIC_CACHE": str(tmp_path / "cache"), "PYTHONWARNINGS": "default"}))
    for path in (damaged := list((tmp_path / "cache" / "compiled").glob("jit*"))):
        path.write_bytes(b"broken")
    assert "Warning" not in run_module(*train, env=env).stderr
    assert damaged and not any(path.exists() and path.read_bytes() == b"broken" for path in damaged)


def test_the_cache_drops_its_oldest_entries_and_nobody_elses_files(run_module, tmp_path):
    (tmp_path / "a.txt").write_text("Never, never!")
    (folder := tmp_path / "cache" / "hits").mkdir(parents=True)
    old, recent, foreign = files = [
        folder / name for name in ("a" * 32 + ".npz", "b" * 32 + ".npz", "thesis.npz")
    ]
    for used, path in enumerate(files):
        path.write_bytes(bytes(600_000))
        os.utime(path, (used, used))
    run_module(*FIND, env=(env := {"RHETORIC_CACHE": str(folder.parent), "RHETORIC_CACHE_GB": "0.001"}))
    assert (old.exists(), recent.exists()) == (False, True)
    assert " 0.6 " in run_module("rhetoric", "cache", env=env).stdout
    run_module("rhetoric", "cache", "--clear", env=env)
    assert list(folder.iterdir()) == [foreign]


def test_an_interrupt_inside_a_finaliser_is_not_swallowed():
    script = """
import time
from rhetoric.errors import friendly_errors
class Unlucky:
    def __del__(self):
        raise KeyboardInterrupt
with friendly_errors():
    Unlucky()
    for _ in range(500):
        time.sleep(0.01)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "interrupted\n")


def test_one_bad_setting_does_not_end_a_multirun(run_module, tmp_path):
    settings = "-m network.combine=nope,add seeds=1 training.max_epochs=1 hydra.sweep.dir=sweep"
    done = run_module("ssn_jax.train", *settings.split(), ok=False)
    assert "failed: network.combine=nope" in done.stderr and (tmp_path / "sweep/1/results.json").exists()


def test_a_users_error_under_wandb_is_one_line(run_module):
    done = run_module(
        "ssn_jax.train", "wandb.enabled=true", "data.file=no.csv", env={"WANDB_MODE": "offline"}, ok=False
    )
    assert "error: " in done.stderr and "no.csv" in done.stderr


def test_a_damaged_spacy_model_is_named(tmp_path):
    (tmp_path / "meta.json").write_text('{"lang')
    with pytest.raises(UserError, match="damaged"):
        parse_passages(tmp_path, ["A word."], [0])


def test_control_characters_reach_no_terminal():
    record = {"text": "\x1b=a\x9b2J\u202e"}
    assert as_csv([record]) == "text\r\n'=a2J\r\n"
    assert as_jsonl([record]).rstrip().isprintable() and json.loads(as_jsonl([record])) == record
