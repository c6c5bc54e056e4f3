"""The tools that code declares, for a server whose way of registering them could not be followed.

A registry, a dependency container or a plugin list hides which objects reach the server. The
objects still stand in the code, each with a name, a description and a schema for its input.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import repeat

from mcpscan.evaluate import classes, running
from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.evaluate.values import ClassValue, Closure, Frame, Instance, Results, arguments
from mcpscan.extract.servers.built import Built, Handler, Offer
from mcpscan.extract.servers.callees import callables
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.sites import Site, sites_of
from mcpscan.extract.servers.tools import ToolReader
from mcpscan.languages import ir
from mcpscan.languages.module import Module, key_pattern
from mcpscan.model.records import Place
from mcpscan.model.text import has_hole
from mcpscan.rulebook.effects import words_of
from mcpscan.rulebook.server_rules import ServerRule

_Declaration = ir.MapOf | ir.Call | ir.Class
# What a literal holds, each with its key if it has one.
_Parts = list[tuple[str | None, ir.Expr]]


class Declarations:
    def __init__(self, project: Project, rule: ServerRule) -> None:
        self._project, self._ev, self._section = project, project.ev, rule.sections["declares"]
        self._names, self._descriptions, self._schemas, self._handlers = (
            words_of(self._section.data, key)
            for key in ("name", "description", "schema", "handler")
        )
        self._by_path: dict[str, list[tuple[_Declaration, Offer]]] = {}

    def near(self, built: Built) -> list[Offer]:
        """Those in the files that the server's own imports, else in the whole of its program."""
        project, listed = self._project, {offer.name for offer in built.offers if offer.name}
        holding = sorted({p for word in self._descriptions for p in project.files_holding(word)})
        imported = {path for paths in project.imported_from(built.place.path) for path in paths}
        found = [one for path in holding if path in imported for one in self._in_file(path)]
        if not found and not listed:
            found = [one for path in holding for one in self._in_file(path)]
        if listed.isdisjoint(offer.name for _, offer in found):
            return [offer for _, offer in found]
        # This code adds its tools one by one, so a declaration that nothing names is left out.
        return [o for node, o in found if o.name not in listed and not self._is_unused(node)]

    def _is_unused(self, node: _Declaration) -> bool:
        scope, project = node.scope, self._project
        if isinstance(node, ir.Class):
            return project.is_named_once(scope.name or "", scope.module)
        if scope.parent:
            return project.is_unused(scope)
        uses = self._ev.uses(scope).of.get(node, ())
        names = [str(use.name) for use in uses if use.kind == "variable"]
        return bool(names) and all(project.is_named_once(name, scope.module) for name in names)

    def _in_file(self, path: str) -> list[tuple[_Declaration, Offer]]:
        if path not in self._by_path:
            found = self._by_path[path] = []
            for node, offers in self._searches(path):
                pairs = zip(repeat(node), offers)
                self._project.answered(Place(path, 1), partial(found.extend, pairs))
        return self._by_path[path]

    def _searches(self, path: str) -> Iterator[tuple[_Declaration, Iterator[Offer]]]:
        """Each is a question of its own, so that a costly one does not lose the others."""
        project = self._project

        def holds(words: Iterable[str]) -> list[str]:
            return [word for word in words if project.index.holds(path, word)]

        for rule in project.rules.tool_makers if project.uses_sdk(path) else ():
            for site in sites_of(project, rule, [path]):
                yield site.node, self._made(site, rule)
        if not project.index.sources.ask(path, _mentions_tools) and "tool" not in path.lower():
            return
        for module in project.modules.each([path] if holds(self._schemas) else ()):
            for node in _literals_with(module, holds(self._schemas)):
                yield node, self._literal(node)
        for module in project.modules.each([path] if holds(self._handlers) else ()):
            yield from ((of, self._class(of)) for of in _classes_in(module))

    def _made(self, site: Site, rule: ServerRule) -> Iterator[Offer]:
        """By a call of the library, such as `mcp.NewTool("search")`."""
        for call in site.calls(self._project, rule, self._frame_of(site.node)):
            for offer in ToolReader(self._project).of_call(call):
                if offer.name:
                    handlers = offer.handlers or self._beside(site.node, call.frame, offer.choices)
                    yield offer._replace(handlers=handlers, is_inferred=True)

    def _literal(self, node: ir.MapOf | ir.Call) -> Iterator[Offer]:
        parts, frame = _parts_of(node), self._frame_of(node)
        if not any(key in self._descriptions for key, _ in parts):
            return
        written = [expr for key, expr in parts if key in self._names]
        for name, choices in _texts(self._ev.values(written[0], frame) if written else []):
            handlers = self._functions(parts, frame, choices) or self._beside(node, frame, choices)
            yield Offer(name, node.scope.module.place(node.at), handlers, choices, is_inferred=True)

    def _frame_of(self, node: ir.MapOf | ir.Call) -> Frame:
        """Callers are sought only for a factory, which is given the tool's name."""
        given = {parameter.name for parameter in node.scope.parameters}
        named = [expr for key, expr in _parts_of(node) if key is None or key in self._names]
        if any(isinstance(expr, ir.Name) and expr.id in given for expr in named[:1]):
            return self._ev.open_frame(node.scope)
        return running.summary_frame(self._ev, node.scope)

    def _beside(self, node: ir.MapOf | ir.Call, frame: Frame, via: Choices) -> tuple[Handler, ...]:
        """The functions in what the declaration is put in, else the handler of its class."""
        uses = self._ev.uses(node.scope)
        direct = uses.of.get(node, [])
        names = (str(use.name) for use in direct if use.kind == "variable" and not use.keys)
        reads = [read for name in names for read in uses.reads.get(name, ())]
        holders = (use.node for held in (node, *reads) for use in uses.of.get(held, ()))
        parts = [part for holder in dict.fromkeys(holders) for part in _parts_of(holder)]
        others = [part for part in parts if part[1] not in (node, *reads)]
        owner = classes.owner_of(self._ev, node.scope)
        return self._functions(others, frame, via) or (self._methods(owner) if owner else ())

    def _methods(self, of: ClassValue) -> tuple[Handler, ...]:
        ev, instance = self._ev, Instance(of, arguments(), None, None)
        found = (ev.get(instance, w) for w in self._handlers if classes.has_method(ev, of, w))
        return tuple(Handler(method, DIRECT, self._section) for method, _ in next(found, ()))

    def _functions(self, parts: _Parts, frame: Frame, via: Choices) -> tuple[Handler, ...]:
        """Those under a handler's usual keys, if there are any, else all."""
        described = (*self._names, *self._descriptions, *self._schemas)
        usual = [expr for key, expr in parts if key in self._handlers]
        found = [
            Handler(value, choices, self._section)
            for expr in usual or [expr for key, expr in parts if key not in described]
            for value, choices in joined(self._ev.values(expr, frame), via)
            if usual or any(isinstance(f, Closure) for f, _ in callables(self._project, value))
        ]
        return tuple(found)

    def _class(self, node: ir.Class) -> Iterator[Offer]:
        ev = self._ev
        of = classes.class_of(ev, node)
        lineage = [ancestor.node.scope.name or "" for ancestor in classes.own_ancestry(ev, of)]
        if not any("Tool" in name for name in lineage):
            return
        instance, handlers = Instance(of, arguments(), None, None), self._methods(of)
        stated = (_texts(self._stated(instance, word)) for word in self._names if handlers)
        for name, choices in next(filter(None, stated), ()):
            place = node.scope.module.place(node.scope.at)
            yield Offer(name, place, handlers, choices, is_inferred=True)

    def _stated(self, instance: Instance, word: str) -> Results:
        """A field, or what a method of that name returns."""
        return [
            result
            for value, via in self._ev.get(instance, word)
            for result in (
                running.run(self._ev, value, arguments(), None)
                if isinstance(value, Closure)
                else [(value, via)]
            )
        ]


def _mentions_tools(data: bytes) -> bool:
    return b"Tool" in data or b"tool" in data or b"TOOL" in data


def _literals_with(module: Module, keys: list[str]) -> Iterable[ir.MapOf | ir.Call]:
    offsets = [m.start() for key in keys for m in key_pattern(key, None).finditer(module.source)]
    for at in offsets:
        module.scope_at(at)
    # A key may start with a quote.
    found = (module.keyed.get(at) or module.keyed.get(at - 1) for at in offsets)
    return dict.fromkeys(node for node in found if node)


def _classes_in(module: Module) -> list[ir.Class]:
    scopes = (scope for scope in module.scope.whole().children if scope.kind == "class")
    return [scope.owner for scope in scopes if isinstance(scope.owner, ir.Class)]


def _parts_of(node: ir.Expr | None) -> _Parts:
    if isinstance(node, ir.ListOf):
        return [(None, ir.lowered(item)) for item in node.items if node.are_results]
    if isinstance(node, ir.MapOf):
        return [(ir.constant_key(p.key), ir.lowered(p.value)) for p in node.pairs if p.key]
    if isinstance(node, ir.Call):
        named = [(ir.constant_key(p.key), ir.lowered(p.value)) for p in node.keywords if p.key]
        return [*((None, ir.lowered(arg)) for arg in node.args), *named]
    return []


def _texts(results: Results) -> list[tuple[str, Choices]]:
    return [(str(v), via) for v, via in results if isinstance(v, str) and v and not has_hole(v)]
