"""An inventory as a report, so that the same questions can be asked of a machine."""

from mcpscan.model.inventory import Inventory, Tool
from mcpscan.model.records import METHOD_WEIGHTS, ROOT_PROJECT, Agent, Edge, Evidence, Server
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
        servers=tuple(Server(tool.id, tool.identity, tool.name) for tool in tools),
        edges=tuple(_edge(hosts[tool.host], tool) for tool in tools),
        diagnostics=inventory.diagnostics,
        packages=inventory.packages,
    )


def _edge(host: Agent, tool: Tool) -> Edge:
    version = str(tool.metadata.get("package.version", "")) or None
    installed = Evidence("dependencies", "installed", tool.path, tool.line, version=version)
    evidence = tool.server.evidence if tool.server else installed
    weight = METHOD_WEIGHTS[evidence.method]
    return Edge(host.id, tool.id, weight, (evidence.method,), (), (evidence,))
