"""The connections that an agent uses through the agents it delegates to."""

from collections import defaultdict
from collections.abc import Sequence

from mcpscan.model.records import Agent
from mcpscan.report.links import Link
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report


def links_in_reach(report: Report, links: Sequence[Link]) -> dict[Agent, list[Link]]:
    """Each agent's own live links, then those of its delegates, the nearest first."""
    held: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.is_on and any(use.allowed_tools != () for use in link.uses):
            held[link.agent.id].append(link)
    delegates = delegates_by_agent(report.delegations)
    return {
        agent: [link for holder in reachable([agent.id], delegates) for link in held[holder]]
        for agent in report.agents
    }


def only_by_delegation(agent: Agent, in_reach: Sequence[Link]) -> list[Link]:
    """The nearest link to each server that the agent does not hold itself."""
    nearest: dict[object, Link] = {}
    for link in in_reach:
        nearest.setdefault((link.server.id, link.variant), link)
    return [link for link in nearest.values() if link.agent != agent]
