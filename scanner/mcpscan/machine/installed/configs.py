"""Discovers the servers in hosts' configs, and the hosts themselves as coding agents."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mcpscan.extract.configs.found import Entry
from mcpscan.extract.instructions import MAX_INSTRUCTION_BYTES, flaws_in
from mcpscan.identity.naming import describe_server
from mcpscan.identity.resources import seal_folder, seal_resources
from mcpscan.identity.seal import seal_name
from mcpscan.identity.sighting import seal_launch
from mcpscan.machine.installed.disk import UnlistedTree, file_metadata, others_can_write, read_file
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.host_files import HostFile, host_files
from mcpscan.machine.installed.places import Machine, glob_under, place_of
from mcpscan.model.flaws import FileFlaw
from mcpscan.model.inventory import AgentDetails, Scope, ServerDetails, Tool, host_key
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.rulebook.dialects import Host
from mcpscan.rulebook.hosts import hosts
from mcpscan.tree.listing import shown


def discover_configs(machine: Machine, harvest: Harvest) -> None:
    files = host_files(machine, harvest)
    for file in files:
        if _is_wanted(machine, file):
            with harvest.surviving(file.path):
                harvest.tools += _servers(machine, file)
                _check_mode(file.path, harvest)
    instructions = set(_instructions_in(machine.project, _shared_globs(machine)))
    for host in hosts().values():
        if host.kind == "host":
            own = [f for f in files if f.config.host == host and not f.section and _shows_host(f)]
            with harvest.surviving(host.id):
                for agent, paths in _agents(machine, host, own):
                    harvest.tools.append(agent)
                    instructions.update(paths)
    for path in sorted(instructions):
        with harvest.surviving(path):
            _check_mode(path, harvest)
            harvest.file_flaws += flaws_in(shown(path), read_file(path, MAX_INSTRUCTION_BYTES))


def _is_wanted(machine: Machine, file: HostFile) -> bool:
    """Other projects' entries belong to the whole inventory, and to neither scope alone."""
    if file.project is None:
        return "system" in machine.scopes
    is_this_project = place_of(file.project) == place_of(machine.project)
    return "project" in machine.scopes and (is_this_project or "system" in machine.scopes)


def _check_mode(path: str, harvest: Harvest) -> None:
    if others_can_write(path):
        harvest.file_flaws.append(FileFlaw(shown(path), 1, "writable"))


def _servers(machine: Machine, file: HostFile) -> Iterator[Tool]:
    config = file.config
    entries = [*config.entries, *(entry for agent in config.agents for entry in agent.entries)]
    metadata = file_metadata(file.path) if entries else {}
    section = None if file.section is None else seal_folder(file.section)
    for entry in entries:
        name, details = _sealed(machine, file, entry)
        ignored = {"discovery.ignored_by_host": True} if entry.ignored_by_host else {}
        yield Tool(
            name,
            "mcp_server",
            "system" if file.project is None else "project",
            host_key(config.host.id),
            shown(file.path) if section is None else f"{shown(file.path)}#{section}",
            entry.place.line,
            section if file.level else shown(machine.project),
            details.evidence.enabled,
            details,
            metadata={**metadata, **ignored},
        )


def _sealed(machine: Machine, file: HostFile, entry: Entry) -> tuple[str, ServerDetails]:
    launch = entry.launch
    if entry.ignored_by_host and launch.enabled:
        launch = replace(launch, enabled=None)
    sighting = seal_launch(
        launch,
        tree=None if file.level else UnlistedTree(machine.project),
        folders=[file.config.source.folder],
        method="config_files",
        rule=f"config.{file.config.dialect.id}",
        place=entry.place,
        project=ROOT_PROJECT,
    )
    evidence = replace(sighting.evidence, switch_ignored=entry.switch_ignored)
    resources = seal_resources(entry.allowed_resources)
    name = sighting.name or describe_server(sighting.identity, None).name
    return name, ServerDetails(sighting.identity, evidence, resources)


def _shows_host(file: HostFile) -> bool:
    config = file.config
    says_something = config.entries or config.agents or config.permission_mode or config.model
    return bool(says_something or not (config.dialect.general or config.dialect.sniff))


def _agents(
    machine: Machine, host: Host, files: Sequence[HostFile]
) -> Iterator[tuple[Tool, list[str]]]:
    """The host at each scope at which something shows it, with its instruction files."""
    user_files = [file for file in files if file.level]
    instructions = list(filter(os.path.isfile, machine.find(host.user_instructions, host.moved_by)))
    folders = machine.find([host.home_folder] if host.home_folder else [], host.moved_by)
    signs = [*_paths(user_files), *folders, *instructions]
    if signs and "system" in machine.scopes:
        yield _agent(machine, host, "system", signs[0], user_files, instructions), instructions
    if "project" in machine.scopes:
        own, shared = (
            [path for path in _instructions_in(machine.project, globs) if path not in instructions]
            for globs in (host.instructions, host.shared_instructions)
        )
        project_files = [file for file in files if not file.level]
        signs = [*_paths(project_files), *own, *(shared if signs else ())]
        if signs:
            yield (
                _agent(machine, host, "project", signs[0], project_files, own + shared),
                own + shared,
            )


def _paths(files: Sequence[HostFile]) -> list[str]:
    """The one that sets the permission mode comes first, since a finding on it points there."""
    ranked = sorted(files, key=lambda f: (f.level == "user_ignored", not f.config.dialect.model))
    deciding = [
        f for f in reversed(files) if f.config.permission_mode and f.level != "user_ignored"
    ]
    return [file.path for file in (*deciding, *ranked)]


def _agent(
    machine: Machine,
    host: Host,
    scope: Scope,
    path: str,
    files: Sequence[HostFile],
    instructions: Sequence[str],
) -> Tool:
    configs = [file.config for file in reversed(files) if file.level != "user_ignored"]
    variables = {name for name, value in machine.environ.items() if value}
    variables.update(name for config in configs for name in config.environment)
    details = AgentDetails(
        permission_mode=next(
            (seal_name(c.permission_mode) for c in configs if c.permission_mode), None
        ),
        instruction_files=tuple(map(shown, instructions)),
        model=next((seal_name(config.model) for config in configs if config.model), None),
        api_key_env_name=next((name for name in host.api_key_variables if name in variables), None),
    )
    return Tool(
        host.name,
        "coding_agent",
        scope,
        host_key(host.id),
        shown(path),
        project=shown(machine.project) if scope == "project" else None,
        agent=details,
        metadata=file_metadata(path),
    )


def _shared_globs(machine: Machine) -> list[str]:
    """A shared file is checked even where no host that reads it was found."""
    wanted = hosts().values() if "project" in machine.scopes else ()
    return sorted({glob for host in wanted for glob in host.shared_instructions})


def _instructions_in(folder: str, globs: Sequence[str]) -> list[str]:
    return [path for glob in globs for path in glob_under(folder, glob) if os.path.isfile(path)]
