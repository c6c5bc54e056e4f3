"""Reads a tree on several cores, by forking: a worker starts at once, with all that is loaded.

A library's pool will not do: with `spawn` or `forkserver` a worker loses the index, runs the
caller's `__main__` again, and imports from the working folder, which may be the scanned one.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TypeVar

from mcpscan.tree.base import Tree

T = TypeVar("T")
_PR_SET_PDEATHSIG = 1


def can_fork(tree: Tree) -> bool:
    """A fork is not safe beside other threads, nor beside macOS's own libraries."""
    threading = sys.modules.get("threading")
    is_alone = threading is None or threading.active_count() == 1
    return tree.survives_fork and is_alone and sys.platform == "linux"


@contextmanager
def started(work: Callable[[], T], *, fork: bool) -> Iterator[Callable[[], T]]:
    """Yields a function that gives the result. If the worker fails, the work is done here."""
    worker = _fork(work) if fork else None
    results: list[T] = []

    def result() -> T:
        if not results and worker:
            import pickle

            with (
                open(worker[1], "rb", closefd=False) as pipe,
                suppress(EOFError, pickle.PickleError),
            ):
                results.append(pickle.load(pipe))
        if not results:
            results.append(work())
        return results[0]

    try:
        yield result
    finally:
        if worker:
            import signal

            os.close(worker[1])
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(worker[0], signal.SIGKILL)
                os.waitpid(worker[0], 0)


def shared_out(
    tasks: Sequence[Callable[[], T]], workers: int, progress: Callable[[int, int], None] | None
) -> list[T]:
    """Each task's result. This process is one of the workers, and each takes the next free task."""
    import mmap

    def take(first: int) -> dict[int, T]:
        results = {}
        for index in (first, *range(workers, len(tasks))):
            # No lock, which a killed worker could keep. A race only does a task twice.
            if not taken[index]:
                taken[index] = True
                results[index] = tasks[index]()
                if progress and first == 0:
                    progress(sum(taken[:]), len(tasks))
        return results

    if not tasks:
        return []
    workers = min(workers, len(tasks))
    with mmap.mmap(-1, len(tasks)) as taken, ExitStack() as stack:
        others = [
            stack.enter_context(started(partial(take, first), fork=True))
            for first in range(1, workers)
        ]
        done = take(0)
        for result in others:
            done |= result()
    return [done[index] if index in done else task() for index, task in enumerate(tasks)]


def _fork(work: Callable[[], object]) -> tuple[int, int] | None:
    """The worker's id and the pipe that its result comes through."""
    import pickle

    parent = os.getpid()
    reading, writing = os.pipe()
    try:
        pid = os.fork()
    except OSError:
        pid = None
    if pid == 0:
        try:
            os.close(reading)
            _die_with(parent)
            with open(writing, "wb") as pipe:
                pickle.dump(work(), pipe, pickle.HIGHEST_PROTOCOL)
        finally:
            # Whatever happened, the parent's clean-up is not this process's to run.
            os._exit(0)
    os.close(writing)
    if pid is None:
        os.close(reading)
        return None
    return pid, reading


def _die_with(parent: int) -> None:
    """Has Linux kill this worker when the scan ends, even if it is deep in a parser by then."""
    import ctypes
    import signal

    failed = ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if failed or os.getppid() != parent:
        os._exit(0)
