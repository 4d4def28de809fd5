"""The `rhetoric` command, and what every figure needs.

`find(paths)` and `find_in_text(text)` return the best hits of every figure as records.
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rhetoric.corpus import find, find_in_text

__all__ = ["find", "find_in_text"]


def on_first_use(package: str, **homes: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its module only when it is wanted.

    `--help` imports our packages, and so does every spaCy pipeline on the machine.
    """

    def get(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return get


__getattr__ = on_first_use(__name__, find="corpus", find_in_text="corpus")
