"""Pretrained models, which install themselves on first use: spaCy's from conda-forge, and Hugging Face's."""

import importlib.util
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rhetoric.errors import UserError
from rhetoric.system.downloads import download
from rhetoric.system.storage import models_dir

MODEL_VERSION = "3.8.0"


def spacy_model_path(name: str) -> Path:
    """The folder to give to `spacy.load`. A copy installed as a Python package is used if there is one."""
    folder = f"{name}-{MODEL_VERSION}"
    package = importlib.util.find_spec(name)
    if package and package.origin and (installed := Path(package.origin).parent / folder).is_dir():
        return installed
    target = models_dir() / folder
    if not target.is_dir():
        from filelock import FileLock

        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                _install(name, target)
    return target


def _install(name: str, target: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Gateway, exceptions, package_streaming

    print(f"Installing {name} in {target.parent} (first use only)", file=sys.stderr)
    advice = f"try again, run `python -m spacy download {name}`, or copy the model's folder to {target}"
    spec = f"spacy-model-{name} =={MODEL_VERSION}"
    query = Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    try:
        # A notebook's own thread already runs an event loop, and cannot start another.
        with ThreadPoolExecutor(1) as thread:
            record = thread.submit(asyncio.run, query).result()[0][0]
    except (exceptions.GatewayError, IndexError) as error:
        raise UserError(f"could not get {name} from conda-forge ({_cause(error)}); {advice}") from error
    assert record.sha256 is not None
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        archive, unpacked = Path(scratch, record.file_name), Path(scratch, "unpacked")
        try:
            download(record.url, record.sha256.hex(), archive)
        except UserError as error:
            raise UserError(
                f"the download of {name} failed ({_cause(error.__cause__ or error)}); {advice}"
            ) from error
        package_streaming.extract(archive, unpacked)
        (unpacked / "site-packages" / name / target.name).rename(target)


def hub_file(repository: str, revision: str, name: str) -> Path:
    """A file of a model on Hugging Face, downloaded on first use."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # A cut download raises whatever the client's HTTP library does.
        raise UserError(
            f"{repository}: could not be downloaded from Hugging Face ({_cause(error)}); try again, "
            "or point HF_HOME at a copy of the cache of a machine that has it"
        ) from error


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Round the reading of a pretrained model's files. Its libraries have no one error for a damaged file."""
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:
        raise UserError(
            f"{path}: damaged ({_cause(error)}); delete it, and it will be downloaded again"
        ) from error


def _cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:120]}"
