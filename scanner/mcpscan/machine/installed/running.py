"""Marks the servers that are running, and adds those that nothing on the machine declares."""

import posixpath
from collections.abc import Sequence

from mcpscan.identity.naming import describe_server, is_local
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.places import Machine
from mcpscan.machine.processes.links import Link, Observer
from mcpscan.machine.processes.servers import same_server
from mcpscan.machine.processes.table import ProcessTable
from mcpscan.model.inventory import ServerDetails, Tool, host_key
from mcpscan.tree.listing import shown

_NO_HOST = "runtime"


def discover_running(machine: Machine, harvest: Harvest) -> None:
    declared = {index: _identity(tool) for index, tool in enumerate(harvest.tools) if tool.server}
    table = ProcessTable()
    observer = Observer(machine.project, set(declared.values()))
    added: dict[tuple[str, str], Tool] = {}
    for link in observer.links(table, everywhere="system" in machine.scopes):
        host = host_key(link.client.host or _NO_HOST)
        matching = [i for i, known in declared.items() if same_server(known, link.identities)]
        # Any program may talk to an address that a remote server shares with other sites.
        if link.is_connection and host == _NO_HOST and not is_local(link.identities[0]):
            continue
        for index in _of_host(harvest.tools, matching, host):
            harvest.tools[index] = harvest.tools[index].noting({"runtime.running": True})
        if not link.is_connection and not any(_declares(harvest.tools[i]) for i in matching):
            added.setdefault((host, link.identities[0]), _undeclared(machine, link, host))
    harvest.tools += [tool for tool in added.values() if tool.scope in machine.scopes]
    harvest.processes = table.counts()


def _identity(tool: Tool) -> str:
    """A project's script, by its whole path."""
    kind, _, path = tool.identity.partition(":")
    if kind == "local" and tool.project:
        return f"local:{posixpath.normpath(posixpath.join(tool.project, path))}"
    return tool.identity


def _of_host(tools: Sequence[Tool], indexes: list[int], host: str) -> list[int]:
    own = [index for index in indexes if tools[index].host == host]
    return [i for i in own if tools[i].enabled is not False] or own or indexes


def _declares(tool: Tool) -> bool:
    """To be installed is not to be declared."""
    return tool.server is not None and tool.server.evidence.method != "dependencies"


def _undeclared(machine: Machine, link: Link, host: str) -> Tool:
    identity = link.identities[0]
    return Tool(
        describe_server(identity, None).name,
        "mcp_server",
        "project" if link.in_root else "system",
        host,
        shown(link.client.program),
        project=shown(machine.project) if link.in_root else None,
        server=ServerDetails(identity, link.evidence),
        metadata={"runtime.running": True, "runtime.undeclared": True},
    )
