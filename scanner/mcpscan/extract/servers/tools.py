"""Reads a tool's name and handler from a call, or from the object that stands for the tool."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from mcpscan.evaluate import collections, running
from mcpscan.evaluate.choices import Choices, joined
from mcpscan.evaluate.values import (
    UNKNOWN_ARGUMENTS,
    Closure,
    External,
    Instance,
    Map,
    Partial,
    Results,
    Seq,
    Value,
    is_absent,
    is_opaque,
    only,
)
from mcpscan.extract.servers.built import Handler, Offer
from mcpscan.extract.servers.callees import callables
from mcpscan.extract.servers.names import snake_case
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.sites import Call, as_calls, decorators_of, is_unset
from mcpscan.model.records import Place
from mcpscan.model.text import has_hole
from mcpscan.rulebook.effects import words_of
from mcpscan.rulebook.server_rules import Section

# Where an object of the repository's own keeps what a library reads from it.
_NAME_FIELDS = ("name", "Name")
_HANDLER_FIELDS = ("execute", "handler", "fn", "run", "_run", "createTask")
_LIST_FIELDS = ("tools", "Tools")
_ANY_INPUT = Section({})


class ToolReader:
    def __init__(self, project: Project) -> None:
        self._project, self._ev = project, project.ev

    def of_call(self, call: Call) -> Iterator[Offer]:
        section = call.rule.sections["tool"]
        for value, choices in call.values(self._ev, "tool", "each"):
            yield from self.of_values(value, choices, call.place, section)
        if "each" in section.data:
            return
        handlers = self.handlers(call, "tool")
        for name, choices in self._names(call) or [(None, call.choices)]:
            own = tuple(handler for handler in handlers if handler.choices.agrees(choices))
            yield Offer(name, call.place, own, choices)

    def of_values(
        self, value: Value, choices: Choices, place: Place, section: Section = _ANY_INPUT
    ) -> Iterator[Offer]:
        """A tool, or a list of them."""
        for item, own in self.elements(value, choices):
            made = [call for call in self._tool_calls(item, own) if "tool" in call.rule.sections]
            if made:
                yield from self.of_call(made[0])
                continue
            if self._is_hidden(item, section):
                continue
            handlers = self._handlers_in(item, own, section)
            for name, both in self._names_in(item, own) or [(None, own)]:
                yield Offer(name, _place_of(item) or place, tuple(handlers), both)

    def _is_hidden(self, tool: Value, section: Section) -> bool:
        """Whether the function that says if a client may list the tool always says no."""
        tests = [test for test, _ in self._field(tool, words_of(section.data, "hidden_by"))]
        answers = [
            answer
            for test in tests
            for answer, _ in (
                running.run(self._ev, test, UNKNOWN_ARGUMENTS, None)
                if isinstance(test, Closure)
                else only(None)
            )
        ]
        return bool(answers) and all(answer is False for answer in answers)

    def elements(self, value: Value, choices: Choices) -> Results:
        found = (
            collections.element_values(self._ev, value)
            if isinstance(value, Seq)
            else [(value, choices)]
        )
        flat: Results = []
        for item, own in joined(collections.forked(found, value), choices):
            if isinstance(item, Seq):
                flat += self._ev.unless_inside(item, partial(self.elements, item, own))
            else:
                flat.append((item, own))
        return [(item, own) for item, own in flat if not is_absent(item) and item is not False]

    def listed_by(self, handler: Handler, place: Place) -> Iterator[Offer]:
        """The tools that a handler of `tools/list` returns."""
        ev = self._ev
        for function, choices in joined(
            callables(self._project, handler.function), handler.choices
        ):
            if not isinstance(function, Closure):
                yield Offer(None, place, (), choices)
                continue
            for result, own in joined(running.run(ev, function, UNKNOWN_ARGUMENTS, None), choices):
                for tools, both in joined(self._field(result, _LIST_FIELDS), own) or [
                    (result, own)
                ]:
                    for offer in self.of_values(tools, both, place):
                        # The dispatcher decides what runs, and its choices are its own.
                        yield offer._replace(handlers=(), choices=handler.choices)

    def handlers(self, call: Call, meaning: str) -> list[Handler]:
        section = call.rule.sections[meaning]
        given = joined(self._ev.values(*call.function), call.choices) if call.function else []
        values = given or call.values(self._ev, meaning, "handler")
        return [h for value, choices in values for h in self._handlers_in(value, choices, section)]

    def _tool_calls(self, value: Value, choices: Choices) -> list[Call]:
        """The library call that made a tool of the value."""
        if isinstance(value, Closure):
            found = decorators_of(self._project, value)
            return [c._replace(choices=c.choices.join(choices) or choices) for c in found]
        if isinstance(value, External) and isinstance(value.callee, External):
            # `tool(name)(function)`
            function = next(iter(value.args.positional.items), None)
            return [
                c._replace(function=function)
                for c in as_calls(self._project, value.callee, choices)
            ]
        return as_calls(self._project, value, choices)

    def _handlers_in(self, value: Value, choices: Choices, section: Section) -> list[Handler]:
        if isinstance(value, str) and not is_opaque(value):
            return []
        if isinstance(value, External):
            for call in self._tool_calls(value, choices):
                if "tool" in call.rule.sections:
                    return self.handlers(call, "tool")
        inner = (
            joined(self._field(value, _HANDLER_FIELDS), choices)
            if isinstance(value, Map | Instance)
            else []
        )
        return [Handler(function, own, section) for function, own in inner or [(value, choices)]]

    def _names(self, call: Call) -> list[tuple[str | None, Choices]]:
        """Each selector speaks for the choices that those before it left unnamed."""
        found: list[tuple[str | None, Choices]] = []
        unnamed = [call.choices]
        for selector in call.rule.sections["tool"].selectors("name"):
            results = [
                r for choices in unnamed for r in joined(call.selected(self._ev, selector), choices)
            ]
            named = [(self._names_in(value, choices), choices) for value, choices in results]
            found += [name for names, _ in named for name in names]
            unnamed = [choices for names, choices in named if not names] if results else unnamed
        if call.function:
            functions = [r for c in unnamed for r in joined(self._ev.values(*call.function), c)]
            spell = _snake_case if "snake_case" in call.rule.sections["tool"].data else str
            found += [
                (name and spell(name), own)
                for value, choices in functions
                for name, own in self._names_in(value, choices, False)
            ]
        return found

    def _names_in(
        self, value: Value, choices: Choices, decorated: bool = True
    ) -> list[tuple[str | None, Choices]]:
        if is_unset(value):
            return []
        if isinstance(value, str):
            return [(None if has_hole(value) else str(value), choices)] if value else []
        for call in self._tool_calls(value, choices) if decorated else ():
            if "tool" in call.rule.sections:
                return self._names(call)
        if isinstance(value, Closure):
            return self._function_names(value, choices)
        if isinstance(value, Map | Instance):
            inner = self._field(value, _NAME_FIELDS)
        else:
            inner = [
                r for r in callables(self._project, value) if isinstance(r[0], Closure | Partial)
            ]
        return [n for item, own in joined(inner, choices) for n in self._names_in(item, own)] or [
            (None, choices)
        ]

    def _function_names(
        self, function: Closure, choices: Choices
    ) -> list[tuple[str | None, Choices]]:
        attribute = self._project.rules.function_name
        names = self._ev.get(function, attribute) if attribute else only(function.scope.name)
        # A name that is assigned replaces the function's own.
        assigned = [r for r in names if r[0] != function.scope.name] if function.changes else []
        return [
            n for name, via in joined(assigned or names, choices) for n in self._names_in(name, via)
        ]

    def _field(self, value: Value, names: tuple[str, ...]) -> Results:
        for name in names if isinstance(value, Map | Instance | External) else ():
            results = self._ev.get(value, name)
            if found := [
                r for r in results if not is_absent(r[0]) and getattr(r[0], "owner", None) is None
            ]:
                return found
        return []


def _snake_case(method: str) -> str:
    """`GetHTTPStatusAsync` is `get_http_status`."""
    return snake_case(method.removesuffix("Async") or method)


def _place_of(value: Value) -> Place | None:
    if isinstance(value, Map):
        return value.place(value.at)
    if isinstance(value, Closure):
        return value.scope.module.place(value.scope.at)
    call = value.call if isinstance(value, External | Instance) else None
    return call.scope.module.place(call.at) if call else None
