"""Gathers like findings into topics, each of which takes one call.

A topic's facts are picked field by field from a report that is sealed once more. They hold no
path, line or id, so moving code costs no new call.
"""

import json
import posixpath
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from mcpscan.identity.seal import seal_name
from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.model.records import Agent, Evidence, Server
from mcpscan.report.report import Report
from mcpscan.report.resealing import resealed
from mcpscan.rulebook.data import load_builtin

Json = dict[str, Any]
# So that a prompt and its reply fit the 4,096 tokens that Ollama gives a model by default.
_MAX_CASES, _MAX_CASES_LENGTH = 8, 3000
_MAX_ITEMS, _MAX_TEXT = 12, 600


class Topic(NamedTuple):
    # Positions in the report's findings.
    findings: list[int]
    facts: Json


def topics_of(report: Report, chosen: Iterable[int], code_language: str | None) -> list[Topic]:
    """The most severe first, and among those the ones that can fail a gate."""
    facts = _Facts(resealed(report), code_language)
    findings = facts.report.findings
    topics: list[Topic] = []
    filling: dict[str, Topic] = {}
    homes: dict[str, Topic] = {}
    for index in sorted(chosen, key=lambda index: _urgency(findings[index])):
        setting, case = facts.of(findings[index])
        kind, whole = json.dumps(setting), json.dumps([setting, case])
        if whole not in homes:
            if kind not in filling or not _has_room(filling[kind].facts["cases"], case):
                filling[kind] = Topic([], {**setting, "cases": []})
                topics.append(filling[kind])
            filling[kind].facts["cases"].append(case)
            homes[whole] = filling[kind]
        homes[whole].findings.append(index)
    for topic in topics:
        topic.facts["cases"].sort(key=json.dumps)
    return topics


def _urgency(finding: Finding) -> tuple[int, bool]:
    return -SEVERITIES.index(finding.severity), not finding.counts


def _has_room(cases: Sequence[Json], case: Json) -> bool:
    return len(cases) < _MAX_CASES and len(json.dumps([*cases, case])) <= _MAX_CASES_LENGTH


class _Facts:
    def __init__(self, report: Report, code_language: str | None) -> None:
        self.report = report
        self._code_language = code_language
        self._agents = {agent.id: agent for agent in report.agents}
        self._servers = {server.id: server for server in report.servers}
        self._evidence = {
            (edge.agent, edge.server, item.path, item.line): item
            for edge in report.edges
            for item in reversed(edge.evidence)
        }
        self._built_at = {
            (part.path, part.line): definition
            for definition in report.definitions
            for part in _parts_of(definition)
        }
        self._languages = {
            suffix: language
            for language, suffixes in load_builtin("explain/languages.yaml").items()
            for suffix in suffixes
        }

    def of(self, finding: Finding) -> tuple[Json, Json]:
        """What like findings have in common, and what may differ between them."""
        agent = self._agents.get(finding.agent or "")
        server = self._servers.get(finding.server or "")
        at = finding.agent or "", finding.server or "", finding.path, finding.line
        evidence = self._evidence.get(at)
        built = None if server else self._built_at.get((finding.path, finding.line))
        suffix = posixpath.splitext(finding.path)[1].lower()
        setting = {
            "rule": finding.rule,
            "title": finding.title,
            "severity": finding.severity,
            "cwe": finding.cwe,
            "guidance": " ".join(finding.remediation.split()),
            "agent_kind": agent and agent.kind,
            "framework": agent and agent.framework,
            "code_language": self._code_language
            or self._languages.get(suffix)
            or seal_name(suffix[1:]),
        }
        case = {
            "message": _without_agent_name(finding.message, agent),
            "permission_mode": agent and agent.permission_mode,
            "agent_capabilities": agent and agent.capabilities,
            **(_definition(built) if built else {}),
            **(_server(server) if server else {}),
            **(_connection(evidence) if evidence else {}),
        }
        return _trimmed(setting), _trimmed(case)


def _without_agent_name(message: str, agent: Agent | None) -> str:
    if agent and message.startswith(f"{agent.name} "):
        return "The agent" + message.removeprefix(agent.name)
    return message


def _server(server: Server) -> Json:
    return {
        "server": server.identity,
        "capabilities": server.capabilities,
        "unresolved_because": server.reason,
        "deployed_as": server.deployed_as,
    }


def _parts_of(definition: Definition) -> list[Definition | DefinedTool | Effect]:
    effects = (effect for tool in definition.tools for effect in tool.effects)
    return [definition, *definition.tools, *effects]


def _definition(built: Definition) -> Json:
    effects = {
        f"{tool.name}: {effect.kind}{', steered' * effect.steered}": effect.steered
        for tool in built.tools
        for effect in tool.effects
    }
    return {
        "builds": built.name or "an unnamed server",
        "transports": built.transports,
        "listens": "open" if built.open else None,
        # A long list is cut, so the steered ones go first.
        "tool_effects": sorted(effects, key=lambda effect: not effects[effect]),
    }


def _connection(item: Evidence) -> Json:
    return {
        "found_by": item.rule,
        "transport": item.transport,
        "command": item.command,
        "args": item.args,
        "url": item.url,
        "version": item.version,
        "registry": item.registry,
        "bridge": item.bridge,
        "env_var_names": item.env_var_names,
        "header_names": item.header_names,
        "allowed_tools": item.allowed_tools,
        "approval": item.approval,
        "target": item.target,
        "grants": item.grants,
        "inferred": "yes" if item.inferred else None,
        "credentials": tuple(f"{c.name} ({c.location}, {c.source})" for c in item.credentials),
    }


def _trimmed(facts: Json) -> Json:
    return {
        name: value[:_MAX_TEXT]
        if isinstance(value, str)
        else [item[:_MAX_TEXT] for item in value[:_MAX_ITEMS]]
        for name, value in facts.items()
        if value
    }
