"""The calls and decorators that a server rule matches."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from mcpscan.evaluate import collections
from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.decorations import decorated_by
from mcpscan.evaluate.values import (
    CALLED,
    UNKNOWN_TEXT,
    Arguments,
    Closure,
    External,
    Frame,
    Member,
    Results,
    Symbol,
    Value,
    arguments_of,
    is_absent,
    only,
    origin_of,
)
from mcpscan.extract.clients.selection import CallArguments, Unreached, select
from mcpscan.extract.servers.project import Project
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.records import Place
from mcpscan.rulebook.fields import Selector
from mcpscan.rulebook.server_rules import ServerRule

# Past this, the object that a method is called on counts as unknown.
_RECEIVER_STEPS = 4_000
_LAST = ("last",)


class Call(NamedTuple):
    """A call of a library, read by its rule."""

    rule: ServerRule
    node: ir.Call
    frame: Frame
    args: Arguments
    receiver: Value = None
    choices: Choices = DIRECT
    # The function that it decorates, or that its result is called with.
    function: tuple[ir.Expr, Frame] | None = None

    @property
    def place(self) -> Place:
        return self.node.scope.module.place(self.node.at)

    def selected(self, ev: Evaluator, selector: Selector) -> Results:
        if selector == _LAST:
            return joined(collections.item_at(ev, self.args.positional, -1), self.choices)
        if selector[0].isdecimal():
            first = collections.item_at(ev, self.args.positional, int(selector[0]))
            found = [r for v, c in first for r in joined(select(ev, v, selector[1:]), c)]
        else:
            found = select(
                ev, CallArguments(self.args, self.rule.signature, self.receiver), selector
            )
        return joined(found, self.choices)

    def values(self, ev: Evaluator, section: str, key: str) -> Results:
        """All that the selectors under a key reach."""
        selectors = self.rule.sections[section].selectors(key)
        return [r for s in selectors for r in self.selected(ev, s) if not is_unset(r[0])]


def is_unset(value: Value) -> bool:
    return is_absent(value) or isinstance(value, Unreached)


def as_calls(project: Project, value: Value, choices: Choices = DIRECT) -> list[Call]:
    """The value as the result of a call, under each rule for that call."""
    if not isinstance(value, External):
        return []
    rules = rules_for(project, value.callee)
    return [Call(rule, value.call, value.frame, value.args, None, choices) for rule in rules]


def rules_for(project: Project, callee: Value) -> list[ServerRule]:
    origin = origin_of(callee) if isinstance(callee, Symbol | Member) else None
    if origin is None:
        return []
    return project.rules.matching(origin.module, tuple(n for n in origin.names if n != CALLED))


class Site(NamedTuple):
    node: ir.Call
    decorated: ir.Scope | None

    @property
    def place(self) -> Place:
        return self.node.scope.module.place(self.node.at)

    def calls(
        self, project: Project, rule: ServerRule, frame: Frame | None = None
    ) -> Iterator[Call]:
        ev, node = project.ev, self.node
        frame = frame or ev.open_frame(node.scope)
        call = Call(rule, node, frame, arguments_of(node, frame), function=self._function(frame))
        if not all(_names(node, int(at), words) for at, words in _conditions(rule)):
            return
        if call.function is None and rule.needs_function:
            return
        if not rule.methods:
            for callee, choices in ev.values(node.callee, frame):
                if rule in rules_for(project, callee):
                    yield call._replace(receiver=getattr(callee, "owner", None), choices=choices)
        elif isinstance(node.callee, ir.Get):
            receivers = ev.within(_RECEIVER_STEPS, partial(ev.values, node.callee.owner, frame))
            for receiver, choices in only(UNKNOWN_TEXT) if receivers is None else receivers:
                yield call._replace(receiver=receiver, choices=choices)

    def _function(self, frame: Frame) -> tuple[ir.Expr, Frame] | None:
        if self.decorated:
            return ir.Function(self.decorated), frame
        outer = (c for c in self.node.scope.calls if c.callee is self.node and c.args)
        return next(((call.args[0], frame) for call in outer), None)


def _conditions(rule: ServerRule) -> Iterable[tuple[str, list[str]]]:
    return rule.sections["when"].data.items() if "when" in rule.sections else ()


def _names(node: ir.Call, position: int, words: list[str]) -> bool:
    """Whether an argument is one of the words, as text or as a name."""
    argument = node.args[position] if position < len(node.args) else None
    return (ir.constant_key(argument) or ir.last_name(argument) or "").rstrip(
        "$0123456789"
    ) in words


def sites_of(
    project: Project, rule: ServerRule, paths: Iterable[str] | None = None
) -> Iterator[Site]:
    names = partial(project.index.projects.manifest_names, project.folder)
    if rule.depends_on and not any(map(names, rule.depends_on)):
        return
    for word in (*rule.words, *rule.methods):
        holding = project.files_holding(word) if paths is None else paths
        holding = [path for path in holding if _may_hold(project, rule, word, path)]
        for module in project.modules.each(holding if _may_reach(project, rule, holding) else ()):
            for name in (word, *(() if rule.methods else module.aliases_of(word))):
                yield from _sites_named(module, name)


def _may_hold(project: Project, rule: ServerRule, word: str, path: str) -> bool:
    def calls_method(data: bytes) -> bool:
        spelt = (w.encode() for _, words in _conditions(rule) for w in words)
        is_meant = "when" not in rule.sections or any(w in data for w in spelt)
        used = rb"\.%b(?:\s*[(<]|[ \t]*\r?\n\s*(?:@|def |async ))" % word.encode()
        return is_meant and re.search(used, data) is not None

    if rule.methods:
        return project.index.sources.ask(path, calls_method)
    return project.index.holds(path, word)


def _may_reach(project: Project, rule: ServerRule, paths: list[str]) -> bool:
    """Whether the rule's library is there at all. Words such as `Tool` stand in many files."""
    may_be_copied = "builds" in rule.sections and "inlined_with" in rule.sections["builds"].data
    if rule.methods or may_be_copied or not (rule.packages.names and paths):
        return True
    imports = (name for path in paths for name in project.libraries_in(path))
    return any(map(rule.packages.hold, imports)) or project.may_use(rule.packages)


def _sites_named(module: Module, name: str) -> Iterator[Site]:
    nodes = module.calls_named(name)
    decorated = decorated_by(module, name)
    for node in nodes:
        yield Site(node, decorated.get(node))
    for written, function in decorated.items():
        if not isinstance(written, ir.Call) and function.parent:
            # A bare decorator means the same as one that is called with nothing.
            at = getattr(getattr(written, "owner", written), "at", function.at)
            yield Site(ir.Call(written, (), (), at, function.parent, function.guard), function)


def decorators_of(project: Project, function: Closure) -> Iterator[Call]:
    """The library decorators of a function that have a rule."""
    ev, scope = project.ev, function.scope
    for written in map(ir.lowered, scope.decorators):
        node = written if isinstance(written, ir.Call) else None
        node = node or ir.Call(written, (), (), scope.at, function.parent.scope, None)
        for callee, choices in ev.values(node.callee, function.parent):
            args = arguments_of(node, function.parent)
            for rule in rules_for(project, callee):
                lazy = ir.Function(scope), function.parent
                yield Call(rule, node, function.parent, args, None, choices, lazy)
