"""Presents connections to policies: an agent's own, and those of the agents it delegates to."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING

from mcpscan.model.concealed import digest
from mcpscan.model.records import Agent, Evidence, Place
from mcpscan.policy.advisories import Advisories
from mcpscan.policy.approval import Approvals, Use, use_of
from mcpscan.policy.capabilities import use_facts
from mcpscan.policy.environment import TOOLS, Facts
from mcpscan.policy.facts import server_facts
from mcpscan.policy.subject import Subject, agent_anchor, agent_facts, host_name
from mcpscan.report.delegated import links_in_reach, only_by_delegation
from mcpscan.report.links import Link
from mcpscan.report.package_uses import named_by
from mcpscan.report.report import Report
from mcpscan.report.shipped import only_in_tests, without_runtime_duplicates
from mcpscan.report.widening import new_deployed_values

if TYPE_CHECKING:
    from mcpscan.report.diff import Diff


def own_connections(
    report: Report, links: Sequence[Link], approvals: Approvals, diff: "Diff | None"
) -> Iterator[Subject]:
    definitions = {definition.id: definition for definition in report.definitions}
    advisories = Advisories(report.packages)
    for link in links:
        agent, server, edge = link.agent, link.server, link.edge
        shared = {
            **agent_facts(agent),
            "edge.confidence": edge.confidence,
            "edge.methods": edge.methods,
            "edge.tools": edge.tools,
            "edge.test": link.test,
            "edge.undeclared": edge.undeclared,
        }
        anchor = diff.pairing.links.get(link) if diff else link
        for evidence in without_runtime_duplicates(edge):
            # A manifest names the package, and the launch says what it is used for.
            launch = link.uses[0] if evidence.method == "dependencies" else evidence
            use = _use(agent, link, launch, diff)._replace(has_other_source=bool(evidence.registry))
            facts = {
                **shared,
                **server_facts(server, evidence, approvals, use),
                **use_facts(server, definitions, evidence),
                **(_change_facts(link, evidence, use, approvals, diff) if diff else {}),
                "mcp.advisories": advisories.of(named_by(server, evidence)),
                "aitool.test": only_in_tests(agent, evidence),
            }
            place = Place(evidence.path, evidence.line)
            subject = Subject(TOOLS, facts, place, anchor, agent, server, evidence.trace, use)
            yield subject._replace(variant=link.variant, fingerprint=_fingerprint(launch))


def delegated_connections(
    report: Report, links: Sequence[Link], approvals: Approvals, diff: "Diff | None"
) -> Iterator[Subject]:
    if not report.delegations:
        return
    for agent, in_reach in links_in_reach(report, links).items():
        for link in only_by_delegation(agent, in_reach):
            site = link.uses[0]
            use = _use(agent, link, site, diff)
            facts = {
                **agent_facts(agent),
                "aitool.allow_list_set": approvals.lists_servers,
                "change.added": diff is not None and (agent, link) in diff.newly_reached,
                "delegation.server": link.server.identity,
                "delegation.via": link.agent.name,
                "delegation.approved": approvals.approves(use),
                "delegation.approved_for_delegate": approvals.approves(
                    _use(link.agent, link, site, diff)
                ),
            }
            old = diff.pairing.links.get(link, link) if diff else link
            anchor = agent_anchor(agent, diff), old.server.id, old.variant
            place, related = Place(agent.path, agent.line), (Place(site.path, site.line),)
            subject = Subject("delegation", facts, place, anchor, agent, link.server, related, use)
            yield subject._replace(variant=anchor, fingerprint=_fingerprint(site))


def _use(agent: Agent, link: Link, evidence: Evidence, diff: "Diff | None") -> Use:
    """An approval follows an agent that was renamed, and a server that was moved."""
    old_agent = agent_anchor(agent, diff) or agent
    names = tuple(filter(None, dict.fromkeys((agent.name, host_name(agent), old_agent.name))))
    use = use_of(link.server.identity, evidence, names)
    if diff is None:
        return use
    if old := diff.pairing.links.get(link):
        was = use_of(old.server.identity, old.uses[0], (old.agent.name,))
        # For a launcher, the old target's approval is the one that follows.
        return Use(
            (*use.identities, *was.identities),
            (*names, *was.agents) if agent == link.agent else names,
            was.target,
            use.has_other_source,
        )
    moved_from = diff.pairing.moved_scripts.get(link.server.identity)
    return use._replace(identities=(*use.identities, moved_from)) if moved_from else use


def _change_facts(
    link: Link, evidence: Evidence, use: Use, approvals: Approvals, diff: "Diff"
) -> Facts:
    facts: dict[str, Hashable] = {}
    for _, name, items in diff.marks_on(link, evidence):
        if name == "deployed_as":
            values = new_deployed_values(diff.pairing.links.get(link), link)
            unapproved = (v for v in values if not approvals.approves(Use((v,), use.agents)))
            facts["change.deployed_as"] = tuple(sorted({values[value] for value in unapproved}))
        elif name == "new_target":
            shown = link.server.identity, link.variant[0]
            looks_old = any((o.server.identity, o.variant[0]) == shown for o in diff.base_links)
            facts["change.new_target"] = looks_old or not approvals.approves_target(use)
        else:
            facts[f"change.{name}"] = items or True
    return facts


def _fingerprint(evidence: Evidence) -> bytes:
    if evidence.concealed is None:
        return b""
    hidden = [real for shown, real in evidence.concealed.deployed if real not in ("", shown)]
    return digest(hidden, key=b"") if hidden else evidence.concealed.fingerprint
