"""Tells which agent of a report is which of its base's, though it was moved or renamed."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from mcpscan.model.records import Agent
from mcpscan.report.links import Link
from mcpscan.report.pairing import pair_rest, pair_up
from mcpscan.report.report import Report
from mcpscan.tree.history import History

# An agent's servers, each as something that no move changes.
Holdings = Mapping[Agent, tuple[str, ...]]


def host_of(agent: Agent) -> str:
    return agent.id.partition(":")[2].partition(":")[0] if agent.kind == "host" else ""


def sort_of(agent: Agent) -> tuple[str, str]:
    """What no move changes: a host's id, or a declared agent's name or else its class."""
    if agent.kind != "declared":
        return agent.kind, host_of(agent)
    _, found, name = agent.id.partition(f"{agent.path}#")
    return agent.kind, re.sub(r"~[0-9]+$", "", name if found else agent.id.partition("#")[2])


def holdings_of(report: Report, essences: Iterable[tuple[Link, str]]) -> Holdings:
    held: dict[str, list[str]] = defaultdict(list)
    for link, essence in essences:
        held[link.agent.id].append(essence)
    agents = sorted(report.agents, key=lambda agent: (agent.path, agent.line))
    return {agent: tuple(sorted(held[agent.id])) for agent in agents}


def same_agents(before: Holdings, after: Holdings, history: History) -> dict[Agent, Agent]:
    def is_renamed(old: Agent, new: Agent, *, in_place: bool) -> bool:
        if not old.kind == new.kind == "declared":
            return False
        if in_place:
            alike = before[old] == after[new] or not set(before[old]).isdisjoint(after[new])
            alike = alike and history.is_same_file(old.path, new.path)
        else:
            alike = bool(after[new]) and before[old] == after[new]
        return alike and _took_over(old, new, history)

    pairs = pair_up(_keys(before), _keys(after))
    pair_rest(before, after, pairs, lambda old, new: is_renamed(old, new, in_place=True))
    pair_rest(before, after, pairs, lambda old, new: is_renamed(old, new, in_place=False))
    return pairs


def _keys(holdings: Holdings) -> dict[Agent, Sequence[Hashable]]:
    keys: dict[Agent, Sequence[Hashable]] = {}
    for agent, has in holdings.items():
        # An agent with no name of its own shows its variable's, which may change freely.
        sort, name = sort_of(agent), agent.name
        place = agent.path if agent.kind == "declared" else agent.id
        keys[agent] = (
            (sort, place, name, has),
            (sort, place, name),
            (sort, place, has),
            (sort, agent.test, name, has),
            (sort, name, has),
            (sort, has),
            (sort, name),
            (sort, place),
        )
    return keys


def _took_over(old: Agent, new: Agent, history: History) -> bool:
    """A report omits agents with no server, so only the files tell a rename from a handover."""

    def mentions(name: str) -> tuple[int, int]:
        as_value = re.compile(rf"""["'`]{re.escape(name)}["'`]|: {re.escape(name)}\s*$""", re.M)
        before, after = (
            sum(len(as_value.findall(history.text(p, in_base=side))) for p in {old.path, new.path})
            for side in (True, False)
        )
        return before, after

    (old_before, old_after), (new_before, new_after) = mentions(old.name), mentions(new.name)
    old_remains = 0 < old_before <= old_after
    new_existed = 0 < new_after <= new_before
    return old.name == new.name or not (old_remains or new_existed)
