"""A cached result never outlives the code that made it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from rhetoric.system.cache import cached_arrays

ROOT = Path(__file__).parents[3]
PACKAGE = {
    "__init__.py": "",
    "maker.py": "import numpy\nfrom rhetoric.system.cache import cached_arrays\n"
    "from lab.deep.sums import (\n    a,\n)\n"
    "def build():\n    from . import late\n    print('built')\n    return {'a': numpy.array(a)}\n"
    "def make():\n    cached_arrays('lab', 'key', build)\n",
    "late.py": "import beside\n",
    "../beside.py": "",
    "deep/__init__.py": "",
    "deep/sums.py": "from ..constants import a\n",
    "constants.py": "a = 1\n",
    "resources/words.txt": "one\n",
}


def python(folder, *args):
    env = os.environ | {"RHETORIC_CACHE": str(folder / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([sys.executable, *args], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(text)


def test_an_entry_follows_all_the_source_behind_it(tmp_path):
    def is_built(before=""):
        return "built" in python(tmp_path, "-c", f"import lab.maker; {before}lab.maker.make()")

    for name, text in PACKAGE.items():
        append(tmp_path / "lab" / name, text)
    assert is_built() and not is_built()
    for name in ("constants.py", "late.py", "../beside.py", "resources/words.txt"):
        append(tmp_path / "lab" / name, "# edited\n")
        assert is_built(), name
    # Edited after it was imported: what ran is the old code, so the new code must not get its result.
    assert is_built("import time; time.sleep(0.05); open('lab/constants.py', 'w').write('a = 2'); ")
    assert is_built() and not is_built()


def test_without_reuse_an_entry_is_made_afresh_and_kept(tmp_path, monkeypatch):
    def value(new, **options):
        return cached_arrays("kind", "key", lambda: {"a": np.array(new)}, **options)["a"]

    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path))
    assert [value(1), value(2), value(3, reuse=False), value(4)] == [1, 1, 3, 3]
    (tmp_path / "file").touch()
    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path / "file" / "cannot be written"))
    assert [value(5), value(6)] == [5, 6]


@pytest.fixture
def checkout(tmp_path):
    for name in ("rhetoric", "ssn_jax", "conf"):
        shutil.copytree(ROOT / name, tmp_path / name)
    return tmp_path


def test_training_follows_a_loss_that_has_moved_to_a_new_module(checkout):
    def train():
        said = python(
            checkout, "-m", "ssn_jax.train", "seeds=1", "training.max_epochs=1", "hydra.run.dir=run"
        )
        return "reused" in said, json.loads((checkout / "run/provenance.json").read_text())["code"]["hash"]

    [home] = (path for path in checkout.rglob("*.py") if "def example_losses" in path.read_text())
    append(home, "\nfrom ssn_jax.new.loss import example_losses\n")
    loss = checkout / "ssn_jax/new/loss.py"
    append(
        loss, "def example_losses(training, output, labels):\n    return (output('__call__') - labels) ** 2"
    )
    (_, first), again = train(), train()
    assert again == (True, first)
    append(loss, " * 2")
    reused, code = train()
    assert not reused and code != first
