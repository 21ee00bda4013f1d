"""One function over many items: on all cores, or on a Dask cluster."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import TypeVar

import psutil

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]  # told how much is done, and of how much; may raise `Cancelled`

# However slowly results are taken, no more than this many for each worker wait in memory.
_BACKLOG = 256


def unwatched(done: int, total: int) -> None:
    """The progress report of a job that nobody is watching."""


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    total: int,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
) -> Iterator[Result]:
    """Yields `function(item)` in order, drawing items only as workers need them. Both must pickle.

    `workers` is by default one for each core; with 1, all runs in this process. `cluster` is a Dask address.
    """
    if workers is not None and workers < 1:
        raise ValueError("the number of workers must be at least 1")
    progress(0, total)
    alone = cluster is None and (workers == 1 or total <= 1)
    results = map(function, items) if alone else _spread(function, iter(items), workers, cluster)
    for done, result in enumerate(results, 1):
        progress(done, total)
        yield result


def _spread(
    function: Callable[[Item], Result], items: Iterator[Item], workers: int | None, cluster: str | None
) -> Iterator[Result]:
    from joblib import Parallel, delayed, effective_n_jobs

    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")  # stopping early is not a mistake
    with _backend(cluster):
        count = workers or effective_n_jobs(-1)
        # Left to itself joblib would copy each large array to a temporary file, and keep it until the end.
        with Parallel(count, return_as="generator", max_nbytes=None) as run:
            for first in items:
                yield from run(delayed(function)(item) for item in chain([first], islice(items, _BACKLOG * count - 1)))


@contextmanager
def _backend(cluster: str | None) -> Iterator[None]:
    from joblib import parallel_config

    if cluster is None:
        with parallel_config(backend="loky", initializer=_start_worker, initargs=(os.getpid(),)):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a cluster needs Dask: install sketchapp[cluster]") from None
    try:
        client = Client(cluster, timeout=10)
    except (OSError, ValueError) as error:
        raise ValueError(f"no Dask scheduler answers at {cluster}") from error
    with client, parallel_config(backend="dask"):
        yield


def _start_worker(parent: int) -> None:
    """Makes a worker yield the processor to the window, and end if its parent is killed."""
    if hasattr(os, "nice"):
        os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops its workers

    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """End this process once its parent has ended.

    `os.getppid()` would not do: on Windows it outlives the parent, or names a launcher that stands between.
    """
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)
