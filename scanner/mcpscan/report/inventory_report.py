"""An inventory as a report, so that the same questions can be asked of a machine."""

from mcpscan.model.inventory import Inventory, Tool
from mcpscan.model.records import METHOD_WEIGHTS, ROOT_PROJECT, Agent, Edge, Evidence, Server
from mcpscan.report.package_uses import Named, named_by
from mcpscan.report.report import Report


def as_report(inventory: Inventory) -> Report:
    """Each host is an agent, and each tool that has an identity is a server with the tool's id."""
    tools = [tool for tool in inventory.tools if tool.identity]
    hosts = {
        tool.host: Agent(f"host:{tool.host}", tool.host, "host", None, ROOT_PROJECT, tool.path, 1)
        for tool in tools
    }
    return Report(
        agents=tuple(hosts.values()),
        servers=tuple(map(_server, tools)),
        edges=tuple(_edge(hosts[tool.host], tool) for tool in tools),
        diagnostics=inventory.diagnostics,
        packages=inventory.packages,
    )


def packages_run_by(tool: Tool) -> list[Named]:
    return list(named_by(_server(tool), _evidence(tool))) if tool.identity else []


def _server(tool: Tool) -> Server:
    return Server(tool.id, tool.identity, tool.name)


def _evidence(tool: Tool) -> Evidence:
    if tool.server:
        return tool.server.evidence
    version = str(tool.metadata.get("package.version", "")) or None
    return Evidence("dependencies", "installed", tool.path, tool.line, version=version)


def _edge(host: Agent, tool: Tool) -> Edge:
    method = (evidence := _evidence(tool)).method
    return Edge(host.id, tool.id, METHOD_WEIGHTS[method], (method,), (), (evidence,))
