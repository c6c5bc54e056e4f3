"""Presents a report to policies, one subject at a time."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from mcpscan.model.flaws import FileFlaw
from mcpscan.model.records import Agent, Place, Server
from mcpscan.policy.approval import Approvals
from mcpscan.policy.capabilities import definition_facts, effect_facts, reach_facts, use_facts
from mcpscan.policy.environment import ABSENT, TOOLS, Facts
from mcpscan.policy.facts import advisories, server_facts
from mcpscan.report.abilities import abilities_of
from mcpscan.report.diff import Diff
from mcpscan.report.pairing import host_of
from mcpscan.report.report import Report
from mcpscan.report.shipped import is_test_edge, only_in_tests, without_echoes
from mcpscan.tree.layout import is_test

_IN_A_SCAN = {**ABSENT, "aitool.scope": "project"}


class Subject(NamedTuple):
    # TOOLS, or one of OWN_SUBJECTS.
    sort: str
    facts: Facts
    place: Place
    # What the base calls the same thing.
    anchor: Hashable
    agent: Agent | None = None
    server: Server | None = None
    related: tuple[Place, ...] = ()


def subjects_of(report: Report, approvals: Approvals, diff: Diff | None) -> Iterator[Subject]:
    yield from _servers(report, approvals, diff)
    yield from _hosts(report, approvals, diff)
    yield from _reaches(report, diff)
    yield from _definitions(report)
    yield from _libraries(report)
    for flaw in report.file_flaws:
        yield flaw_subject(flaw, {**_IN_A_SCAN, "aitool.test": is_test(flaw.path)})
    for found in diff.newly_unread if diff else ():
        facts = {
            **_IN_A_SCAN,
            "aitool.path": found.path,
            "aitool.test": is_test(found.path),
            "unread.code": found.code,
            "unread.reason": found.message,
        }
        yield Subject("unread", facts, Place(found.path, found.line or 1), found)


def flaw_subject(flaw: FileFlaw, shared: Facts) -> Subject:
    facts = {**shared, "aitool.path": flaw.path, "file.flaw": flaw.kind}
    return Subject("file", facts, Place(flaw.path, flaw.line), flaw.kind)


def _agent_facts(agent: Agent) -> Facts:
    return {
        **_IN_A_SCAN,
        "aitool.name": agent.name,
        "aitool.host": _host(agent),
        "aitool.path": agent.path,
        "aitool.test": agent.test,
        "agent.name": agent.name,
        "agent.kind": agent.kind,
        "agent.framework": agent.framework or "",
        "agent.permission_mode": agent.permission_mode or "",
        "agent.capabilities": agent.capabilities,
    }


def _host(agent: Agent) -> str:
    return host_of(agent).replace("-", "_")


def _agent_anchor(agent: Agent, diff: Diff | None) -> Hashable:
    return diff.pairing.agents.get(agent.id) if diff else agent.id


def _servers(report: Report, approvals: Approvals, diff: Diff | None) -> Iterator[Subject]:
    agents = {agent.id: agent for agent in report.agents}
    servers = {server.id: server for server in report.servers}
    definitions = {definition.id: definition for definition in report.definitions}
    for edge in report.edges:
        agent, server, name = agents[edge.agent], servers[edge.server], (edge.agent, edge.server)
        shared = {
            **_agent_facts(agent),
            "edge.confidence": edge.confidence,
            "edge.methods": edge.methods,
            "edge.tools": edge.tools,
            "edge.test": is_test_edge(agent, edge),
            "edge.undeclared": edge.undeclared,
        }
        anchor = diff.pairing.edges.get(name) if diff else name
        for evidence in without_echoes(edge):
            facts = {**shared, **server_facts(server, evidence, approvals)}
            facts |= use_facts(server, definitions, evidence)
            facts["aitool.test"] = only_in_tests(agent, evidence)
            for mark in diff.marks.get((name, evidence), ()) if diff else ():
                facts[f"change.{mark}"] = True
            place = Place(evidence.path, evidence.line)
            yield Subject(TOOLS, facts, place, anchor, agent, server, evidence.trace)


def _hosts(report: Report, approvals: Approvals, diff: Diff | None) -> Iterator[Subject]:
    for agent in report.agents:
        if agent.kind == "host":
            facts = {
                **_agent_facts(agent),
                "aitool.type": "coding_agent",
                "aitool.approved": approvals.approves_host(_host(agent)),
                "aitool.allow_list_set": approvals.hosts is not None,
            }
            place = Place(agent.path, agent.line)
            yield Subject(TOOLS, facts, place, _agent_anchor(agent, diff), agent)


def _reaches(report: Report, diff: Diff | None) -> Iterator[Subject]:
    abilities = abilities_of(report)
    for agent in report.agents:
        facts = {**_agent_facts(agent), **reach_facts(abilities[agent.id])}
        related = {route.place for route in abilities[agent.id].routes if route.capabilities}
        place, anchor = Place(agent.path, agent.line), _agent_anchor(agent, diff)
        yield Subject("reach", facts, place, anchor, agent, None, tuple(sorted(related)))


def _definitions(report: Report) -> Iterator[Subject]:
    for definition in report.definitions:
        shared = {**_IN_A_SCAN, **definition_facts(definition)}
        place, anchor = Place(definition.path, definition.line), shared["definition.name"]
        yield Subject("definition", shared, place, anchor)
        for facts, (first, *others) in effect_facts(definition):
            yield Subject("effect", {**shared, **facts}, first, anchor, related=(place, *others))


def _libraries(report: Report) -> Iterator[Subject]:
    for sdk in report.sdks:
        if sdk.identity and sdk.version:
            facts = {
                **_IN_A_SCAN,
                "aitool.name": sdk.name,
                "aitool.path": sdk.path,
                "aitool.test": is_test(sdk.path),
                "sdk.identity": sdk.identity,
                "sdk.version": sdk.version,
                "sdk.advisories": advisories(sdk.identity, sdk.version),
            }
            yield Subject("sdk", facts, Place(sdk.path, sdk.line), sdk.identity)
