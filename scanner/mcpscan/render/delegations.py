"""The lines between agents in a picture: few enough to draw, and with the same reach."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcpscan.model.records import Delegation
from mcpscan.render.diagram import Arc, Node

# Graphviz took over a minute for 40 agents that each delegate to most of the others.
_MOST_DRAWN_ONE_BY_ONE = 40
# Each step to the right widens the picture by about 350 pixels.
_MOST_STEPS_ACROSS = 5
_FOLDED = "Delegations that others imply are left out."


class DelegationLines(NamedTuple):
    arcs: list[Arc]
    # The node for each ring of agents that reach each other, after the id of one of them.
    rings: list[tuple[str, Node]]
    notes: list[str]


def delegation_lines(delegations: Sequence[Delegation], keys: Mapping[str, str]) -> DelegationLines:
    pairs = [(keys[agent], keys[to]) for agent, to in delegations]
    lines = DelegationLines([], [], [])
    if len(pairs) > _MOST_DRAWN_ONE_BY_ONE:
        pairs = _folded(pairs, {key: agent for agent, key in keys.items()}, lines)
    stacked = _is_deep(pairs)
    lines.arcs.extend(Arc(tail, head, "", "delegation", stacked) for tail, head in pairs)
    return lines


def _folded(
    pairs: list[tuple[str, str]], agents: Mapping[str, str], lines: DelegationLines
) -> list[tuple[str, str]]:
    """Adds the rings to `lines`, and gives the fewest pairs that keep each agent's reach."""
    import networkx

    groups, keys = networkx.condensation(networkx.DiGraph(pairs)), {}
    for group in groups:
        first, *others = members = sorted(groups.nodes[group]["members"])
        keys[group] = f"{first}_ring" if others else first
        if others:
            label = f"these {len(members):,} agents", "can all reach each other"
            lines.rings.append((agents[first], Node(keys[group], "group", label)))
            lines.arcs.extend(Arc(keys[group], member, "", "member") for member in members)
    needed = sorted((keys[a], keys[b]) for a, b in networkx.transitive_reduction(groups).edges)
    lines.notes.extend([_FOLDED] * (len(needed) < len(pairs)))
    return needed


def _is_deep(pairs: list[tuple[str, str]]) -> bool:
    if len(pairs) <= _MOST_STEPS_ACROSS:
        return False
    ends = {tail for tail, _ in pairs}
    for _ in range(_MOST_STEPS_ACROSS + 1):
        ends = {head for tail, head in pairs if tail in ends}
    return bool(ends)
