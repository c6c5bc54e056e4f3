"""Follows a rule's selectors through a call's arguments."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from mcpscan.evaluate import arguments, collections
from mcpscan.evaluate.choices import Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    NOT_FOLLOWED,
    Arguments,
    External,
    Instance,
    Map,
    Member,
    Object,
    Results,
    Seq,
    Unwritten,
    Value,
    call_chain,
    for_each,
    is_absent,
    is_opaque,
    only,
)
from mcpscan.languages import ir
from mcpscan.rulebook.fields import Selector

_RECEIVER = "self"


class CallArguments(Object):
    """A call's arguments, with the names that a rule gives to their positions."""

    def __init__(self, args: Arguments, signature: tuple[str, ...], receiver: Value = None) -> None:
        self.args, self.signature, self.receiver = args, signature, receiver


class Unreached(Object):
    """The selector stopped early, at something that can't be looked into."""

    def __init__(self, at: Value) -> None:
        self.at = at


def select(ev: Evaluator, root: Value, selector: Selector) -> Results:
    results = only(root)
    for key in selector:
        results = [
            (Unreached(inner) if isinstance(inner, Unwritten) else inner, both)
            for inner, both in for_each(results, partial(_step, ev, key=key))
        ]
    return results


def select_all(ev: Evaluator, root: Value, selectors: Iterable[Selector]) -> Results:
    """What all the selectors reach."""
    found = [result for selector in selectors for result in select(ev, root, selector)]
    return [(v, via) for v, via in found if not is_absent(v) and not isinstance(v, Unreached)]


def texts(ev: Evaluator, root: Value, selectors: Iterable[Selector]) -> list[tuple[str, Choices]]:
    """The text at the first selector that has any. A list gives each of its items."""
    for selector in selectors:
        found = [
            (item, both)
            for value, via in select(ev, root, selector)
            for item, both in joined(
                collections.element_values(ev, value) if isinstance(value, Seq) else only(value),
                via,
            )
            if isinstance(item, str) and item
        ]
        if any(NOT_FOLLOWED in text for text, _ in found):
            ev.cut_results()
        if found:
            return found
    return []


def _step(ev: Evaluator, value: Value, key: str) -> Results:
    if isinstance(value, CallArguments):
        return _argument(ev, value, key)
    if isinstance(value, Unreached):
        return only(value)
    if isinstance(value, External):
        if key == "*":
            return only(value.args.positional)
        if key.isdecimal():
            return collections.item_at(ev, value.args.positional, int(key))
        if link := next((made for made in call_chain(value) if _is_call_of(made, key)), None):
            return only(link)
        given = ev.get(value, key)
        return [(Unreached(value) if _is_unset(v, value) else v, via) for v, via in given]
    if isinstance(value, Seq):
        if key.isdecimal():
            return collections.item_at(ev, value, int(key))
        items = collections.element_values(ev, value)
        maps = [(item, via) for item, via in items if isinstance(item, Map)]
        found = [r for item, via in maps for r in joined(ev.get(item, key), via)]
        found += [(item, via) for item, via in items if _is_call_of(item, key)]
        return [result for result in found if result[0] is not MISSING] or only(MISSING)
    if isinstance(value, Map) and key == "*":
        return only(Seq([collections.spread(value)]))
    if isinstance(value, Map | Instance) or (isinstance(value, Object) and value.changes):
        return ev.get(value, key)
    return only(Unreached(value) if is_opaque(value) else MISSING)


def _is_unset(field: Value, owner: External) -> bool:
    return isinstance(field, Member) and field.owner is owner and not field.changes


def _is_call_of(value: Value, name: str) -> bool:
    return isinstance(value, External) and name in (value.name, getattr(value.callee, "key", None))


def _argument(ev: Evaluator, given: CallArguments, name: str) -> Results:
    if name == _RECEIVER:
        return only(given.receiver)
    if f"*{name}" in given.signature:
        rest = collections.sliced(ev, given.args.positional, given.signature.index(f"*{name}"))
        return [(v if isinstance(v, Seq) and v.items else MISSING, via) for v, via in rest]
    index = given.signature.index(name) if name in given.signature else None
    return arguments.given(ev, given.args, index, name)


def possible_keys(root: Value) -> set[object] | None:
    """None where any key may be there."""
    source = root.args.keywords if isinstance(root, CallArguments) else root
    if not isinstance(source, Map) or source.changes or source.path:
        return None
    if not all(isinstance(pair.key, ir.Const) for pair in source.pairs):
        return None
    positions = (
        [name.lstrip("*") for name in root.signature] if isinstance(root, CallArguments) else []
    )
    return {_RECEIVER, *positions, *(getattr(pair.key, "value", None) for pair in source.pairs)}
