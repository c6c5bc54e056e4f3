"""Presents a report to policies, one subject at a time."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.flaws import FileFlaw
from mcpscan.model.records import Place
from mcpscan.policy.advisories import Advisories, package_subjects
from mcpscan.policy.approval import Approvals
from mcpscan.policy.capabilities import definition_facts, effect_facts, reach_facts
from mcpscan.policy.connections import delegated_connections, own_connections
from mcpscan.policy.environment import TOOLS, Facts
from mcpscan.policy.subject import IN_A_SCAN, Subject, agent_anchor, agent_facts, host_name
from mcpscan.report.abilities import abilities_of
from mcpscan.report.links import Link
from mcpscan.report.package_uses import Named
from mcpscan.report.report import Report
from mcpscan.tree.layout import is_test

if TYPE_CHECKING:
    from mcpscan.report.diff import Diff


def subjects_of(
    report: Report, links: Sequence[Link], approvals: Approvals, diff: "Diff | None"
) -> Iterator[Subject]:
    yield from own_connections(report, links, approvals, diff)
    yield from delegated_connections(report, links, approvals, diff)
    yield from _hosts(report, approvals, diff)
    yield from _reaches(report, diff)
    for definition in report.definitions:
        yield from _definition(definition, diff)
    yield from _libraries(report)
    yield from package_subjects(report)
    for flaw in report.file_flaws:
        yield flaw_subject(flaw, {**IN_A_SCAN, "aitool.test": is_test(flaw.path)})
    for found in diff.unjudged.unread if diff else ():
        yield _file("unread", found, {"unread.code": found.code, "unread.reason": found.message})
    for found in diff.unjudged.unresolved if diff else ():
        yield _file("unresolved", found, {"unresolved.reason": found.message})


def flaw_subject(flaw: FileFlaw, shared: Facts) -> Subject:
    facts = {**shared, "aitool.path": flaw.path, "file.flaw": flaw.kind}
    return Subject("file", facts, Place(flaw.path, flaw.line), flaw.kind)


def _file(sort: str, found: Diagnostic, own: Facts) -> Subject:
    facts = {**IN_A_SCAN, "aitool.path": found.path, "aitool.test": is_test(found.path), **own}
    return Subject(sort, facts, Place(found.path, found.line or 1), found)


def _hosts(report: Report, approvals: Approvals, diff: "Diff | None") -> Iterator[Subject]:
    for agent in report.agents:
        if agent.kind == "host":
            facts = {
                **agent_facts(agent),
                "aitool.type": "coding_agent",
                "aitool.approved": approvals.approves_host(host_name(agent)),
                "aitool.allow_list_set": approvals.hosts is not None,
            }
            place = Place(agent.path, agent.line)
            yield Subject(TOOLS, facts, place, agent_anchor(agent, diff), agent)


def _reaches(report: Report, diff: "Diff | None") -> Iterator[Subject]:
    abilities = abilities_of(report)
    for agent in report.agents:
        facts = {**agent_facts(agent), **reach_facts(abilities[agent.id])}
        related = {route.place for route in abilities[agent.id].routes if route.capabilities}
        place, anchor = Place(agent.path, agent.line), agent_anchor(agent, diff)
        yield Subject("reach", facts, place, anchor, agent, None, tuple(sorted(related)))


def _definition(definition: Definition, diff: "Diff | None") -> Iterator[Subject]:
    shared = {**IN_A_SCAN, **definition_facts(definition)}
    place = Place(definition.path, definition.line)
    anchor = diff.definitions.pairs.get(definition.id) if diff else definition.id
    opened = diff is not None and definition.id in diff.definitions.opened
    yield Subject("definition", {**shared, "change.opened": opened}, place, anchor)
    new_effects = diff.definitions.new_effects[definition.id] if diff else []
    for facts, (first, *others) in effect_facts(definition):
        wanted = facts["effect.kind"], facts["effect.steered"]
        new = {tool.name: e for tool, e in new_effects if (e.kind, e.steered) == wanted}
        words = f"{'steered ' * bool(wanted[1])}{wanted[0]}"
        gained = {"change.effects": tuple(f"{name} ({words})" for name in sorted(new))}
        related = (place, *others)
        yield Subject("effect", {**shared, **facts, **gained}, first, anchor, related=related)


def _libraries(report: Report) -> Iterator[Subject]:
    advisories = Advisories(report.packages)
    for sdk in report.sdks:
        if sdk.identity and sdk.version:
            facts = {
                **IN_A_SCAN,
                "aitool.name": sdk.name,
                "aitool.path": sdk.path,
                "aitool.test": is_test(sdk.path),
                "sdk.identity": sdk.identity,
                "sdk.version": sdk.version,
                "sdk.advisories": advisories.of([Named(sdk.identity, sdk.version, "sdk")]),
            }
            yield Subject("sdk", facts, Place(sdk.path, sdk.line), sdk.identity)
