"""Finds which process talks to which MCP server. All that it returns is sealed."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from mcpscan.identity.seal import seal_keys
from mcpscan.machine.processes import pipes
from mcpscan.machine.processes.addresses import Addresses
from mcpscan.machine.processes.programs import Program, host_of, program_of, within
from mcpscan.machine.processes.servers import looks_like_server, same_server
from mcpscan.machine.processes.table import Process, ProcessTable
from mcpscan.model.records import ROOT_PROJECT, Evidence

_MAX_CHAIN = 12


class Client(NamedTuple):
    pid: int
    # The path of its script, or else of its executable.
    program: str
    # From the root, where they lie in it.
    script: str | None
    folder: str | None
    host: str | None


class Link(NamedTuple):
    client: Client
    # Of a child process: its names, the most telling first. Of a connection: each URL it may be.
    identities: tuple[str, ...]
    evidence: Evidence
    # Whether the client or the server runs from the root.
    in_root: bool

    @property
    def is_connection(self) -> bool:
        return self.evidence.rule == "runtime.connection"


class Observer:
    def __init__(self, root: str, declared: Collection[str]) -> None:
        self._root, self._declared = os.path.realpath(root), declared
        self._addresses = Addresses(declared)
        self._programs: dict[Process, Program] = {}

    def links(self, table: ProcessTable, *, everywhere: bool) -> list[Link]:
        """Unless `everywhere`, only those of the processes that run from the root."""
        self._programs = {
            p: self._programs[p] for p in self._programs.keys() & table.processes.values()
        }
        links, servers = [], set()
        for parent in _parents_first(table):
            for child in table.children(parent):
                if child.pid not in servers and (found := self._server(table, parent, child)):
                    links.append(found[0])
                    servers |= found[1]
        for process in table.processes.values() if self._addresses else ():
            # A bridge's connection is the one that its own link stands for.
            if process.pid not in servers and (everywhere or self._is_in_root(process)):
                links += self._connections(table, process)
        return [link for link in links if everywhere or link.in_root]

    def _server(
        self, table: ProcessTable, parent: Process, child: Process
    ) -> tuple[Link, set[int]] | None:
        """The link, and the processes that make up its server."""
        chain = self._chain(table, parent, child)
        programs = [self._program(process) for process in chain]
        declared = (
            program
            for program in programs
            if any(same_server(identity, program.identities) for identity in self._declared)
        )
        server = next(declared, None) or next(filter(looks_like_server, programs), None)
        if server is None or not server.identities:
            return None
        # Its arguments hold the values of variables, which says nothing on how they were written.
        names = seal_keys(table.variable_names(chain[-1]))
        evidence = replace(server.evidence, env_var_names=names, credentials=())
        in_root = any(map(self._is_in_root, (parent, *chain)))
        link = Link(self._client(parent), server.identities, evidence, in_root)
        return link, {process.pid for process in chain}

    def _chain(self, table: ProcessTable, parent: Process, child: Process) -> list[Process]:
        """Those that read the parent's pipe. A runner hands it on, as in `npx`, `sh`, `node`."""
        inputs = set()
        if pipes.CAN_BE_SEEN:
            inputs = pipes.inputs_from(table.open_files(parent), table.open_files(child))
        is_fork = child.words == parent.words
        chain = [] if is_fork or (pipes.CAN_BE_SEEN and not inputs) else [child]
        for process in chain:
            heirs = table.children(process)
            if inputs:
                heirs = [p for p in heirs if any(f.inode in inputs for f in table.open_files(p))]
            elif self._program(process).script:
                heirs = []
            chain += heirs[: _MAX_CHAIN - len(chain)]
        return chain

    def _connections(self, table: ProcessTable, process: Process) -> Iterator[Link]:
        reached = {self._addresses.at(*peer) for peer in table.peers(process)} - {()}
        for urls in sorted(reached):
            names = seal_keys(table.variable_names(process))
            evidence = Evidence(
                "runtime", "runtime.connection", ROOT_PROJECT, 1, env_var_names=names
            )
            yield Link(self._client(process), urls, evidence, self._is_in_root(process))

    def _client(self, process: Process) -> Client:
        program = self._program(process)
        return Client(
            process.pid,
            program.script or process.executable,
            within(self._root, program.script),
            within(self._root, process.folder),
            host_of(process, program),
        )

    def _is_in_root(self, process: Process) -> bool:
        places = process.folder, process.executable, self._program(process).script
        return any(within(self._root, place) for place in places)

    def _program(self, process: Process) -> Program:
        if process not in self._programs:
            self._programs[process] = program_of(process, self._root)
        return self._programs[process]


def _parents_first(table: ProcessTable) -> list[Process]:
    ordered = [
        p for p in table.processes.values() if p.parent == p.pid or p.parent not in table.processes
    ]
    for process in ordered:
        ordered += table.children(process)
    return ordered
