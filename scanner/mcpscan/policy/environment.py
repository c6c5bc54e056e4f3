"""The one vocabulary of policies. In it nothing is null: what is absent has its type's zero."""

from collections.abc import Hashable, Mapping, Set
from typing import Literal

Kind = Literal["string", "bool", "number", "list", "map", "map of lists"]
# Lists are tuples and maps are tuples of pairs, so that like subjects can share one verdict.
Facts = Mapping[str, Hashable]

FIELDS: dict[str, Kind] = {
    "aitool.name": "string",
    "aitool.type": "string",
    "aitool.scope": "string",
    "aitool.host": "string",
    "aitool.path": "string",
    "aitool.test": "bool",
    "aitool.disabled": "bool",
    "aitool.approved": "bool",
    "aitool.allow_list_set": "bool",
    "aitool.risk": "number",
    "mcp.identity": "string",
    "mcp.transport": "string",
    "mcp.command": "string",
    "mcp.args": "list",
    "mcp.url": "string",
    "mcp.target": "string",
    "mcp.grants": "list",
    "mcp.deployed_as": "list",
    "mcp.loopback": "bool",
    "mcp.version": "string",
    "mcp.pinned": "bool",
    "mcp.registry": "string",
    "mcp.bridge": "string",
    "mcp.bridge_version": "string",
    "mcp.env_var_names": "list",
    "mcp.header_names": "list",
    "mcp.credentials": "list",
    "mcp.literal_credentials": "list",
    "mcp.allowed_tools": "list",
    "mcp.tools_restricted": "bool",
    "mcp.approval": "string",
    "mcp.capabilities": "list",
    "mcp.defined": "bool",
    "mcp.tools": "list",
    "mcp.steered": "list",
    "mcp.known": "bool",
    "mcp.archived": "bool",
    "mcp.successor": "string",
    "mcp.advisories": "list",
    "agent.name": "string",
    "agent.kind": "string",
    "agent.framework": "string",
    "agent.permission_mode": "string",
    "agent.capabilities": "list",
    "agent.model": "string",
    "agent.api_key_env_name": "string",
    "edge.confidence": "number",
    "edge.methods": "list",
    "edge.tools": "list",
    "edge.test": "bool",
    "edge.undeclared": "bool",
    "change.added": "bool",
    "change.enabled": "bool",
    "change.tools_widened": "bool",
    "change.approval_loosened": "bool",
    "change.new_target": "bool",
    "change.unpinned": "bool",
    "change.grants": "list",
    "change.restrictions": "list",
    "change.credentials": "list",
    "change.deployed_as": "list",
    "change.opened": "bool",
    "change.effects": "list",
    "delegation.server": "string",
    "delegation.via": "string",
    "delegation.approved": "bool",
    "delegation.approved_for_delegate": "bool",
    "reach.identities": "list",
    "reach.capabilities": "map of lists",
    "reach.steered": "map of lists",
    "reach.can": "list",
    "reach.unclassified": "list",
    "definition.name": "string",
    "definition.open": "bool",
    "definition.closed": "bool",
    "definition.transports": "list",
    "definition.tools": "list",
    "definition.effects": "map of lists",
    "definition.capabilities": "list",
    "definition.steered": "list",
    "definition.followed": "bool",
    "effect.kind": "string",
    "effect.steered": "bool",
    "effect.tools": "list",
    "sdk.identity": "string",
    "sdk.version": "string",
    "sdk.advisories": "list",
    "release.identity": "string",
    "release.version": "string",
    "release.role": "string",
    "release.malware": "list",
    "release.deprecated": "bool",
    "release.scorecard": "number",
    "unread.code": "string",
    "unread.reason": "string",
    "unresolved.reason": "string",
    "file.flaw": "string",
    "meta": "map",
}

# A policy that reads one of these groups is asked about that sort of subject and no other. The
# rest are asked about tools, so that `mcp.transport != "stdio"` never fires on a library.
OWN_SUBJECTS = (
    "reach",
    "release",
    "delegation",
    "sdk",
    "unread",
    "unresolved",
    "file",
    "definition",
    "effect",
)
TOOLS = "tools"

_ZEROS: dict[Kind, Hashable] = {"string": "", "bool": False, "number": 0.0}
ABSENT: Facts = {name: _ZEROS.get(kind, ()) for name, kind in FIELDS.items()}


def subjects_read(groups: Set[str]) -> str:
    """The sort of subject that has these groups of fields. Raises ValueError if none has all."""
    own = set(groups).intersection(OWN_SUBJECTS)
    if "effect" in own:
        # An effect comes with the facts of its definition.
        own.discard("definition")
    if len(own) > 1 or (own and "mcp" in groups):
        raise ValueError(f"read only one of mcp, {', '.join(OWN_SUBJECTS)}")
    return own.pop() if own else TOOLS
