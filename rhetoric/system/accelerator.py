"""JAX set-up that both detectors share."""

import ctypes
import os
import platform
import re
import warnings
from contextlib import suppress
from typing import Any

from rhetoric.system.storage import cache_dir

_show_warning = warnings.showwarning


def prepare_jax() -> None:
    """Call this before JAX first runs.

    Compiled code is kept on disk, however quickly it compiled: JAX's default skips all under a second. And a
    process takes a GPU's memory as it needs it: by default each worker would reserve three quarters.
    """
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    jax.config.update("jax_compilation_cache_dir", str(cache_dir() / "compiled"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    if warnings.showwarning is not _mend_cache:
        warnings.showwarning = _mend_cache


def _mend_cache(message: Warning | str, *details: Any, **more: Any) -> None:
    """JAX warns of an entry that it cannot read, and never replaces it. Once deleted, it is written again."""
    if not (
        found := re.match(
            r"Error (reading|writing) persistent compilation cache entry for '(\w+)", str(message)
        )
    ):
        _show_warning(message, *details, **more)
    elif found[1] == "reading":
        with suppress(OSError):
            for path in (cache_dir() / "compiled").glob(f"{found[2]}-*"):
                path.unlink()


def fuse_loops_with_several_outputs() -> None:
    """Save AdaDelta a fifth of a training step, with the same result. XLA reads this when it first runs."""
    flags = os.environ.get("XLA_FLAGS", "")
    if "xla_backend_extra_options" not in flags:
        os.environ["XLA_FLAGS"] = f"{flags} --xla_backend_extra_options=xla_cpu_use_multi_output_fusion=true"


def keep_freed_memory() -> None:
    """Save a large network a quarter of each step on Linux. Call this before JAX first runs.

    glibc would give XLA's working memory back after each step, and fault it in again at the next.
    """
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mappings, most_arenas = -1, -4, -8
        for setting, value in ((trim_threshold, -1), (most_mappings, 0), (most_arenas, 1)):
            ctypes.CDLL(None).mallopt(setting, value)


def usable_cores() -> int:
    """The cores this process may run on, which under Slurm or taskset are fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
