"""The shared `find` command, run as a user runs it, on a detector that needs no model."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rhetoric.findings import rate

BOOKS = {
    "books/a.txt": "We work to rest and rest to work. Some eat to live, and live to eat.",
    "books/more/b.md": "# One\n\nHonour the brave; brave the honour.\n\nAll kings love fools, "
    "fools love kings.",
    "books/c.txt": "Nothing here.",
}
# Enough for it to be worth starting processes.
FILLER = "\n\nThe miller said that the water would rise by night." * 4500


class Shell:
    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "searched.log"
        self.env = os.environ | {
            "PYTHONPATH": str(Path(__file__).parent),
            "RHETORIC_CACHE": str(folder / "cache"),
            "TOY_LOG": str(self.log),
        }

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def start(self, *args, env=(), prefix=(), **options):
        options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
        command = [*prefix, sys.executable, "-m", "toy_find", *args]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.env | dict(env), encoding="utf-8", **options
        )

    def run(self, *args, status=0, text=None, **options):
        process = self.start(*args, **options)
        out, self.errors = process.communicate(text, timeout=120)
        assert (process.returncode, "Traceback" in self.errors) == (status, False), self.errors
        return out

    def records(self, *args, **options):
        return [json.loads(line) for line in self.run(*args, "--format", "jsonl", **options).splitlines()]

    def searched(self):
        """The process and work of each search that was not answered from the cache."""
        return (
            [tuple(line.split()) for line in self.log.read_text().splitlines()] if self.log.exists() else []
        )


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path)
    shell.write(BOOKS)
    return shell


def test_a_folder_gives_one_ranking(shell):
    hits = shell.records("books", "books/a.txt", "--explain")
    assert [(hit["rank"], hit["words"][0]["text"], hit["source"]) for hit in hits] == [
        (1, "Honour", "books/more/b.md"),
        (2, "kings", "books/more/b.md"),
        (3, "work", "books/a.txt"),
        (4, "eat", "books/a.txt"),
    ]
    assert hits[1]["location"] == {"line": 5, "chapter": "One"}
    assert hits[2]["words"][3] == {"text": "work", "start": 28, "end": 32, "role": "A'"}
    assert hits[2]["reasons"][0]["contribution"] == 4
    assert len(shell.records("books", "--top", "all")) == 3


def test_text_from_standard_input(shell):
    assert shell.run("-", "--explain", text="So.\nWe \x1bwork to rest and rest to\nwork.") == (
        " 1. work / rest / rest / work  (score 4.00)\n"
        "    We [work] to [rest] and [rest] to [work].\n"
        "    -, file line 2\n"
        "      +4.00  the first word is long\n"
    )
    assert shell.run("-", text="") == ""


def test_counts_depend_on_neither_top_nor_other_works(shell):
    together = shell.records("books", "--per-work", "--top", "1")
    assert [(work["source"], work["words"], work["hits"]) for work in together] == [
        ("books/a.txt", 16, 1),
        ("books/c.txt", 2, 0),
        ("books/more/b.md", 14, 2),
    ]
    assert shell.records("books/more", "--per-work", "--top", "50") == together[2:]


def test_rates_have_the_tabulated_poisson_intervals():
    assert rate(0, 100_000) == pytest.approx((0, 0, 3.6889))
    assert rate(1, 100_000) == pytest.approx((1, 0.0253, 5.5716))
    assert rate(10, 200_000) == pytest.approx((5, 4.7954 / 2, 18.3904 / 2), abs=1e-4)
    assert rate(0, 0) == (None, None, None)


def test_labels_typed_into_the_csv_are_counted_and_never_overwritten(shell):
    shell.run("books", "-o", "hits.csv")
    shell.run("books", "-o", "hits.csv")
    with (shell.folder / "hits.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for name, verdicts in {"hits.csv": "tftt", "second.csv": "tfft"}.items():
        with (shell.folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows(row | {"label": label} for row, label in zip(rows, verdicts, strict=True))
    works = shell.records("books", "--per-work", "--top", "1", "--labels", "hits.csv")
    assert [work["confirmed"] for work in works] == [2, 0, 1]
    works = shell.records("books", "--per-work", "--labels", "hits.csv", "--labels", "second.csv")
    assert [work["confirmed"] for work in works] == [1, 0, 1]
    assert "3 of 4 shared hits; Cohen's kappa 0.50" in shell.errors
    before = (shell.folder / "hits.csv").read_bytes()
    shell.run("books", "-o", "hits.csv", status=1)
    assert "holds labels" in shell.errors
    assert (shell.folder / "hits.csv").read_bytes() == before


def test_labels_carry_to_another_format_but_not_to_another_edition(shell):
    marked = "We [[work]] to [[rest]] and [[rest]] to [[work]]."
    copies = dict.fromkeys(("books/a.md", "books/a.html", "books/second/a.txt"), BOOKS["books/a.txt"])
    shell.write(copies | {"l.csv": f"source,marked,label\nbooks/a.txt,{marked},t\nbooks/a.md,{marked},f"})
    works = shell.records("books/a.txt", *copies, "--per-work", "--labels", "l.csv")
    assert [work["confirmed"] for work in works] == [1, 0, 0, 0]
    shell.write({"l.csv": f"source,marked,label\nbooks/a.txt,{marked},t"})
    works = shell.records("books/a.txt", *copies, "--per-work", "--labels", "l.csv")
    assert [work["confirmed"] for work in works] == [1, 1, 1, 0]


def test_a_passage_cannot_be_a_formula(shell):
    shell.write({"=a.txt": "=work to rest and rest to work."})
    [row] = csv.DictReader(shell.run("=a.txt", "--format", "csv").splitlines())
    assert (row["source"], row["text"][:6], row["marked"][:10]) == ("'=a.txt", "'=work", "'=[[work]]")


def test_bad_files_are_reported_and_the_rest_are_searched(shell):
    french = "Il faut que la route soit longue pour que le village nous paraisse grand. " * 20
    shell.write(
        {
            "books/bad.txt": bytes(500),
            "books/fr.txt": french,
            "books/cover.png": b"",
            "books/.hidden.txt": bytes(9),
        }
    )
    (shell.folder / "books/gone.txt").symlink_to("nowhere")
    (shell.folder / "books/loop").symlink_to(".")
    assert len(shell.records("books", "books/a.tx", status=1)) == 4
    skipped = sorted(line.split(": ")[1] for line in shell.errors.splitlines() if line.startswith("skipped"))
    assert skipped == ["books/a.tx", "books/bad.txt", "books/fr.txt", "books/gone.txt"]
    assert "did you mean books/a.txt?" in shell.errors
    assert "1 .png" in shell.errors
    assert shell.records("books/fr.txt", "--assume-english") == []


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["-o", "books/a.txt"], 1, "also an input"),
        (["-o", "link.txt"], 1, "also an input"),
        (["-o", "books"], 1, "is a folder"),
        (["-o", "books/a.txt/out.csv"], 1, "cannot be written"),
        (["-o", "out.xlsx"], 1, "use .csv"),
        (["--labels", "missing.csv"], 1, "missing.csv"),
        (["--top", "0"], 2, "--top"),
        (["--encoding", "utf9"], 2, "not a text encoding"),
    ],
)
def test_bad_settings_are_named_before_any_work(shell, args, status, message):
    (shell.folder / "link.txt").hardlink_to(shell.folder / "books/a.txt")
    shell.run("books", *args, status=status)
    assert message in shell.errors
    assert shell.searched() == []
    assert (shell.folder / "books/a.txt").read_text() == BOOKS["books/a.txt"]


def test_results_saved_among_the_works_are_not_works(shell):
    shell.run("books", "-o", "books/page.html")
    shell.run("books", "-o", "books/results.txt")
    assert len(shell.records("books", "--per-work")) == 3


def test_a_full_disk_or_a_failed_run_keeps_the_earlier_output(shell):
    shell.run("books", "-o", "out.html")
    earlier = (shell.folder / "out.html").read_bytes()
    shell.run(
        "books",
        "-o",
        "out.html",
        status=1,
        prefix=["sh", "-c", 'ulimit -f 8; exec "$@"', "sh"],
    )
    assert shell.errors.startswith("error: ") and "out.html" in shell.errors
    shell.run("missing.txt", "-o", "out.html", status=1)
    assert (shell.folder / "out.html").read_bytes() == earlier
    assert not list(shell.folder.glob(".*"))


def test_finished_works_are_not_searched_again_unless_changed_or_damaged(shell):
    runs = [shell.start("books", "--format", "csv") for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second != ""
    shell.log.unlink()
    shell.write({"books/c.txt": "Still nothing."})
    assert shell.run("books", "--format", "csv") == first
    assert [work for _, work in shell.searched()] == ["books/c.txt"]
    for entry in (shell.folder / "cache").rglob("*.npz"):
        entry.write_bytes(entry.read_bytes().replace(b'"score": 4', b'"score": 9'))
    assert shell.run("books", "--format", "csv") == first


def test_cores_and_dask_give_the_same_ranking(shell):
    shell.write({name: text + FILLER for name, text in BOOKS.items()})
    results = []
    for options in (["--workers", "1"], ["--workers", "2"], ["--dask", "local", "--workers", "2"]):
        shell.log.unlink(missing_ok=True)
        process = shell.start(
            "books", "--format", "csv", *options, env={"RHETORIC_CACHE": f"cache{len(results)}"}
        )
        results.append(process.communicate()[0])
        assert [pid == str(process.pid) for pid, _ in shell.searched()] == [len(results) == 1] * 3
    assert results[0].count("\n") == 5
    assert results[0] == results[1] == results[2]


def test_a_work_that_kills_its_process_is_skipped(shell):
    shell.write({name: text + FILLER for name, text in (BOOKS | {"books/c.txt": "CRASH"}).items()})
    assert len(shell.records("books", "--workers", "2", status=1)) == 4
    assert shell.errors.count("skipped: ") == 1
    assert "books/c.txt: the process that read it died" in shell.errors


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_resumes(shell, stop):
    shell.write({name: text + FILLER for name, text in (BOOKS | {"books/c.txt": "STALL"}).items()})
    shell.write({"out.txt": "earlier"})
    process = shell.start(
        "books", "--workers", "2", "-o", "out.txt", env={"TOY_STALL": "1"}, start_new_session=True
    )
    deadline = time.monotonic() + 100
    while len(shell.searched()) < 3 or len(list(shell.folder.glob("cache/hits/[!.]*"))) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    # A terminal sends Ctrl-C to every process; a kill reaches one.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    # The workers share these pipes, so this returns only when they have all gone.
    _, errors = process.communicate(timeout=30)
    if stop == signal.SIGINT:
        assert (process.returncode, errors) == (130, "interrupted\n")
    assert (shell.folder / "out.txt").read_text() == "earlier"
    shell.log.unlink()
    assert len(shell.records("books", "--workers", "1")) == 4
    assert [work for _, work in shell.searched()] == ["books/c.txt"]


def test_finding_and_scoring_need_no_jax():
    # JAX is not installed on Intel Macs, and elsewhere would double the time of a short search.
    script = """
import sys
sys.modules["jax"] = None
import rhetoric, ssn_jax
text = "We work to rest and rest to work. She swallowed her pride."
assert rhetoric.find_in_text(text) and ssn_jax.find_in_text(text, model="pairs")
assert ssn_jax.score("bitter memory")
"""
    subprocess.run([sys.executable, "-c", script], check=True)
