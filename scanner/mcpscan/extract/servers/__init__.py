"""The MCP servers that source code builds, what their tools do, and what agents' own tools do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.extraction import Extraction

if TYPE_CHECKING:
    from mcpscan.index.program import ProgramIndex

__all__ = ["add_servers"]


def add_servers(
    indexes: list[ProgramIndex], code: Extraction, configs: Extraction, jobs: int = 1
) -> None:
    """Adds to `code`. Both extractions say which scripts and modules some client starts."""
    if not indexes:
        return
    from mcpscan.extract.servers.scheduling import scan_projects

    reported = {found.path for found in code.diagnostics if found.code in UNREAD_CODES}
    for part in scan_projects(indexes, [code, configs], jobs):
        code.definitions += part.definitions
        code.agents += part.agents
        code.program_capabilities += part.program_capabilities
        code.diagnostics += (found for found in part.diagnostics if found.path not in reported)
