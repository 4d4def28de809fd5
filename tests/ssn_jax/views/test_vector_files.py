import gzip
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from rhetoric.errors import UserError
from ssn_jax.views import vector_files
from ssn_jax.views.vector_files import read_vectors

WORDS = ["Bitter", "bitter", "new\xa0york", "cliché", "2", "#", "Paris"]
TABLE = np.arange(21, dtype="<f4").reshape(7, 3) / 4 - 1
TEXT = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, TABLE, strict=True))
ENTRIES = [word.encode() + b" " + row.tobytes() for word, row in zip(WORDS, TABLE, strict=True)]
BINARY = b"7 3\n" + b"\n".join(ENTRIES) + b"\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path / "cache"))

    def read(content):
        (tmp_path / "vectors").write_bytes(content)
        vector_files._read.cache_clear()
        return read_vectors(tmp_path / "vectors")

    return read


FORMS = {
    "glove": TEXT.encode(),
    "word2vec": f"7 3\n{TEXT}".replace("\n", " \n").encode(),
    "windows": f"7 3\n{TEXT}\n\n".replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "tabs": TEXT.replace(" ", "\t").encode(),
    "padded": TEXT.replace(" ", "  ").rstrip().encode(),
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
    "binary": BINARY,
    "binary without line ends": b"7 3\n" + b"".join(ENTRIES),
    "binary gzip": gzip.compress(BINARY, mtime=0),
    "a control byte in a word": f"8 3\n{TEXT}d\x1bg 1.0 2.0 3.0\n".encode(),
    "a word with spaces": f"{TEXT}. . . 1.0 2.0 3.0\n".encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(read, form):
    found = read(FORMS[form]).lookup(["BITTER", "new\xa0york", "cliche\u0301", "2", "#", "paris", "absent"])
    np.testing.assert_array_equal(found, [*TABLE[1:], [0, 0, 0]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no vectors"),
        (b"a 1.0 2.0\nb 1.0\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 2\nb 1 2 3\n", "line 2"),
        (b"a 1 2\nb 1 2 c 1 2\n", "line 2"),
        (b"a 1.0 2.0\n\nb 1,5 2,5\n", "line 3"),
        (b"a 1.0 2.0\nb nan 2.0\n", "'b' holds NaN"),
        (b"5 2\na 1.0 2.0\n", "promises 5 words but there are 1"),
        (b"5 99999999\n\0\0", "not a word2vec or GloVe file"),
        (b"word\nlist\n", "not a word2vec or GloVe file"),
        (BINARY[:-9], "after 6 of 7 words"),
        (FORMS["gzip"][:-12], "cut short"),
    ],
    ids=range(11),
)
def test_bad_files_are_named(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_a_damaged_cached_table_is_made_again(read, tmp_path):
    read(TEXT.encode())
    (table,) = (tmp_path / "cache").rglob("*.f32")
    table.write_bytes(bytes(table.stat().st_size))
    np.testing.assert_array_equal(read(TEXT.encode()).table, TABLE)


def test_blocks_parsed_by_several_processes_keep_their_order_and_their_errors(read, monkeypatch):
    monkeypatch.setattr(vector_files, "_PARALLEL_BYTES", 0)
    monkeypatch.setattr(vector_files, "_BLOCK_WORDS", 1)
    np.testing.assert_array_equal(read(TEXT.encode()).table, TABLE)
    with pytest.raises(UserError, match="line 8"):
        read(f"{TEXT}short 1.0\n".encode())
    monkeypatch.setattr(vector_files, "_BLOCK_WORDS", 5000)
    with pytest.raises(UserError, match="cut short"):
        read(gzip.compress(TEXT.encode() * 20_000)[:-12])


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_process_that_is_killed_while_it_reads_leaves_no_workers_and_no_files(tmp_path):
    row = " ".join(["0.25"] * 300)
    (tmp_path / "large.vec").write_text("".join(f"w{at} {row}\n" for at in range(60_000)))
    script = (
        "import pathlib, ssn_jax.views.vector_files as files; files.read_vectors(pathlib.Path('large.vec'))"
    )
    env = {**os.environ, "RHETORIC_CACHE": str(tmp_path / "cache"), "PYTHONWARNINGS": "ignore"}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, env=env, stdout=subprocess.PIPE
    ) as reader:
        children = Path(f"/proc/{reader.pid}/task/{reader.pid}/children")
        while len(children.read_text().split()) < 3:  # Two that track resources, and a worker.
            assert reader.poll() is None
            time.sleep(0.02)
        reader.kill()
        reader.communicate(timeout=20)  # The pipe closes only when every child has ended.
    assert [path for path in (tmp_path / "cache").rglob("*") if path.is_file()] == []
