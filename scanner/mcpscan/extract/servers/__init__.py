"""The MCP servers that source code builds, what their tools do, and what agents' own tools do."""

from mcpscan.index.codebase import Codebase
from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.extraction import Extraction

__all__ = ["add_servers"]


def add_servers(codebase: Codebase, code: Extraction, configs: Extraction, jobs: int = 1) -> None:
    """Adds to `code`. Both extractions say which scripts and modules some client starts."""
    if not codebase.files:
        return
    from mcpscan.extract.servers.scheduling import scan_projects

    reported = {found.path for found in code.diagnostics if found.code in UNREAD_CODES}
    for part in scan_projects(codebase, [code, configs], jobs):
        code.definitions += part.definitions
        code.agents += part.agents
        code.program_capabilities += part.program_capabilities
        code.diagnostics += (found for found in part.diagnostics if found.path not in reported)
