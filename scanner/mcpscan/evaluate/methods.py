"""The operations that the built-in methods of text, paths, lists, maps and files stand for."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Callable, Sequence
from functools import partial

from mcpscan.evaluate import branches, collections, documents, operators, paths, running
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    UNKNOWN_TEXT,
    Arguments,
    ClassValue,
    Closure,
    External,
    FileText,
    Frame,
    Instance,
    Lazy,
    Map,
    Member,
    Results,
    Seq,
    Symbol,
    Value,
    arguments,
    is_hole,
    is_opaque,
    later,
    likeness_of,
    only,
    ready,
    text_of,
)
from mcpscan.languages import ir
from mcpscan.model.text import has_hole

# These call a function with each element.
VISITING = frozenset({"map", "flat_map", "for_each", "filter", "find"})
_APPLYING = frozenset({"map", "flat_map", "then"})
# These give an object of any kind back.
_SAME_OBJECT = frozenset({"same_object", "fields"})
# A file's text is still that file after these. A `${NAME}` in it is read as in any config.
_FILLING_IN = frozenset({"replace", "fill_in", "strip", "text"})
_VIEWS = frozenset({"items", "values", "keys"})


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _starts(text: str, prefix: str) -> Value:
    return text.startswith(prefix) or (has_hole(text[: len(prefix)]) and UNKNOWN_TEXT)


def _ends(text: str, suffix: str) -> Value:
    return text.endswith(suffix) or (has_hole(text) and UNKNOWN_TEXT)


def _replaced(text: str, old: str, new: str = "", *_: str) -> str:
    if old == ir.FINAL_SLASHES:
        return text.rstrip("/") + new if text.endswith("/") else text
    return text if not old or has_hole(old) else operators.bounded(text.split(old), new)


def _listed(words: list[str]) -> Seq:
    return Seq([ready(word) for word in words])


_TEXT_METHODS: dict[str, Callable[..., Value]] = {
    "strip": lambda text, chars=None: text.strip(chars),
    "strip_end": lambda text, chars=None: text.rstrip(chars),
    "strip_start": lambda text, chars=None: text.lstrip(chars),
    "lower": lambda text: text.lower(),
    "starts_with": _starts,
    "ends_with": _ends,
    "replace": _replaced,
    "remove_suffix": lambda text, suffix: text.removesuffix(suffix),
    "remove_prefix": lambda text, prefix: text.removeprefix(prefix),
    "split": lambda text, by="", *_: _listed(text.split(by if by and not has_hole(by) else None)),
    "concat": lambda *parts: operators.bounded(parts),
    "join_path": paths.join,
    "with_name": lambda path, name: paths.join(paths.parent(path), name),
    "words": lambda text, *_: _listed(_words(text)),
    "dedent": textwrap.dedent,
    "text": lambda text: text,
}


def call_method(
    ev: Evaluator, owner: Value, name: str, args: Arguments, node: ir.Call, frame: Frame
) -> Results | None:
    """`name` is the operation. None where the owner has no such built-in method."""
    if name == "enter_argument":
        managers = given(ev, args, 0, "cm")
        return [r for value, via in managers for r in joined(running.entered(ev, value), via)]
    if isinstance(owner, Instance):
        return only(owner) if name == "fields" else None
    if isinstance(owner, ClassValue) and name in ("from_fields", "from_text"):
        sources = given(ev, args, 0, "obj")
        fields = [
            (documents.parsed(ev, v) if name == "from_text" else v, via) for v, via in sources
        ]
        filled = [(Arguments(Seq([]), collections.merged(value)), via) for value, via in fields]
        return [(Instance(owner, values, node, frame), via) for values, via in filled]
    if isinstance(owner, Closure) and name == "bind":
        return only(owner)
    if isinstance(owner, External | Member):
        if name in _SAME_OBJECT:
            return only(owner)
        if name == "get" and len(args.positional.items) == 2:
            return operators.fallback(ev, only(Member(owner, name)), args.positional.items[1])
        if name not in _APPLYING:
            return None
    elif not isinstance(owner, str | Seq | Map | FileText):
        return None
    if name in ("same", "same_object", "filter") or (name == "fields" and isinstance(owner, Map)):
        return only(owner)
    if name in _APPLYING:
        functions = given(ev, args, 0, "")
        return [
            r for f, via in functions for r in joined(_mapped(ev, owner, name, f, node, frame), via)
        ]
    if isinstance(owner, str):
        return _text_method(ev, owner, name, args, frame)
    if isinstance(owner, Seq) and name == "reduce" and len(args.positional.items) == 2:
        return _reduced(ev, owner, args, node, frame)
    if isinstance(owner, Seq):
        return _list_method(ev, owner, name, args, node, frame)
    if isinstance(owner, Map):
        return _map_method(ev, owner, name, args)
    if name in _FILLING_IN:
        return only(owner)
    return only(documents.parsed(ev, owner)) if name == "parse" else None


def invoke(
    ev: Evaluator, function: Value, args: Sequence[Lazy], node: ir.Call, frame: Frame
) -> Results:
    # A library's function would be recorded with the keywords of `node`, which are not its own.
    bare = ir.Call(node.callee, (), (), node.at, node.scope, node.guard)
    return ev.apply(
        function, arguments(*args), bare if isinstance(function, Symbol) else node, frame
    )


def visited(ev: Evaluator, owner: Value) -> Results:
    if isinstance(owner, Map):
        owner = collections.entry_list(ev, owner, "values")
    return collections.element_values(ev, owner)


def _mapped(
    ev: Evaluator, owner: Value, name: str, function: Value, node: ir.Call, frame: Frame
) -> Results:
    if name == "then":
        return invoke(ev, function, [ready(owner)], node, frame)

    def applied(item: Lazy) -> Lazy:
        picked = later(lambda: collections.forked(ev.values(*item), (item, node)))
        # The forms of a list share most of their items.
        key = "mapped", item, node, frame, likeness_of(function)
        expr, where = ev.shared(key, lambda: invoke(ev, function, [picked], node, frame))
        return (ir.Spread(expr) if name == "flat_map" else expr), where

    forms = collections.layouts(ev, owner)
    return [(Seq([applied(item) for item in items]), via) for items, via in forms]


def _reduced(ev: Evaluator, owner: Seq, args: Arguments, node: ir.Call, frame: Frame) -> Results:
    reducer, start = args.positional.items

    def folded(function: Value, items: list[Lazy]) -> Results:
        total = ev.values(*start)
        for item in items:
            total = invoke(ev, function, [later(partial(list, total)), item], node, frame)
        return total

    return [
        result
        for function, via in ev.values(*reducer)
        for items, both in joined(collections.layouts(ev, owner), via)
        for result in joined(folded(function, items), both)
    ]


def join_text(ev: Evaluator, items: Value, separator: str) -> Results:
    rows = operators.rows_of(ev, items)
    return [(operators.bounded([text_of(v) for v in row], separator), via) for row, via in rows]


def _text_method(
    ev: Evaluator, owner: str, name: str, args: Arguments, frame: Frame
) -> Results | None:
    if name == "read_file":
        return only(FileText(owner, frame.scope.module.path))
    if is_hole(owner):
        if name == "get" and len(args.positional.items) == 2:
            return operators.fallback(ev, only(owner), args.positional.items[1])
        return only(owner) if name in _TEXT_METHODS or name in _VIEWS or name == "get" else None
    text = text_of(owner)
    if name == "format":
        return operators.brace_format(ev, text, args.positional, args.keywords)
    if name == "join":
        lists = given(ev, args, 0, "")
        return [r for items, via in lists for r in joined(join_text(ev, items, text), via)]
    if name not in _TEXT_METHODS:
        return None
    found: Results = []
    for row, via in operators.rows_of(ev, args.positional):
        try:
            known = not any(isinstance(value, Seq) for value in row)
            found.append(
                (_TEXT_METHODS[name](text, *map(text_of, row)) if known else UNKNOWN_TEXT, via)
            )
        except TypeError:  # The scanned code passes the wrong number of arguments.
            found.append((UNKNOWN_TEXT, via))
    return found


def _list_method(
    ev: Evaluator, owner: Seq, name: str, args: Arguments, node: ir.Call, frame: Frame
) -> Results | None:
    if name == "concat":
        return only(Seq([*owner.items, *collections.flattened(args.positional).items]))
    if name == "values":
        return only(owner)
    if name == "flatten":
        return only(collections.flattened(owner))
    if name == "at":
        indexes = given(ev, args, 0, "")
        return [r for index, via in indexes for r in joined(ev.get(owner, index), via)]
    if name == "text":
        return join_text(ev, owner, "")
    if name in ("find", "take"):
        items = collections.forked(collections.element_values(ev, owner), (node, frame))
        return (_found(ev, items, args, node, frame) if name == "find" else items) or only(MISSING)
    if name in ("slice", "join"):
        found: Results = []
        for first, via in given(ev, args, 0, ""):
            if name == "join":
                found += joined(
                    join_text(ev, owner, "," if first is MISSING else text_of(first)), via
                )
            else:
                found += joined(collections.sliced(ev, owner, first), via)
        return found
    return None


def _found(ev: Evaluator, items: Results, args: Arguments, node: ir.Call, frame: Frame) -> Results:
    """The items that the test may accept, each with the choices under which it does."""
    test = node.args[0] if node.args else None
    returns = test.scope.filled().returns if isinstance(test, ir.Function) else []
    if not (isinstance(test, ir.Function) and len(returns) == 1):
        return items
    found: Results = []
    for item, via in items:
        inside, routes = Frame(test.scope, frame, arguments(ready(item)), None, frame), [via]
        for equality in _equalities(returns[0].value):
            lefts, rights = (ev.outcomes(side, inside) for side in (equality.left, equality.right))
            routes = branches.distinct(
                [
                    whole
                    for route in routes
                    for left, own in joined(lefts, route)
                    for right, both in joined(rights, own)
                    if both.soft or operators.equal(left, right) is not False
                    if (assumed := both.join(collections.assuming(left, right)))
                    and (whole := assumed.join(collections.assuming(right, left)))
                ]
            )
        found += [(item, Choices(route.picks, via.trace, via.soft)) for route in routes]
    return found


def _equalities(test: ir.Expr) -> list[ir.Operation]:
    """The comparisons that must all hold for a test to."""
    test = ir.lowered(test)
    if not isinstance(test, ir.Operation):
        return []
    if test.operator == "and":
        return _equalities(test.left) + _equalities(test.right)
    return [test] if test.operator == "==" else []


def _map_method(ev: Evaluator, owner: Map, name: str, args: Arguments) -> Results | None:
    if name in _VIEWS:
        return only(collections.entry_list(ev, owner, name))
    if name not in ("get", "take"):
        return None
    default = later(lambda: given(ev, args, 1, "default"))
    found: Results = []
    for key, via in collections.keys_read(ev, [owner], partial(given, ev, args, 0, "key")):
        for value, both in joined(ev.get(owner, key), via):
            unset = value is MISSING or is_opaque(value)
            found += operators.fallback(ev, [(value, both)], default) if unset else [(value, both)]
    return found
