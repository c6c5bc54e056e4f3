"""What an agent can reach through the agents it delegates to.

A plain breadth-first walk: every scan asks, and networkx takes 235 ms to import.
"""

from collections.abc import Iterable, Mapping, Sequence

from mcpscan.model.records import Delegation


def delegates_by_agent(delegations: Iterable[Delegation]) -> dict[str, list[str]]:
    delegates: dict[str, list[str]] = {}
    for agent, to in delegations:
        delegates.setdefault(agent, []).append(to)
    return delegates


def reachable(starts: Iterable[str], arcs: Mapping[str, Sequence[str]]) -> list[str]:
    """`starts` and all that they lead to, nearest first."""
    queue = list(dict.fromkeys(starts))
    seen = set(queue)
    for node in queue:
        for following in arcs.get(node, ()):
            if following not in seen:
                seen.add(following)
                queue.append(following)
    return queue
