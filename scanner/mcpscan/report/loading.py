"""Reads saved reports, inventories and explanations. A later release's fields are passed over."""

import json
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from mcpscan.documents.validation import Invalid
from mcpscan.model.errors import McpscanError
from mcpscan.model.explanations import Explanation
from mcpscan.model.inventory import Inventory, Tool
from mcpscan.model.publishing import record_label
from mcpscan.report.json_types import read_record
from mcpscan.report.ordering import in_order
from mcpscan.report.report import Report
from mcpscan.report.resealing import resealed, resealed_inventory
from mcpscan.report.saving import SCHEMA_VERSION
from mcpscan.tree.decoding import to_text

_Saved = TypeVar("_Saved")


def load_report(path: Path) -> Report:
    return load_saved(path, report_from_dict)


def load_saved(path: Path, read: Callable[[object], _Saved]) -> _Saved:
    try:
        return read(json.loads(to_text(path.read_bytes())))
    except OSError as error:
        raise McpscanError(f"{path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise McpscanError(f"{path}:{error.lineno}: not valid JSON") from None
    except (RecursionError, ValueError):
        raise McpscanError(f"{path}: not valid JSON") from None
    except McpscanError as error:
        raise McpscanError(f"{path}: {error}") from None


def report_from_dict(data: object) -> Report:
    absent: set[str] = set()
    report: Report = _read_document(data, Report, absent)
    for problem in _broken_links(report):
        raise McpscanError(f"not a valid report: {problem}")
    return in_order(resealed(replace(report, unrecorded=(*report.unrecorded, *absent))))


def is_inventory(data: object) -> bool:
    return isinstance(data, dict) and "tools" in data and "edges" not in data


def inventory_from_dict(data: object) -> Inventory:
    """Findings and risks are left to a new audit."""
    inventory = resealed_inventory(_read_document(data, Inventory))
    for number, tool in enumerate(inventory.tools):
        if tool.type == "mcp_server" and tool.server is None:
            raise McpscanError(f"not a valid inventory: tools[{number}].mcp_server is missing")
    return replace(inventory, tools=tuple(map(_with_located_evidence, inventory.tools)))


def explanation_from_dict(data: object) -> Explanation:
    """Not yet sealed."""
    explanation: Explanation = _read(data, Explanation)
    return explanation


def _read_document(data: object, document: type, absent: set[str] | None = None) -> Any:
    label = record_label(document)
    version = data.get("schema_version") if isinstance(data, dict) else SCHEMA_VERSION
    if type(version) is not int:
        problem = "is missing" if version is None else "must be a whole number"
        raise McpscanError(f"not a valid {label}: schema_version {problem}")
    if version != SCHEMA_VERSION:
        raise McpscanError(
            f"the {label} has schema version {version}, and this mcpscan reads {SCHEMA_VERSION}"
        )
    return _read(data, document, absent)


def _read(data: object, record: type, absent: set[str] | None = None) -> Any:
    try:
        return read_record(data, record, absent)
    except Invalid as error:
        problem = error.faults[0].describe("the document")
        raise McpscanError(f"not a valid {record_label(record)}: {problem}") from None


def _broken_links(report: Report) -> Iterator[str]:
    """What no one field's type can say."""
    agents, servers = [a.id for a in report.agents], [s.id for s in report.servers]
    definitions = [definition.id for definition in report.definitions]
    listings: dict[str, Sequence[Hashable]] = {
        "agents": agents,
        "servers": servers,
        "edges": [(edge.agent, edge.server) for edge in report.edges],
    }
    for name, keys in listings.items():
        if len(set(keys)) < len(keys):
            yield f"{name} lists an entry twice"
    if not set(agents).isdisjoint(servers):
        yield "servers has an id that an agent has too"
    links: list[tuple[str, str, Collection[str | None], str]] = [
        ("edges", "agent", set(agents), "an agent"),
        ("edges", "server", set(servers), "a server"),
        ("delegations", "agent", set(agents), "an agent"),
        ("delegations", "to", set(agents), "an agent"),
        ("servers", "definition", {None, *definitions}, "a definition"),
    ]
    for listing, field, ids, what in links:
        for number, item in enumerate(getattr(report, listing)):
            if getattr(item, field) not in ids:
                yield f"{listing}[{number}].{field} is not the id of {what} in the report"


def _with_located_evidence(tool: Tool) -> Tool:
    if tool.server is None:
        return tool
    evidence = replace(tool.server.evidence, path=tool.path, line=tool.line, enabled=tool.enabled)
    return replace(tool, server=tool.server._replace(evidence=evidence))
