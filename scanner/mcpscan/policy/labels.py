"""The capabilities that the settings give to servers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import msgspec

from mcpscan.documents.validation import check
from mcpscan.model.errors import McpscanError
from mcpscan.model.records import DYNAMIC, Server
from mcpscan.policy.patterns import check_pattern, matches
from mcpscan.report.report import Report
from mcpscan.rulebook.catalog import catalog


def labelled(report: Report, settings: Mapping[str, Any], source: str) -> Report:
    """A label adds to what is known of a server, and takes nothing away."""
    capability: Any = Literal[catalog().capabilities]
    tables = msgspec.defstruct("Tables", [("capabilities", dict[str, list[capability]], {})])
    check(settings, tables, "the settings", source)
    labels = settings.get("capabilities", {})
    for number, pattern in enumerate(labels, 1):
        where = f"{source}: capabilities, entry {number}"
        if pattern.startswith(DYNAMIC):
            raise McpscanError(f"{where}: label what a dynamic server is deployed as")
        check_pattern(pattern, where)

    def with_labels(server: Server) -> Server:
        identities = server.identity, *server.deployed_as
        given = (names for p, names in labels.items() if any(matches(p, i) for i in identities))
        return replace(server, capabilities=tuple(sorted(set(server.capabilities).union(*given))))

    return replace(report, servers=tuple(map(with_labels, report.servers)))
