import hashlib
import http.server
import json
import threading

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rhetoric.errors import UserError
from rhetoric.runs.results import read_results, write_tables
from rhetoric.system import downloads
from rhetoric.system.cache import cached_arrays, entry_path, save_entry
from rhetoric.system.storage import atomic_path, digest, load_arrays, save_arrays, staged_folder, write_text

CONTENT = b"warm welcome\n" * 100


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("RHETORIC_DATA", str(tmp_path / "data"))


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    (tmp_path / "out.txt").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "out.txt") as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_reused_folder_holds_one_whole_run_and_the_users_own_files(tmp_path):
    def run(files, *, fail=False):
        with staged_folder(tmp_path / "run", last="results") as staging:
            for name, text in files.items():
                write_text(staging / name, text)
            if fail:
                raise KeyboardInterrupt

    def contents():
        return {path.name: path.read_text() for path in (tmp_path / "run").rglob("[!.]*") if path.is_file()}

    run({"results": "1", "models/a": "1"})
    (tmp_path / "run/notes").write_text("mine")
    with pytest.raises(KeyboardInterrupt):
        run({"models/a": "2"}, fail=True)
    assert contents() == {"results": "1", "a": "1", "notes": "mine"}
    run({"results": "3", "models/b": "3"})
    assert contents() == {"results": "3", "b": "3", "notes": "mine"}


def test_transposed_views_survive_saving(tmp_path):
    array = np.arange(6.0).reshape(2, 3).T
    save_arrays(tmp_path / "a.npz", {"a/b": array})
    np.testing.assert_array_equal(load_arrays(tmp_path / "a.npz")["a/b"], array)


def test_pickles_are_refused(tmp_path):
    np.savez(tmp_path / "a.npz", a=np.array([{}]))
    with pytest.raises(UserError):
        load_arrays(tmp_path / "a.npz")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=400)
@given(st.integers(0, 10_000), st.sampled_from([0, 1, 16, 255]))
def test_a_damaged_cache_entry_never_gives_a_wrong_result(place, change):
    arrays = {"a": np.arange(5), "b": np.ones(3)}
    path = entry_path("kind", __name__, "key")
    save_entry(path, arrays)
    content = bytearray(path.read_bytes())
    content[place % len(content)] ^= change
    path.write_bytes(content if change else content[: place % len(content)])
    np.testing.assert_equal(cached_arrays("kind", "key", lambda: arrays), arrays)
    np.testing.assert_equal(cached_arrays("kind", "key", lambda: pytest.fail("made again")), arrays)


def test_digest_keeps_parts_and_shapes_apart():
    assert digest("ab", "c") != digest("a", "bc")
    assert digest(np.zeros((2, 3))) != digest(np.zeros((3, 2)))


@pytest.fixture
def server(monkeypatch):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(server.status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(server.body)

    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.status, server.body = [], 200, CONTENT
    source = {
        "repo": "o/r",
        "commit": "abc",
        "path": "a b.txt",
        "sha256": hashlib.sha256(CONTENT).hexdigest(),
    }
    monkeypatch.setattr(downloads, "UPSTREAM", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(downloads, "_sources", lambda: {"set/a.txt": source, "set/terms.txt": source})
    monkeypatch.setattr(downloads, "_used", set())
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_sets_terms_come_with_it(server, monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "_TERMS", {"set": "set/terms.txt"})
    downloads.fetch("set/a.txt")
    assert (tmp_path / "data/set/terms.txt").exists()


def test_a_file_is_downloaded_once_and_its_checksum_recorded(server):
    assert downloads.fetch("set/a.txt").read_bytes() == downloads.fetch("set/a.txt").read_bytes() == CONTENT
    assert server.asked == ["/o/r/abc/a%20b.txt"]
    assert downloads.take_input_checksums() == {"set/a.txt": hashlib.sha256(CONTENT).hexdigest()}


@pytest.mark.parametrize(
    ("status", "body"), [(404, CONTENT), (200, CONTENT[:50]), (200, CONTENT.upper())], ids=range(3)
)
def test_a_failed_download_leaves_nothing_and_says_where_the_file_goes(server, tmp_path, status, body):
    server.status, server.body = status, body
    with pytest.raises(UserError, match=f"save it as {tmp_path}/data/set/a.txt"):
        downloads.fetch("set/a.txt")
    assert not list((tmp_path / "data/set").iterdir())


def test_names_stay_text_in_tables(tmp_path):
    write_tables(tmp_path, {"t": [{"name": "=a_b|<i>", "gap": -1.25}]})
    assert "'=a_b|<i>,-1.25" in (tmp_path / "t.csv").read_text()
    assert r"=a_b\|\<i>" in (tmp_path / "t.md").read_text()
    assert r"=a b\textbar{}\textless{}i" in (tmp_path / "t.tex").read_text()


def test_results_from_a_later_release_are_refused(tmp_path):
    (tmp_path / "results.json").write_text(json.dumps({"format": 99, "rows": []}))
    with pytest.raises(UserError, match="upgrade"):
        read_results(tmp_path)
