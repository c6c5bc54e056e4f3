"""The published JSON, written field by field so that a refactoring cannot change it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mcpscan.report.explanation_json import explanation_to_dict
from mcpscan.report.report import SCHEMA_VERSION, Coverage, Report

if TYPE_CHECKING:
    from mcpscan.model.diagnostics import Diagnostic
    from mcpscan.model.findings import Changes, EdgeChange, Finding
    from mcpscan.model.flaws import FileFlaw
    from mcpscan.model.live import ProcessCounts
    from mcpscan.model.records import Agent, Edge, Evidence, Place, Repository, Sdk, Server

Json = dict[str, Any]


def report_to_dict(report: Report) -> Json:
    return {
        "schema_version": SCHEMA_VERSION,
        "agents": [_agent(agent) for agent in report.agents],
        "servers": [_server(server) for server in report.servers],
        "edges": [_edge(edge) for edge in report.edges],
        "delegations": [{"agent": item.agent, "to": item.to} for item in report.delegations],
        "sdks": [_sdk(sdk) for sdk in report.sdks],
        "findings": [_finding(finding) for finding in report.findings],
        "diagnostics": [diagnostic_to_dict(diagnostic) for diagnostic in report.diagnostics],
        "coverage": _coverage(report.coverage),
        **({"changes": _changes(report.changes)} if report.changes else {}),
        **_if_set("repositories", [_repository(item) for item in report.repositories]),
        **_if_set("file_flaws", [flaw_to_dict(flaw) for flaw in report.file_flaws]),
    }


def _if_set(key: str, value: object) -> Json:
    return {key: value} if value else {}


def _repository(item: Repository) -> Json:
    return {"name": item.name, "commit": item.commit, "status": item.status, "error": item.error}


def _agent(agent: Agent) -> Json:
    return {
        "id": agent.id,
        "name": agent.name,
        "kind": agent.kind,
        "framework": agent.framework,
        "project": agent.project,
        "path": agent.path,
        "line": agent.line,
        "test": agent.test,
        "permission_mode": agent.permission_mode,
        **_if_set("repository", agent.repository),
    }


def _server(server: Server) -> Json:
    return {
        "id": server.id,
        "identity": server.identity,
        "name": server.name,
        "purl": server.purl,
        "capabilities": list(server.capabilities),
        "reason": server.reason,
        "likely": server.likely,
        **_if_set("repository", server.repository),
    }


def _edge(edge: Edge) -> Json:
    return {
        "agent": edge.agent,
        "server": edge.server,
        "confidence": edge.confidence,
        "methods": list(edge.methods),
        "tools": list(edge.tools),
        "evidence": [_evidence(item) for item in edge.evidence],
        **_if_set("undeclared", edge.undeclared),
    }


def _evidence(item: Evidence) -> Json:
    return {
        "method": item.method,
        "rule": item.rule,
        "path": item.path,
        "line": item.line,
        "test": item.test,
        "trace": [_place(step) for step in item.trace],
        **launch_to_dict(item),
        **_if_set("repository", item.repository),
    }


def launch_to_dict(item: Evidence) -> Json:
    return {
        "transport": item.transport,
        "command": item.command,
        "args": list(item.args),
        "url": item.url,
        "version": item.version,
        "enabled": item.enabled,
        "env_var_names": list(item.env_var_names),
        "header_names": list(item.header_names),
        "allowed_tools": None if item.allowed_tools is None else list(item.allowed_tools),
        "approval": item.approval,
        "approved_tools": list(item.approved_tools),
        "credentials": [
            {"name": credential.name, "location": credential.location, "source": credential.source}
            for credential in item.credentials
        ],
        "registry": item.registry,
        "bridge": item.bridge,
        "bridge_version": item.bridge_version,
    }


def _place(place: Place) -> Json:
    return {"path": place.path, "line": place.line}


def verdict_to_dict(finding: Finding) -> Json:
    return {
        "id": finding.id,
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "path": finding.path,
        "line": finding.line,
        "title": finding.title,
        "remediation": finding.remediation,
        "cwe": list(finding.cwe),
    }


def _finding(finding: Finding) -> Json:
    written, error = finding.explanation, finding.explanation_error
    return {
        **verdict_to_dict(finding),
        "agent": finding.agent,
        "server": finding.server,
        "related": [_place(place) for place in finding.related],
        "new": finding.new,
        "suppressed": finding.suppressed,
        **({"explanation": explanation_to_dict(written)} if written else {}),
        **({"explanation_error": error} if error else {}),
    }


def _changes(changes: Changes) -> Json:
    return {
        "base": changes.base,
        "added": [_edge_change(change) for change in changes.added],
        "removed": [_edge_change(change) for change in changes.removed],
        "changed": [_edge_change(change) for change in changes.changed],
    }


def _edge_change(change: EdgeChange) -> Json:
    return {
        "agent": change.agent,
        "server": change.server,
        "agent_name": change.agent_name,
        "identity": change.identity,
        "path": change.path,
        "line": change.line,
        "test": change.test,
        "differences": [
            {"field": item.field, "before": list(item.before), "after": list(item.after)}
            for item in change.differences
        ],
    }


def _sdk(sdk: Sdk) -> Json:
    return {
        "name": sdk.name,
        "identity": sdk.identity,
        "version": sdk.version,
        "role": sdk.role,
        "path": sdk.path,
        "line": sdk.line,
    }


def diagnostic_to_dict(diagnostic: Diagnostic) -> Json:
    return {
        "code": diagnostic.code,
        "path": diagnostic.path,
        "line": diagnostic.line,
        "message": diagnostic.message,
    }


def flaw_to_dict(flaw: FileFlaw) -> Json:
    return {"kind": flaw.kind, "path": flaw.path, "line": flaw.line}


def counts_to_dict(counts: ProcessCounts) -> Json:
    return {"read": counts.read, "vanished": counts.vanished, "unreadable": counts.unreadable}


def _coverage(coverage: Coverage) -> Json:
    return {
        "methods": list(coverage.methods),
        "min_confidence": coverage.min_confidence,
        "files_listed": coverage.files_listed,
        "files_read": dict(coverage.files_read),
        "settings_file": coverage.settings_file,
        "exclude": list(coverage.exclude),
        "excluded_count": coverage.excluded_count,
        **_if_set("processes", coverage.processes and counts_to_dict(coverage.processes)),
    }
