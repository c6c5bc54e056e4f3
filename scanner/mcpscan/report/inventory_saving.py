"""Written field by field so that a refactoring cannot change it."""

from mcpscan.model.findings import Finding
from mcpscan.model.inventory import AgentDetails, Inventory, ServerDetails, Tool
from mcpscan.report.saving import (
    Json,
    counts_to_dict,
    diagnostic_to_dict,
    flaw_to_dict,
    launch_to_dict,
    verdict_to_dict,
)

SCHEMA_VERSION = 1


def inventory_to_dict(inventory: Inventory) -> Json:
    return {
        "schema_version": SCHEMA_VERSION,
        "tools": [_tool(tool) for tool in inventory.tools],
        "file_flaws": [flaw_to_dict(flaw) for flaw in inventory.file_flaws],
        "findings": [_finding(finding) for finding in inventory.findings],
        "diagnostics": [diagnostic_to_dict(item) for item in inventory.diagnostics],
        "processes": inventory.processes and counts_to_dict(inventory.processes),
    }


def _tool(tool: Tool) -> Json:
    reasons = [{"factor": r.factor, "points": r.points, "reason": r.reason} for r in tool.risk]
    return {
        "id": tool.id,
        "source_id": tool.source_id,
        "name": tool.name,
        "type": tool.type,
        "scope": tool.scope,
        "host": tool.host,
        "config_path": tool.config_path,
        "line": tool.line,
        "project": tool.project,
        "enabled": tool.enabled,
        "mcp_server": tool.server and _server(tool.server),
        "agent": tool.agent and _agent(tool.agent),
        "metadata": dict(sorted(tool.metadata.items())),
        "risk": {"score": tool.risk_score, "reasons": reasons},
    }


def _server(server: ServerDetails) -> Json:
    launch, resources = launch_to_dict(server.evidence), server.allowed_resources
    del launch["enabled"]
    return {
        "identity": server.identity,
        "method": server.evidence.method,
        "rule": server.evidence.rule,
        **launch,
        "allowed_resources": None if resources is None else list(resources),
    }


def _agent(agent: AgentDetails) -> Json:
    return {
        "version": agent.version,
        "permission_mode": agent.permission_mode,
        "instruction_files": list(agent.instruction_files),
        "model": agent.model,
        "api_key_env_name": agent.api_key_env_name,
    }


def _finding(finding: Finding) -> Json:
    tool = finding.server or finding.agent
    return {**verdict_to_dict(finding), "tool": tool, "suppressed": finding.suppressed}
