"""What an agent's own tools can do: those that its framework ships, and its functions."""

from __future__ import annotations

from collections.abc import Iterator

from mcpscan.evaluate import collections
from mcpscan.evaluate.choices import Choices
from mcpscan.evaluate.values import (
    External,
    Map,
    Member,
    Results,
    Value,
    arguments_of,
)
from mcpscan.extract.servers.built import Offer
from mcpscan.extract.servers.effects import defined_tool
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.sites import Call, rules_for
from mcpscan.extract.servers.tools import ToolReader
from mcpscan.extract.servers.walk import Walker
from mcpscan.model.records import Place
from mcpscan.rulebook import hosts


def own_capabilities(project: Project, walker: Walker, place: Place) -> tuple[str, ...]:
    """Of the agent that is made at that place."""
    found: set[str] = set()
    offers: list[Offer] = []

    def read() -> None:
        for call in _calls_at(project, place):
            for tool, choices in _tools(project, call):
                found.update(_built_in(project, call, tool))
                offers.extend(_functions(project, tool, choices, place))

    project.answered(place, read)
    tools = (defined_tool(project, walker, offer, ()) for offer in offers)
    return tuple(sorted(found.union(effect.kind for tool in tools for effect in tool.effects)))


def _calls_at(project: Project, place: Place) -> Iterator[Call]:
    module = project.modules.module(place.path)
    if module is None:
        return
    scopes = [module.scope]
    for scope in scopes:
        for inner in scope.whole().children:
            if module.place(inner.at) <= place <= module.place(inner.end):
                scopes.append(inner)
        for node in (node for node in scope.calls if module.place(node.at) == place):
            frame = project.ev.open_frame(scope)
            callees = (value for value, _ in project.ev.values(node.callee, frame))
            # A server's tools are not the agent's own.
            is_server = any("builds" in r.sections for c in callees for r in rules_for(project, c))
            for rule in () if is_server else project.rules.meaning("equips"):
                yield Call(rule, node, frame, arguments_of(node, frame))


def _tools(project: Project, call: Call) -> Results:
    ev, found = project.ev, []
    for tools, choices in call.values(ev, "equips", "tools"):
        if isinstance(tools, Map):
            tools = collections.entry_list(ev, tools, "values")
        found += ToolReader(project).elements(tools, choices)
    return found


def _built_in(project: Project, call: Call, tool: Value) -> Iterator[str]:
    host = call.rule.sections["equips"].data.get("names_of")
    if isinstance(tool, str) and host:
        # A permission may be narrowed, as in `Bash(git:*)`.
        yield from (
            hosts.builtin_index().by_id[host].host.built_in_tools.get(tool.partition("(")[0], ())
        )
    while tool is not None:
        yield from (name for rule in rules_for(project, tool) for name in rule.grants)
        # Also `Toolkit().get_tools()`.
        tool = (
            tool.callee
            if isinstance(tool, External)
            else tool.owner
            if isinstance(tool, Member)
            else None
        )


def _functions(project: Project, tool: Value, choices: Choices, place: Place) -> list[Offer]:
    offers = (
        ToolReader(project).of_values(tool, choices, place) if not isinstance(tool, str) else ()
    )
    return [offer for offer in offers if offer.handlers]
