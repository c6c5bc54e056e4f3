"""What one call of a library does, and what its result holds of the tool's arguments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial

from mcpscan.evaluate import running
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    UNKNOWN_TEXT,
    Arguments,
    External,
    Value,
    arguments_of,
    is_absent,
)
from mcpscan.extract.servers import contents
from mcpscan.extract.servers.contents import OTHER, Content, is_marked
from mcpscan.extract.servers.project import MAX_DATA_STEPS, Project, is_made_up
from mcpscan.extract.servers.steering import CallContents, is_steered
from mcpscan.languages import ir
from mcpscan.model.definitions import Effect
from mcpscan.model.text import ROOT
from mcpscan.rulebook.effects import EffectRule, EffectRules

_WRITING_MODE = re.compile(r"[rbt]*[wax+][bt+]*(?::\w+)?")


def effects(
    project: Project, rule: EffectRule, call: ir.Call, args: Arguments, passed: CallContents
) -> Iterator[Effect]:
    """Nothing for a call that only reads the server's own files, or only uses a buffer."""
    ev, kind, steered = project.ev, rule.kind, is_steered(rule, passed)
    if rule.only_steered and not steered:
        return
    modes = project.bounded(partial(_values, ev, args, rule.mode), MAX_DATA_STEPS) or ()
    if any(isinstance(mode, str) and _WRITING_MODE.fullmatch(mode) for mode in modes):
        kind = "file_write"
    if rule.needs_target or (kind == "file_read" and not steered):
        targets = project.bounded(partial(_targets, ev, rule, call), MAX_DATA_STEPS)
        targets = [UNKNOWN_TEXT] if targets is None else targets
        buffers = project.effects.buffers
        if rule.needs_target and all(
            isinstance(t, External) and t.name in buffers for t in targets
        ):
            return
        if kind == "file_read" and targets and all(_is_bundled(ev, t) for t in targets):
            return
    yield Effect(kind, steered, *call.scope.module.place(call.at))


def _targets(ev: Evaluator, rule: EffectRule, call: ir.Call) -> list[Value]:
    """Whoever calls the function that the call is in."""
    frame = running.summary_frame(ev, call.scope)
    if "self" in rule.text and isinstance(call.callee, ir.Get):
        return [value for value, _ in ev.values(call.callee.owner, frame)]
    return _values(ev, arguments_of(call, frame), rule.text)


def _values(ev: Evaluator, args: Arguments, selectors: Iterable[str]) -> list[Value]:
    places = [(int(s), "") if s.isdecimal() else (None, s) for s in selectors]
    return [v for place in places for v, _ in given(ev, args, *place) if not is_absent(v)]


def _is_bundled(ev: Evaluator, path: Value) -> bool:
    """A file that is committed beside the server's own code."""
    return (
        isinstance(path, str) and path.startswith(ROOT) and ev.tree.has_file(path[len(ROOT) + 1 :])
    )


def result(
    rules: EffectRules, call: ir.Call, passed: CallContents, callbacks: list[Content]
) -> Content:
    """A function that nothing is known of is taken to join its operands, as most for text do."""
    name = call.callee.name if isinstance(call.callee, ir.Builtin) else ir.last_name(call.callee)
    receiver, values = passed.receiver, [*passed.positional, *dict(passed.keywords).values()]
    if name in rules.cleansers:
        return OTHER
    if callbacks and (name in rules.schedulers or is_made_up(name)):
        return contents.either(callbacks)
    if not any(map(is_marked, [receiver, *values, passed.rest])):
        return contents.items_of(_flat(values)) if name in rules.appenders else OTHER
    if name in rules.lookups:
        key = ir.constant_key(call.args[0]) if call.args else None
        return contents.either([contents.member(receiver, key), *values[1:]])
    if name in rules.appenders:
        return contents.items_of(_flat([receiver, *values] if receiver != OTHER else values))
    if name in rules.joiners:
        lists = [part for part in (receiver, *values) if is_marked(part)]
        separators = [part for part in (receiver, *values) if part in ("", " ")] or ["/"]
        if len(lists) == 1 and isinstance(lists[0], contents.Items):
            return contents.concatenated(
                p for item in lists[0].items for p in (item, separators[0])
            )
    if is_marked(receiver) and not any(map(is_marked, values)):
        return receiver
    # The receiver of `os.path.join(a, b)` or `" ".join(words)` is no part of the result's start.
    is_template = isinstance(receiver, str) and len(receiver) > 1
    first, *rest = [receiver, *values] if is_template or is_marked(receiver) else [*values, OTHER]
    if not isinstance(first, str) and not any(map(is_marked, rest)):
        return first
    return contents.formatted(first, [*rest, passed.rest] if is_marked(passed.rest) else rest)


def _flat(values: Iterable[Content]) -> list[Content]:
    return [item for value in values for item in contents.spread(value)]
