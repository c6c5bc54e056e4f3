"""What policies are told about a server, wherever it was seen."""

from mcpscan.identity.naming import is_local
from mcpscan.model.records import Evidence, Server
from mcpscan.policy.approval import Approvals, Use
from mcpscan.policy.environment import Facts
from mcpscan.report.pins import is_exact, packages_of
from mcpscan.rulebook.catalog import catalog


def server_facts(server: Server, evidence: Evidence, approvals: Approvals, use: Use) -> Facts:
    identity, known = server.identity, catalog().server(server.identity)
    packages = list(packages_of(identity, evidence))
    return {
        "aitool.name": server.name,
        "aitool.type": "mcp_server",
        "aitool.path": evidence.path,
        "aitool.disabled": evidence.is_off,
        "aitool.approved": approvals.approves(use),
        "aitool.allow_list_set": approvals.lists_servers,
        "mcp.identity": identity,
        "mcp.transport": evidence.transport or "",
        "mcp.command": evidence.command or "",
        "mcp.args": evidence.args,
        "mcp.url": evidence.url or "",
        "mcp.target": evidence.target or "",
        "mcp.grants": evidence.grants,
        "mcp.deployed_as": server.deployed_as,
        "mcp.loopback": identity.startswith("url:") and is_local(identity),
        "mcp.version": evidence.version or "",
        "mcp.pinned": bool(packages) and all(is_exact(*package) for package in packages),
        "mcp.registry": evidence.registry or "",
        "mcp.bridge": evidence.bridge or "",
        "mcp.bridge_version": evidence.bridge_version or "",
        "mcp.env_var_names": evidence.env_var_names,
        "mcp.header_names": evidence.header_names,
        "mcp.credentials": tuple(sorted({found.name for found in evidence.credentials})),
        "mcp.literal_credentials": tuple(
            f"{name} ({location})"
            for name, location, source in evidence.credentials
            if source == "literal"
        ),
        "mcp.allowed_tools": evidence.allowed_tools or (),
        "mcp.tools_restricted": evidence.allowed_tools is not None,
        "mcp.approval": evidence.approval or "",
        "mcp.capabilities": server.capabilities,
        "mcp.known": known is not None,
        "mcp.archived": known is not None and known.archived,
        "mcp.successor": (known and known.successor) or "",
        "meta": (("evidence.method", evidence.method), ("evidence.rule", evidence.rule)),
    }
