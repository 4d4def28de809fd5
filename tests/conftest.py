import os
import shutil
import signal
import subprocess
import sys
import tempfile

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

# A (batch, 1) score against a (batch,) label should fail, not become a square loss matrix.
os.environ["JAX_NUMPY_RANK_PROMOTION"] = "raise"

# Commands under test fail on a warning too, as the tests themselves do.
os.environ["PYTHONWARNINGS"] = "error"

# Tests keep out of the user's own data and cache. Workers inherit the folder from the first process.
if "PYTEST_XDIST_WORKER" not in os.environ:
    SCRATCH = tempfile.TemporaryDirectory(prefix="rhetoric-tests-")
    os.environ["RHETORIC_DATA"] = f"{SCRATCH.name}/data"
    os.environ["RHETORIC_CACHE"] = f"{SCRATCH.name}/cache"

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def run_module(tmp_path):
    """Run `python -m ARGS...` in the test's own folder, as a user would."""

    def run(*args, env=None, stdin=None, ok=True):
        done = subprocess.run(
            [sys.executable, "-m", *map(str, args)],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert (done.returncode == 0) == ok, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


def program(*names):
    """The first that is on PATH. Only CI must have one."""
    if (found := next(filter(None, map(shutil.which, names)), None)) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"these tests need {names[0]} on PATH")
    return found


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with sync_playwright() as playwright:
        if request.param == "firefox":
            path = program("firefox-esr", "firefox")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            path = program("chromium", "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def context(browser):
    own = browser.new_context()
    yield own
    own.close()


@pytest.fixture
def libreoffice(tmp_path):
    def convert(path, kind, *options):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [
            program("soffice"),
            profile,
            "--headless",
            *options,
            "--convert-to",
            kind,
            "--outdir",
            "resaved",
            path,
        ]
        subprocess.run(
            command, cwd=tmp_path, check=True, capture_output=True, env=os.environ | {"PYTHONWARNINGS": ""}
        )
        return tmp_path / "resaved" / f"{path.stem}.{kind.partition(':')[0]}"

    return convert
