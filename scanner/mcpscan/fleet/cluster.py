"""Runs tasks on an existing Dask cluster. This end only connects: it listens on no port."""

import logging
import queue
import time
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from distributed import Client, KilledWorker

from mcpscan.fleet.task import Outcome, Task, attempt
from mcpscan.fleet.workers import Workers
from mcpscan.model.errors import McpscanError
from mcpscan.scanning.scanner_digest import scanner_digest

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1.0
_SCHEDULER_LOST = "lost the connection to the Dask scheduler; run again to resume"
_OTHER_VERSION = "the Dask worker has another version of mcpscan, or of its rules"
# A Dask worker's children, which end with it. A crash or a time limit costs only the child.
_WORKERS = Workers()


def run_on_cluster(
    tasks: Sequence[Task], address: str, warn: Callable[[str], None]
) -> Generator[tuple[Task, Outcome]]:
    with _no_logging(), _connected(address) as client:
        watch = _Watch(client, warn, patience=max(task.time_limit for task in tasks))
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        pending: dict[str, Task] = {}
        for task in tasks:
            key = f"mcpscan-{uuid.uuid4().hex}"
            pending[key] = task
            future = client.submit(_on_worker, task, scanner_digest(), key=key)
            future.add_done_callback(finished.put)
        while pending:
            watch.check()
            try:
                future = finished.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            yield pending.pop(future.key), _outcome(future, watch)
            future.release()
        watch.note_losses()


@contextmanager
def _no_logging() -> Iterator[None]:
    """Dask's loggers, each with a handler of its own, print whole tracebacks."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _connected(address: str) -> Any:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError, TypeError):
        raise McpscanError(f"cannot connect to a Dask scheduler at {address}") from None


def _on_worker(task: Task, scanner: str) -> Outcome:
    return attempt(task, _WORKERS) if scanner == scanner_digest() else Outcome(error=_OTHER_VERSION)


def _outcome(future: Any, watch: "_Watch") -> Outcome:
    while True:
        try:
            outcome: Outcome = future.result(timeout=_POLL_SECONDS)
        except TimeoutError:
            # The worker that held the result has gone, and another is doing the work again.
            watch.check()
        except CancelledError:
            raise McpscanError(_SCHEDULER_LOST) from None
        except KilledWorker:
            return Outcome(error="every Dask worker that tried it was killed")
        except Exception as error:
            watch.note_losses()
            hint = "is mcpscan installed on its scheduler and workers?"
            return Outcome(error=f"Dask could not run it ({type(error).__name__}); {hint}")
        else:
            return outcome


class _Watch:
    """Names the workers that are lost, and does not wait for ever on a cluster that has none."""

    def __init__(self, client: Any, warn: Callable[[str], None], patience: float) -> None:
        self._client, self._warn, self._patience = client, warn, patience
        self._workers: set[str] = set()
        self._checked = self._staffed = time.monotonic()
        self.note_losses()
        if not self._workers:
            warn(f"the Dask cluster has no workers yet; waiting up to {patience:g} s")

    def check(self) -> None:
        now = time.monotonic()
        if now - self._checked < _POLL_SECONDS:
            return
        self._checked = now
        self.note_losses()
        if self._workers:
            self._staffed = now
        elif now - self._staffed > self._patience:
            raise McpscanError("the Dask cluster has no workers; run again to resume")

    def note_losses(self) -> None:
        try:
            workers = set(self._client.nthreads()) if self._client.status == "running" else None
        except (OSError, AttributeError):
            workers = None
        if workers is None:
            raise McpscanError(_SCHEDULER_LOST)
        for address in sorted(self._workers - workers):
            self._warn(f"the Dask worker at {address} was lost; the others take over its work")
        self._workers = workers
