"""The server objects that a project makes, and which of them a value is."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from mcpscan.evaluate import classes, running
from mcpscan.evaluate.choices import Choices
from mcpscan.evaluate.values import (
    ClassValue,
    External,
    Instance,
    Member,
    Value,
    arguments,
    arguments_of,
    is_absent,
    is_hole,
    origin_of,
)
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.sites import Call, Site, rules_for, sites_of
from mcpscan.languages import ir
from mcpscan.model.records import Place
from mcpscan.rulebook.server_rules import Section, ServerRule

_SERVER_NAME = re.compile("server|mcp", re.IGNORECASE)


class Handler(NamedTuple):
    function: Value
    choices: Choices
    # The rule's word on which parameters hold the tool's name and arguments.
    section: Section


class Offer(NamedTuple):
    """A tool as it is registered. With no handlers, the server's dispatchers run it."""

    # None where it cannot be read.
    name: str | None
    place: Place
    handlers: tuple[Handler, ...]
    choices: Choices
    # What it is known to do without a walk.
    is_request: bool = False
    # Whether it was recognised by its shape, and not seen to reach the server.
    is_inferred: bool = False


@dataclass(eq=False)
class Built:
    rule: ServerRule
    place: Place
    # Each way in which its constructor is called.
    made: list[Call] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    dispatchers: list[Handler] = field(default_factory=list)
    # The servers whose tools it lists too, each with a prefix for their names.
    mounted: list[tuple[Built, str | None]] = field(default_factory=list)
    is_cut: bool = False


class Servers:
    def __init__(self, project: Project) -> None:
        self._project, self._ev = project, project.ev
        self._by_node: dict[ir.Expr, Built] = {}
        # For the repository's own subclasses of a library's server class.
        self._by_class: dict[ir.Class, list[Built]] = {}

    def __iter__(self) -> Iterator[Built]:
        return iter(sorted(self._by_node.values(), key=lambda built: built.place))

    def __bool__(self) -> bool:
        return bool(self._by_node)

    def find(self, homes: list[str]) -> None:
        project = self._project
        for rule in project.rules.meaning("builds"):
            for site in sites_of(project, rule, homes):
                project.answered(site.place, partial(self._constructed, site, rule))
            for word in rule.words:
                for module in project.modules.each(
                    p for p in homes if project.index.holds(p, word)
                ):
                    for node in module.classes_extending(word):
                        project.answered(
                            module.place(node.scope.at), partial(self._extended, node, rule)
                        )

    def add(self, node: ir.Expr, rule: ServerRule, place: Place) -> Built:
        return self._by_node.setdefault(node, Built(rule, place))

    def _constructed(self, site: Site, rule: ServerRule) -> None:
        found = list(site.calls(self._project, rule))
        if not found and self._is_inlined(site, rule):
            frame = self._ev.open_frame(site.node.scope)
            found = [Call(rule, site.node, frame, arguments_of(site.node, frame))]
        for call in found:
            self.add(site.node, rule, site.place).made.append(call)

    def _is_inlined(self, site: Site, rule: ServerRule) -> bool:
        """Whether the class is the library's, copied into a bundle, and made outside that copy."""
        method_sets = rule.sections["builds"].data.get("inlined_with", ())

        def is_copy(scope: ir.Scope) -> bool:
            return any(set(names) <= scope.filled().bindings.keys() for names in method_sets)

        if not method_sets or any(
            is_copy(s) for s in site.node.scope.outwards() if s.kind == "class"
        ):
            return False
        classes = self._ev.values(site.node.callee, self._ev.open_frame(site.node.scope))
        return any(isinstance(of, ClassValue) and is_copy(of.node.scope) for of, _ in classes)

    def _extended(self, node: ir.Class, rule: ServerRule) -> None:
        """A subclass of a library's server class is built wherever it is instantiated."""
        ev = self._ev
        for of, _ in ev.values(node, ev.open_frame(node.scope)):
            assert isinstance(of, ClassValue)
            if not any(rule in rules_for(self._project, base) for base in classes.ancestry(ev, of)):
                continue
            for instance, choices in ev.instances_of(of):
                if isinstance(instance, Instance) and instance.call and instance.frame:
                    place = instance.call.scope.module.place(instance.call.at)
                    bases = [
                        v for v, _ in running.library_part(ev, instance) if isinstance(v, External)
                    ]
                    args = bases[0].args if bases else instance.args or arguments()
                    made = Call(rule, instance.call, instance.frame, args, None, choices)
                    built = self.add(instance.call, rule, place)
                    built.made.append(made)
                    for ancestor in classes.own_ancestry(ev, instance.of):
                        self._by_class.setdefault(ancestor.node, []).append(built)

    def holding(self, value: Value) -> list[Built]:
        """The server that a value is, or is a part of, as `server.server` is."""
        while isinstance(value, Member):
            value = value.owner
        if isinstance(value, Instance) and value.call is None:
            return list(self._by_class.get(value.of.node, ()))
        nodes = [value.call] if isinstance(value, External | Instance) else []
        return [self._by_node[node] for node in nodes if node in self._by_node]

    def receiving(self, call: Call) -> list[Built]:
        """The servers that a method is called on. For an unknown object, any that can get there."""
        if found := self.holding(call.receiver):
            return found
        project, written = self._project, call.node.callee
        name = ir.last_name(written.owner) if isinstance(written, ir.Get) else None
        if not self._is_unknown(call.receiver) or project.is_unused(call.node.scope):
            return []
        if not (_SERVER_NAME.search(name or "") or project.uses_sdk(call.place.path)):
            return []
        path = call.place.path
        users = [built for built in self if self._imports(built.place.path, path)]
        found = (
            [built for built in users if built.place.path == path] or users or self.nearest(path)
        )
        for built in () if found else self:
            built.is_cut = True
        return found

    def _imports(self, importer: str, path: str) -> bool:
        return any(path in paths for paths in self._project.imported_from(importer))

    def _is_unknown(self, value: Value) -> bool:
        if origin := origin_of(value):
            # Such as an object that is known only by its declared type.
            is_server = self._project.rules.server_packages.hold(origin.dotted)
            return not origin.module or (is_server and isinstance(value, Member))
        return is_hole(value) or is_absent(value) or isinstance(value, Member | External)

    def nearest(self, path: str, among: Iterable[Built] | None = None) -> list[Built]:
        """Those in the file, else in the nearest file that it imports or that imports it."""
        servers = list(self if among is None else among)
        if len(servers) < 2:
            return servers
        for paths in self._project.imported_from(path):
            if found := [built for built in servers if built.place.path in paths]:
                return found

        def distance(built: Built) -> tuple[int, int]:
            steps = enumerate(self._project.imported_from(built.place.path))
            shared = posixpath.commonprefix([path.split("/"), built.place.path.split("/")])
            return next((n for n, paths in steps if path in paths), 1 << 30), -len(shared)

        distances = [distance(built) for built in servers]
        found = [b for b, own in zip(servers, distances, strict=True) if own == min(distances)]
        return found if len({built.place.path for built in found}) == 1 else []
