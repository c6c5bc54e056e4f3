"""The machine's processes at one moment. The only module that knows psutil."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from mcpscan.machine.processes.pipes import OpenFile, open_files
from mcpscan.model.live import ProcessCounts

_KEPT_VARIABLES = "MCP_"


@dataclass(frozen=True, slots=True, repr=False)
class Process:
    """Its words hold secrets: never log or show them."""

    pid: int
    parent: int
    words: tuple[str, ...]
    folder: str
    executable: str


def all_pids() -> list[int]:
    return psutil.pids()


def is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.AccessDenied:
        return True
    except (psutil.NoSuchProcess, OverflowError):
        return False


class ProcessTable:
    """With `roots`, it reads only those processes and all below them."""

    def __init__(self, roots: Sequence[int] = (), earlier: "ProcessTable | None" = None) -> None:
        """The counts go on from those of an `earlier` table."""
        self._read_pids: set[int] = earlier._read_pids if earlier else set()
        self._vanished: set[int] = earlier._vanished if earlier else set()
        self._unreadable: set[int] = earlier._unreadable if earlier else set()
        self.processes: dict[int, Process] = {}
        self._children: dict[int, list[int]] = defaultdict(list)
        self._open_files: dict[int, list[OpenFile]] = {}
        parents = {}
        for pid in sorted(set(all_pids()) - {os.getpid()}):
            with suppress(psutil.Error) if roots else self._reading(pid):
                parents[pid] = psutil.Process(pid).ppid()
                self._children[parents[pid]].append(pid)
        for pid in self._below(roots) if roots else parents:
            with self._reading(pid):
                self._read(psutil.Process(pid), parents.get(pid, 0))

    def counts(self) -> ProcessCounts:
        unreadable = self._unreadable - self._vanished
        read = self._read_pids - self._vanished - unreadable
        return ProcessCounts(len(read), len(self._vanished), len(unreadable))

    def children(self, process: Process) -> list[Process]:
        pids = self._children[process.pid]
        return [self.processes[pid] for pid in pids if pid in self.processes and pid != process.pid]

    def variable_names(self, process: Process) -> tuple[str, ...]:
        with self._reading(process.pid):
            names = psutil.Process(process.pid).environ()
            return tuple(name for name in names if name.startswith(_KEPT_VARIABLES))
        return ()

    def peers(self, process: Process) -> set[tuple[str, int]]:
        """The address and port at the far end of each open TCP connection."""
        with self._reading(process.pid):
            return {
                (connection.raddr[0], connection.raddr[1])
                for connection in psutil.Process(process.pid).net_connections("tcp")
                if connection.status == psutil.CONN_ESTABLISHED and connection.raddr
            }
        return set()

    def open_files(self, process: Process) -> list[OpenFile]:
        if process.pid not in self._open_files:
            self._open_files[process.pid] = []
            with self._reading(process.pid):
                self._open_files[process.pid] = open_files(process.pid)
        return self._open_files[process.pid]

    def _below(self, roots: Iterable[int]) -> list[int]:
        found, pending = set(), list(roots)
        while pending:
            if (pid := pending.pop()) not in found:
                found.add(pid)
                pending += self._children[pid]
        return sorted(found)

    def _read(self, process: psutil.Process, parent: int) -> None:
        # A program that sets its own title leaves empty words behind.
        words = tuple(filter(None, process.cmdline()))
        if words:
            folder, executable = process.cwd(), process.exe()
            self.processes[process.pid] = Process(process.pid, parent, words, folder, executable)
        self._read_pids.add(process.pid)

    @contextmanager
    def _reading(self, pid: int) -> Iterator[None]:
        try:
            yield
        except (psutil.NoSuchProcess, ProcessLookupError, FileNotFoundError):
            self._vanished.add(pid)
        except (psutil.Error, OSError):
            self._unreadable.add(pid)
