"""Tells a connection that ships from one that only tests make."""

from mcpscan.model.records import Agent, Edge, Evidence


def only_in_tests(agent: Agent, evidence: Evidence) -> bool:
    """Both the site and its agent are test code. A program is a whole project."""
    return evidence.test and (agent.test or agent.kind == "program")


def without_runtime_duplicates(edge: Edge) -> list[Evidence]:
    """A process shows no allow-list or approval, so it is left out where a file tells them."""
    is_written = any(
        item.method not in ("runtime", "dependencies") and item.enabled is not False
        for item in edge.evidence
    )
    return [item for item in edge.evidence if not (is_written and item.method == "runtime")]


def telling_evidence(agent: Agent, edge: Edge) -> list[Evidence]:
    """What says how the edge is used: shipped code before tests, a dependency only when alone."""
    uses = [i for i in without_runtime_duplicates(edge) if i.method != "dependencies"] or list(
        edge.evidence
    )
    return [item for item in uses if not only_in_tests(agent, item)] or uses


def is_test_edge(agent: Agent, edge: Edge) -> bool:
    return all(only_in_tests(agent, item) for item in telling_evidence(agent, edge))
