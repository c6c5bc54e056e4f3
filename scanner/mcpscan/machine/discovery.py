"""`mcpscan discover`: a machine in, an inventory out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import get_args

from mcpscan.identity.naming import describe_server
from mcpscan.identity.paths import starts_like_path
from mcpscan.machine.installed.commands import discover_commands
from mcpscan.machine.installed.configs import discover_configs
from mcpscan.machine.installed.extensions import discover_extensions
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.packages import discover_packages
from mcpscan.machine.installed.places import Machine
from mcpscan.model.inventory import Inventory, Tool, ToolType
from mcpscan.model.records import DYNAMIC
from mcpscan.rulebook.catalog import catalog

Discoverer = Callable[[Machine, Harvest], None]


def discover(machine: Machine, *, probe: bool = True, runtime: bool = False) -> Inventory:
    harvest = Harvest()
    for discoverer in _discoverers(machine, probe, runtime):
        with harvest.surviving(discoverer.__name__.removeprefix("discover_")):
            discoverer(machine, harvest)
    tools = _with_other_hosts(_with_versions(sorted(harvest.tools, key=_order)))
    diagnostics = sorted(set(harvest.diagnostics), key=lambda d: (d.path, d.line or 0, d.message))
    return Inventory(
        tools=tuple(_told_apart(tools)),
        file_flaws=tuple(sorted(set(harvest.file_flaws))),
        diagnostics=tuple(diagnostics),
        processes=harvest.processes,
    )


def _discoverers(machine: Machine, probe: bool, runtime: bool) -> Iterator[Discoverer]:
    """A later one may add to what an earlier one found."""
    yield discover_configs
    if "system" in machine.scopes:
        if probe:
            yield discover_commands
        yield discover_packages
        yield discover_extensions
    if runtime:
        from mcpscan.machine.installed.running import discover_running

        yield discover_running


def _order(tool: Tool) -> tuple[object, ...]:
    rank = get_args(ToolType).index(tool.type)
    return rank, tool.host, tool.scope != "system", tool.config_path, tool.name.lower(), tool.line


def _with_versions(tools: Sequence[Tool]) -> list[Tool]:
    """A coding agent has the version of its program. The one on the PATH counts first."""
    versions = {
        tool.host: str(tool.metadata[key])
        for key in ("package.version", "binary.version")
        for tool in tools
        if tool.type == "cli_tool" and key in tool.metadata
    }
    return [
        replace(t, agent=t.agent._replace(version=versions.get(t.host))) if t.agent else t
        for t in tools
    ]


def _with_other_hosts(tools: Sequence[Tool]) -> Iterator[Tool]:
    hosts: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for tool in filter(_is_in_use, tools):
        hosts[_server_key(tool)].add(tool.host)
    for tool in tools:
        others = hosts[_server_key(tool)] - {tool.host} if _is_in_use(tool) else ()
        yield tool.noting({"discovery.other_hosts": ",".join(sorted(others))}) if others else tool


def _is_in_use(tool: Tool) -> bool:
    server = tool.server
    return bool(server and server.identity != DYNAMIC and server.evidence.method != "dependencies")


def _server_key(tool: Tool) -> tuple[str, str | None]:
    identity = tool.identity
    if not identity.startswith("url:") and catalog().server(identity):
        return describe_server(identity, None).name, None
    is_relative = identity.startswith("local:") and not starts_like_path(identity[len("local:") :])
    return identity, tool.project if is_relative else None


def _told_apart(tools: Iterable[Tool]) -> Iterator[Tool]:
    """An id ignores letter case, and a list of servers may repeat a name."""
    seen: Counter[str] = Counter()
    for tool in tools:
        while seen[tool.id]:
            seen[tool.id] += 1
            tool = replace(tool, name=f"{tool.name}~{seen[tool.id]}")
        seen[tool.id] += 1
        yield tool
