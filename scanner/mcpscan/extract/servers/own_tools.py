"""What an agent's own tools can do: those that its framework ships, and its functions."""

from __future__ import annotations

from collections.abc import Iterator

from mcpscan.evaluate import collections, running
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


class OwnTools:
    """Those of the agent that is made at a place."""

    def __init__(self, project: Project, place: Place) -> None:
        self._project, self._place = project, place
        self._built_in: set[str] = set()
        self._functions: list[Offer] = []
        project.answered(place, self._read)

    def capabilities(self, walker: Walker) -> tuple[str, ...]:
        tools = (defined_tool(self._project, walker, offer, ()) for offer in self._functions)
        return tuple(sorted(self._built_in.union(e.kind for tool in tools for e in tool.effects)))

    def _read(self) -> None:
        project = self._project
        for call in _calls_at(project, self._place):
            for tool, choices in _tools(project, call):
                self._built_in.update(_built_in(project, call, tool))
                self._functions += _functions(project, tool, choices, self._place)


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
            frame = running.summary_frame(project.ev, scope)
            callees = (value for value, _ in project.ev.values(node.callee, frame))
            # A server's tools are not the agent's own.
            is_server = any("builds" in r.sections for c in callees for r in rules_for(project, c))
            if any(pair.key is None for pair in node.keywords):
                # What `**options` holds is the callers' to say.
                frame = project.ev.open_frame(scope)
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
