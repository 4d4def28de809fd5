"""Running many jobs on this machine's cores or on a Dask cluster, a few at a time."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from tqdm import tqdm

from rhetoric.errors import UserError

Result = TypeVar("Result")
Job = tuple[Any, ...]

_CONNECT_SECONDS = 10


def run_locally(
    function: Callable[..., Result], jobs: Iterable[Job], workers: int, crashed: Callable[..., Result]
) -> Iterator[Result]:
    """`function(*job)` for each job, as they finish; `crashed(*job)` for one that kills its process."""
    jobs = iter(jobs)
    while True:
        running: dict[Future[Result], Job] = {}
        try:
            with _processes(workers) as pool:
                yield from _stream(pool, function, jobs, workers, running)
            return
        except BrokenExecutor:
            # One crash fails every job in the pool. Running them singly shows whose it was.
            for job in running.values():
                try:
                    with _processes(1) as pool:
                        yield pool.submit(function, *job).result()
                except BrokenExecutor:
                    yield crashed(*job)


def map_locally(function: Callable[..., Result], jobs: Iterable[Job], workers: int) -> Iterator[Result]:
    """`function(*job)` for each job, in order, where all are parts of one result."""
    try:
        with _processes(workers) as pool:
            jobs, waiting = iter(jobs), deque[Future[Result]]()
            try:
                waiting.extend(pool.submit(function, *job) for job in islice(jobs, 4 * workers))
                while waiting:
                    yield waiting.popleft().result()
                    waiting.extend(pool.submit(function, *job) for job in islice(jobs, 1))
            except (Exception, GeneratorExit):
                wait(waiting)  # A pool that is shut down with jobs in its queue prints a traceback.
                raise
    except BrokenExecutor:
        raise UserError(
            "a worker process died, most likely for want of memory; use fewer --workers"
        ) from None


def run_on_dask(
    function: Callable[..., Result],
    jobs: Iterable[Job],
    cluster: Any,
    workers: int,
    crashed: Callable[..., Result],
) -> Iterator[Result]:
    """The same on a `distributed.Client`, on the scheduler at an address, or on a new cluster for "local"."""
    with _dask_client(cluster, workers) as client:
        from distributed import KilledWorker

        running: dict[Future[Result], Job] = {}
        jobs, pool = iter(jobs), client.get_executor(pure=False)
        with warnings.catch_warnings():
            # The works travel with their jobs, so that workers need no shared file system.
            warnings.filterwarnings("ignore", "Sending large graph")
            while True:
                try:
                    yield from _stream(pool, function, jobs, max(workers, len(client.nthreads())), running)
                    return
                except KilledWorker as error:
                    killed = next(job for job in running if job.done() and job.exception() is error)
                    yield crashed(*running.pop(killed))


def _stream(
    pool: Executor,
    function: Callable[..., Result],
    jobs: Iterator[Job],
    workers: int,
    running: dict[Future[Result], Job],
) -> Iterator[Result]:
    """Keep two jobs a worker in hand, so that memory does not grow with their number.

    If this raises, `running` holds every job that was taken and has given no result.
    """
    while True:
        for job in islice(jobs, 2 * workers - len(running)):
            try:
                running[pool.submit(function, *job)] = job
            except BrokenExecutor:
                running[Future()] = job
                raise
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield future.result()
            del running[future]


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    # Unlike the standard library's, loky's processes start clean and need no `if __name__` guard in a script.
    from joblib.externals.loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    # The parent shows the progress, and no worker reserves a GPU's memory for itself.
    env = one_thread | {"TQDM_DISABLE": "1", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    earlier = threading.enumerate()
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(os.getpid(),), env=env)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)
        # Its queue's thread frees some semaphores as it ends. If we exit first, loky reports them as leaked.
        for thread in threading.enumerate():
            if thread.name == "QueueFeederThread" and thread not in earlier:
                thread.join(1)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tqdm.set_lock(threading.RLock())  # Its own lock is a semaphore, which a killed worker would leave behind.

    def watch() -> None:
        while os.name == "nt" or os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask_client(cluster: Any, workers: int) -> Iterator[Any]:
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise UserError(
            '--dask needs Dask; install it from the checkout with: pip install ".[dask]"'
        ) from None
    if not isinstance(cluster, str):
        yield cluster
    elif cluster == "local":
        local = LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        )
        with local, Client(local) as client:
            yield client
    else:
        try:
            client = Client(cluster, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError):
            raise UserError(
                f"--dask {cluster}: no scheduler answers; give its address (tcp://HOST:8786), or 'local'"
            ) from None
        with client:
            yield client
