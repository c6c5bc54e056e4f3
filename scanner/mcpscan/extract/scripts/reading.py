"""Reads each file's shell code, and takes its servers across the seal."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mcpscan.documents.limits import MAX_BYTES
from mcpscan.extract.scripts.files import ScriptFile
from mcpscan.extract.scripts.host_commands import Configured, configured_by_words
from mcpscan.extract.scripts.output import joined
from mcpscan.extract.scripts.shell import Command, Shell
from mcpscan.extract.scripts.sources import Script, scripts_in
from mcpscan.extract.scripts.variables import MAX_CHOICES
from mcpscan.extract.scripts.written import written_servers
from mcpscan.identity.paths import Locator
from mcpscan.identity.shell import runner_name, with_variable_holes
from mcpscan.identity.sighting import seal_launch
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import DYNAMIC, ROOT_PROJECT, Agent, Place
from mcpscan.rulebook.host_commands import host_commands
from mcpscan.rulebook.hosts import hosts
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.layout import is_test

_UNRESOLVED = "unresolved-client"
_ENTRY_KEY = re.compile(r"\b(?:command|url|httpUrl|serverUrl)\b")


def read_scripts(tree: Tree, files: Sequence[ScriptFile], extraction: Extraction) -> None:
    known = {(s.evidence.path, s.identity) for s in extraction.sightings}
    explained = {path for path, _ in known} | {found.path for found in extraction.diagnostics}
    readers = {file.path: _Reader(tree, file) for file in files}
    sourced = {path for reader in readers.values() for path in reader.sourced}
    # A host that has a config of its own stays where that is.
    hosts_known = {agent.id: agent for agent in extraction.agents}
    for file in files:
        reader = readers[file.path]
        # What a sourced script does by itself is reported there.
        inherited = {
            (found.sighting.identity, found.host)
            for path in reader.sourced & readers.keys()
            for found in readers[path].found.values()
            if file.path not in readers[path].sourced
        }
        for sighting, host, is_uncalled in reader.found.values():
            identity = sighting.identity
            # The scripts that source a function say what it is called with.
            is_resolved_elsewhere = file.path in explained or (is_uncalled and file.path in sourced)
            if identity == DYNAMIC:
                is_repeat = is_resolved_elsewhere
            else:
                is_repeat = (file.path, identity) in known or (identity, host) in inherited
            agent = sighting.agent and hosts_known.get(sighting.agent.id, sighting.agent)
            extraction.sightings += [] if is_repeat else [replace(sighting, agent=agent)]
        extraction.diagnostics += [
            found
            for found in reader.diagnostics
            if found.code == "limit" or file.path not in explained
        ]
        if file.kind != "structured":
            extraction.files_read["script"] += 1


class _Found(NamedTuple):
    sighting: Sighting
    host: str | None
    is_uncalled: bool


class _Reader:
    def __init__(self, tree: Tree, file: ScriptFile) -> None:
        self.found: dict[object, _Found] = {}
        self.diagnostics: list[Diagnostic] = []
        self.sourced: set[str] = set()
        self._tree, self._path = tree, file.path
        self._project = tree.project_of(file.path)
        beside = posixpath.dirname(file.path)
        project = "" if self._project == ROOT_PROJECT else self._project
        self._folders = list(dict.fromkeys([beside, posixpath.dirname(beside), project, ""]))
        self._shell = Shell(self._source)
        try:
            self._read(file)
        except Exception as error:  # Its text might quote the file.
            message = f"mcpscan failed here ({type(error).__name__})"
            self.diagnostics.append(Diagnostic("internal-error", file.path, None, message))

    def _read(self, file: ScriptFile) -> None:
        try:
            for script in scripts_in(file):
                self._run(script)
            self._run_written_scripts()
            self._shell.read_uncalled_functions()
        except Unreadable as error:
            if error.code == "syntax-error":
                # It is a template, or else the reader of configs reports it.
                self._shell.unparsed.append((file.text, error.line or 1))
            else:
                self.diagnostics.append(error.at(file.path))
        self._gather()

    def _run(self, script: Script) -> None:
        for name, value in script.variables.items():
            self._shell.variables.assign_text(name, with_variable_holes(value))
        self._shell.read(script.text, script.line)

    def _run_written_scripts(self) -> None:
        """An image's entry point is often written by its Dockerfile."""
        for path, output in list(self._shell.files.written):
            text = joined(output)[0]
            if output and (path.endswith(".sh") or re.match(r"#![^\n]*sh\b", text)):
                self._shell.read(text, output[0].line)

    def _source(self, written: str) -> str | None:
        path = Locator(self._tree, self._folders, ()).script(written)
        if path is None or path in self.sourced or not self._tree.has_file(path):
            return None
        if not host_commands().shell_files.match(posixpath.basename(path)):
            return None
        self.sourced.add(path)
        return to_text(self._tree.read(path, MAX_BYTES))

    def _gather(self) -> None:
        shell = self._shell
        run = [(found, command) for command in shell.commands for found in self._of(command)]
        # The host that is started with a file is the one that has its servers.
        readers = {found.file: found.host for found, _ in run if found.file}
        for path, output in shell.files.written:
            try:
                for found, line in written_servers(path, output):
                    host = readers.get(path) or found.host
                    self._add(found._replace(host=host), line, "script.written-config")
            except Unreadable as error:
                self.diagnostics.append(
                    Diagnostic(error.code, self._path, output[0].line, error.message)
                )
        has_written = bool(self.found)
        for found, command in run:
            if not (found.file and (has_written or self._is_committed(found.file))):
                self._add(found, command.line, "script.command", is_uncalled=command.is_uncalled)
        for line in {item.sighting.evidence.line for item in self.found.values()} & {
            *shell.cut_lines
        }:
            message = f"a command has more possible forms than the limit of {MAX_CHOICES}"
            self.diagnostics.append(Diagnostic("limit", self._path, line, message))
        if not self.diagnostics:
            self.diagnostics += list(self._unread_code())[:1]

    def _of(self, command: Command) -> list[Configured]:
        words = command.words
        host = host_commands().host_files.get(posixpath.basename(self._path))
        try:
            return configured_by_words([host, *words] if host and words[0] == "mcp" else words)
        except Unreadable as error:
            self.diagnostics.append(Diagnostic(error.code, self._path, command.line, error.message))
            return []

    def _is_committed(self, written: str) -> bool:
        path = Locator(self._tree, self._folders, ()).script(written)
        return path is not None and self._tree.has_file(path)

    def _unread_code(self) -> Iterator[Diagnostic]:
        rules = host_commands()
        for text, line in self._shell.unparsed:
            if rules.addition.search(text) and not self._has_found_in(text, line):
                message = "shell code that seems to configure a server cannot be parsed"
                yield Diagnostic(_UNRESOLVED, self._path, line, message)
        for words, line, given, _ in self._shell.commands:
            if _hands_on_an_addition(words):
                message = "a command that adds a server is given to a program that is not known"
                yield Diagnostic(_UNRESOLVED, self._path, line, message)
            code = " ".join([*words, given])
            names_map = any(key in code for key in rules.server_map_keys)
            is_edit = names_map and _ENTRY_KEY.search(code) and re.search(r"[^=!<>]=[^=]|:", code)
            if is_edit and not self.found and runner_name(words[0]) in rules.interpreters:
                message = (
                    "a script seems to write a server entry, with code that mcpscan cannot read"
                )
                yield Diagnostic(_UNRESOLVED, self._path, line, message)

    def _has_found_in(self, text: str, first_line: int) -> bool:
        """The grammar often makes out the commands within what it cannot parse as a whole."""
        lines = range(first_line, first_line + text.count("\n") + 1)
        return any(found.sighting.evidence.line in lines for found in self.found.values())

    def _add(self, found: Configured, line: int, rule: str, *, is_uncalled: bool = False) -> None:
        sighting = seal_launch(
            found.launch,
            tree=self._tree,
            folders=self._folders,
            method="config_files",
            rule=rule,
            place=Place(self._path, line),
            project=self._project,
            test=is_test(self._path),
            agent=host_agent(found.host, self._project, self._path),
        )
        # The forms of one command often differ only in what is of no interest.
        key = (
            line,
            sighting.identity,
            sighting.name,
            sighting.hidden_server,
            sighting.evidence.grants,
        )
        self.found.setdefault((*key, found.host), _Found(sighting, found.host, is_uncalled))


def _hands_on_an_addition(words: Sequence[str]) -> bool:
    """As in `retry "claude mcp add …"`, where `retry` is defined elsewhere."""
    rules = host_commands()
    return not rules.printers.match(runner_name(words[0])) and any(
        word.partition(" mcp add ")[0] in rules.hosts and " mcp add " in word for word in words[1:]
    )


def host_agent(host_id: str | None, project: str, path: str) -> Agent | None:
    """The agent for a host that the file `path` configures. None where that is no known host."""
    host = hosts().get(host_id or "")
    if host is None or host.kind != "host":
        return None
    agent_id = f"host:{host.id}:{project}"
    return Agent(agent_id, host.name, "host", host.id, project, path, 1, is_test(path))
