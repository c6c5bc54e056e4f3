"""Tools that a library makes from a web application's routes, or from an OpenAPI document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcpscan.evaluate import collections
from mcpscan.evaluate.choices import joined
from mcpscan.evaluate.values import (
    External,
    Map,
    Results,
    Seq,
    Value,
)
from mcpscan.extract.servers.built import Handler, Offer
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.sites import Call, as_calls, sites_of
from mcpscan.languages import ir
from mcpscan.model.text import has_hole


def offers(project: Project, made: Call) -> Iterator[Offer]:
    for document, _ in made.values(project.ev, "builds", "openapi"):
        yield from _operations(project, document, made)
    if "routes" in made.rule.sections:
        routes = _Routes(project)
        only, without = (routes.texts(made, "routes", key) for key in ("only", "without"))
        apps = made.values(project.ev, "routes", "app")
        for offer, labels in (
            r for app, _ in apps for r in routes.of(app, _Inherited("", ()), made)
        ):
            if (not only or labels.intersection(only)) and labels.isdisjoint(without):
                yield offer


def _operations(project: Project, document: Value, made: Call) -> Iterator[Offer]:
    ev = project.ev

    def children(results: Results) -> Results:
        maps = (value for value, _ in results if isinstance(value, Map))
        return [
            r
            for found in maps
            for e, _ in collections.entries(ev, found)
            for r in ev.values(*e.value)
        ]

    operations = children(children(ev.get(document, "paths")))
    for operation in (value for value, _ in operations if isinstance(value, Map)):
        for name, choices in ev.get(operation, "operationId"):
            place = operation.place(operation.at) or made.place
            yield Offer(
                name if isinstance(name, str) else None, place, (), choices, is_request=True
            )
    if not operations:
        yield Offer(None, made.place, (), made.choices)


class _Inherited(NamedTuple):
    prefix: str
    tags: tuple[str, ...]


class _Routes:
    def __init__(self, project: Project) -> None:
        self._project, self._ev = project, project.ev
        # By the call that makes the application or router.
        self._calls: dict[ir.Call, list[Call]] = {}
        self._inside: set[ir.Call] = set()
        for rule in project.rules.meaning("route", "router"):
            for site in sites_of(project, rule) if rule.methods else ():
                for call in site.calls(project, rule):
                    if isinstance(call.receiver, External):
                        self._calls.setdefault(call.receiver.call, []).append(call)

    def texts(self, call: Call, meaning: str, key: str) -> list[str]:
        given = [value for value, _ in call.values(self._ev, meaning, key)]
        lists = (collections.element_values(self._ev, v) for v in given if isinstance(v, Seq))
        return [
            v for v in (*given, *(v for items in lists for v, _ in items)) if isinstance(v, str)
        ]

    def of(self, router: Value, outer: _Inherited, made: Call) -> Iterator[tuple[Offer, set[str]]]:
        """Each route's tool, with the tags and the name that a filter can pick it by."""
        makers = [c for c in as_calls(self._project, router) if "router" in c.rule.sections]
        if not makers:
            yield Offer(None, made.place, (), made.choices), set()
        elif (node := makers[0].node) not in self._inside:
            self._inside.add(node)
            own = self._within(outer, makers[0])
            for call in self._calls.get(node, ()):
                if "route" in call.rule.sections:
                    yield from self._route(call, own)
                    continue
                for inner, choices in call.values(self._ev, "router", "includes"):
                    yield from self.of(
                        inner, self._within(own, call._replace(choices=choices)), made
                    )
            self._inside.remove(node)

    def _within(self, outer: _Inherited, call: Call) -> _Inherited:
        prefix, tags = (self.texts(call, "router", key) for key in ("prefix", "tags"))
        return _Inherited(outer.prefix + "".join(prefix[:1]), (*outer.tags, *tags))

    def _route(self, call: Call, outer: _Inherited) -> Iterator[tuple[Offer, set[str]]]:
        if call.function is None or any(
            v is False for v, _ in call.values(self._ev, "route", "shown")
        ):
            return
        for function, choices in joined(self._ev.values(*call.function), call.choices):
            path = outer.prefix + "".join(self.texts(call, "route", "path")[:1])
            # FastAPI's own id for an operation that is given none.
            stem = re.sub(r"\W", "_", f"{getattr(function, 'scope').name}{path}")  # noqa: B009
            default = path if has_hole(path) else f"{stem}_{ir.last_name(call.node.callee)}"
            name = next(iter(self.texts(call, "route", "name")), default)
            handlers = (Handler(function, choices, call.rule.sections["route"]),)
            offer = Offer(None if has_hole(name) else name, call.place, handlers, choices)
            yield offer, {name, *outer.tags, *self.texts(call, "route", "tags")}
