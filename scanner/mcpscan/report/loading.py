"""Reads a saved report. Fields that a later release adds are passed over."""

import json
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, get_args

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import SEVERITIES, Changes, Difference, EdgeChange, Finding
from mcpscan.model.flaws import FileFlaw, FlawKind
from mcpscan.model.live import ProcessCounts
from mcpscan.model.records import (
    METHOD_WEIGHTS,
    Agent,
    AgentKind,
    Approval,
    Credential,
    Delegation,
    Edge,
    Evidence,
    Method,
    Place,
    Repository,
    RepositoryStatus,
    Sdk,
    Server,
    Transport,
)
from mcpscan.report.checking import Value
from mcpscan.report.explanation_json import read_explanation
from mcpscan.report.ordering import in_order
from mcpscan.report.report import SCHEMA_VERSION, Coverage, Report
from mcpscan.report.resealing import resealed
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
    top = Value(data)
    if (version := top["schema_version"].integer()) != SCHEMA_VERSION:
        raise McpscanError(
            f"the report has schema version {version}, and this mcpscan reads {SCHEMA_VERSION}"
        )
    agents, servers = top["agents"].each(_agent), top["servers"].each(_server)
    agent_ids = _distinct([agent.id for agent in agents], top["agents"])
    server_ids = _distinct([server.id for server in servers], top["servers"])
    if not set(agent_ids).isdisjoint(server_ids):
        top["servers"].fail("has an id that an agent has too")
    edges = top["edges"].each(lambda edge: _edge(edge, agent_ids, server_ids))
    _distinct([(edge.agent, edge.server) for edge in edges], top["edges"])
    report = Report(
        agents=agents,
        servers=servers,
        edges=edges,
        delegations=top.get("delegations", []).each(lambda item: _delegation(item, agent_ids)),
        sdks=top.get("sdks", []).each(_sdk),
        findings=top.get("findings", []).each(_finding),
        diagnostics=top.get("diagnostics", []).each(_diagnostic),
        changes=top.get("changes").optional(_changes),
        coverage=_coverage(top.get("coverage", {})),
        repositories=top.get("repositories", []).each(_repository),
        file_flaws=top.get("file_flaws", []).each(read_flaw),
    )
    return in_order(resealed(report))


def _distinct(keys: Sequence[Hashable], listing: Value) -> set[str]:
    if len(set(keys)) < len(keys):
        listing.fail("lists an entry twice")
    return set(map(str, keys))


def _repository(value: Value) -> Repository:
    return Repository(
        name=value["name"].path(),
        commit=value.get("commit").optional_text(),
        status=value["status"].one_of(get_args(RepositoryStatus)),
        error=value.get("error").optional_text(),
    )


def _agent(value: Value) -> Agent:
    return Agent(
        id=value["id"].text(),
        name=value["name"].text(),
        kind=value["kind"].one_of(get_args(AgentKind)),
        framework=value.get("framework").optional_text(),
        project=value["project"].path(),
        path=value["path"].path(),
        line=value["line"].integer(),
        test=value.get("test", False).flag(),
        permission_mode=value.get("permission_mode").optional_text(),
        repository=value.get("repository").optional(Value.path),
    )


def _server(value: Value) -> Server:
    return Server(
        id=value["id"].text(),
        identity=value["identity"].text(),
        name=value["name"].text(),
        purl=value.get("purl").optional_text(),
        capabilities=value.get("capabilities", []).texts(),
        reason=value.get("reason").optional_text(),
        likely=value.get("likely").optional_text(),
        repository=value.get("repository").optional(Value.path),
    )


def _edge(value: Value, agents: Collection[str], servers: Collection[str]) -> Edge:
    edge = Edge(
        agent=value["agent"].among(agents, "an agent"),
        server=value["server"].among(servers, "a server"),
        confidence=value["confidence"].confidence(),
        methods=value["methods"].each(_method),
        tools=value.get("tools", []).texts(),
        evidence=value["evidence"].each(_evidence),
        undeclared=value.get("undeclared", False).flag(),
    )
    if not edge.evidence:
        value["evidence"].fail("must not be empty")
    return edge


def _method(value: Value) -> Method:
    method: Method = value.one_of(METHOD_WEIGHTS)
    return method


def _evidence(value: Value) -> Evidence:
    seen = Evidence(
        method=_method(value["method"]),
        rule=value["rule"].text(),
        path=value["path"].path(),
        line=value["line"].integer(),
        test=value.get("test", False).flag(),
        trace=value.get("trace", []).each(_place),
        repository=value.get("repository").optional(Value.path),
    )
    return read_launch(value, seen)


def read_launch(value: Value, seen: Evidence) -> Evidence:
    return replace(
        seen,
        transport=value.get("transport").optional(lambda v: v.one_of(get_args(Transport))),
        command=value.get("command").optional_text(),
        args=value.get("args", []).texts(),
        url=value.get("url").optional_text(),
        version=value.get("version").optional_text(),
        enabled=value.get("enabled").optional(Value.flag),
        env_var_names=value.get("env_var_names", []).texts(),
        header_names=value.get("header_names", []).texts(),
        allowed_tools=value.get("allowed_tools").optional(Value.texts),
        approval=value.get("approval").optional(lambda v: v.one_of(get_args(Approval))),
        approved_tools=value.get("approved_tools", []).texts(),
        credentials=value.get("credentials", []).each(_credential),
        registry=value.get("registry").optional_text(),
        bridge=value.get("bridge").optional_text(),
        bridge_version=value.get("bridge_version").optional_text(),
    )


def _credential(value: Value) -> Credential:
    return Credential(
        value["name"].text(),
        value["location"].one_of(("env", "header", "argument", "url", "field")),
        value["source"].one_of(("literal", "reference")),
    )


def _place(value: Value) -> Place:
    return Place(value["path"].path(), value["line"].integer())


def _delegation(value: Value, agents: Collection[str]) -> Delegation:
    return Delegation(*(value[end].among(agents, "an agent") for end in ("agent", "to")))


def _sdk(value: Value) -> Sdk:
    return Sdk(
        name=value["name"].text(),
        version=value.get("version").optional_text(),
        role=value["role"].text(),
        path=value["path"].path(),
        line=value["line"].integer(),
        identity=value.get("identity").optional_text(),
    )


def _diagnostic(value: Value) -> Diagnostic:
    line = value.get("line").optional(Value.integer)
    return Diagnostic(value["code"].text(), value["path"].path(), line, value["message"].text())


def _finding(value: Value) -> Finding:
    return Finding(
        id=value["id"].text(),
        rule=value["rule"].text(),
        severity=value["severity"].one_of(SEVERITIES),
        message=value["message"].text(),
        path=value["path"].path(),
        line=value["line"].integer(),
        title=value.get("title", "").text(),
        remediation=value.get("remediation", "").text(),
        cwe=value.get("cwe", []).texts(),
        agent=value.get("agent").optional_text(),
        server=value.get("server").optional_text(),
        related=value.get("related", []).each(_place),
        new=value.get("new").optional(Value.flag),
        suppressed=value.get("suppressed").optional_text(),
        explanation=value.get("explanation").optional(read_explanation),
        explanation_error=value.get("explanation_error").optional_text(),
    )


def _changes(value: Value) -> Changes:
    return Changes(
        base=value.get("base").optional_text(),
        added=value["added"].each(_edge_change),
        removed=value["removed"].each(_edge_change),
        changed=value["changed"].each(_edge_change),
    )


def _edge_change(value: Value) -> EdgeChange:
    return EdgeChange(
        agent=value["agent"].text(),
        server=value["server"].text(),
        agent_name=value["agent_name"].text(),
        identity=value["identity"].text(),
        path=value["path"].path(),
        line=value["line"].integer(),
        test=value.get("test", False).flag(),
        differences=value.get("differences", []).each(
            lambda item: Difference(
                item["field"].text(), item["before"].texts(), item["after"].texts()
            )
        ),
    )


def read_flaw(value: Value, path: Callable[[Value], str] = Value.path) -> FileFlaw:
    kind = value["kind"].one_of(get_args(FlawKind))
    return FileFlaw(path(value["path"]), value["line"].integer(), kind)


def read_process_counts(value: Value) -> ProcessCounts:
    return ProcessCounts(*(value[key].integer() for key in ("read", "vanished", "unreadable")))


def _coverage(value: Value) -> Coverage:
    return Coverage(
        methods=value.get("methods", []).each(_method),
        min_confidence=value.get("min_confidence", 0).confidence(),
        files_listed=value.get("files_listed", 0).integer(),
        files_read=tuple(sorted(value.get("files_read", {}).counts())),
        settings_file=value.get("settings_file").optional(Value.path),
        exclude=value.get("exclude", []).texts(),
        excluded_count=value.get("excluded_count", 0).integer(),
        processes=value.get("processes").optional(read_process_counts),
    )
