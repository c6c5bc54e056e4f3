"""The operations that a language's built-in functions can stand for."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from mcpscan.evaluate import (
    collections,
    environment,
    injection,
    methods,
    operators,
    paths,
    settings_objects,
)
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    NO_FRAME,
    UNKNOWN_TEXT,
    Arguments,
    FileText,
    Frame,
    Lazy,
    Map,
    Partial,
    Results,
    Seq,
    Symbol,
    Value,
    for_each,
    is_hole,
    is_opaque,
    later,
    only,
    ready,
    text_of,
)
from mcpscan.languages import ir
from mcpscan.model.text import ROOT, hole, literal


class BuiltinCall(NamedTuple):
    """One call of an intrinsic."""

    ev: Evaluator
    args: Arguments
    node: ir.Call
    frame: Frame

    def arg(self, index: int | None, keyword: str = "") -> Results:
        return given(self.ev, self.args, index, keyword)

    def lazy(self, index: int | None, keyword: str = "") -> Lazy:
        return later(lambda: self.arg(index, keyword))

    def over(self, index: int, compute: Callable[[Value], Results]) -> Results:
        return for_each(self.arg(index), compute)

    def rows(self) -> list[operators.Row]:
        return operators.rows_of(self.ev, self.args.positional)


Intrinsic = Callable[[BuiltinCall], Results]


def call_standard(call: BuiltinCall, name: str) -> Results | None:
    ev, args, node, frame = call
    operation = ev.language.function(name)
    if operation is None or operation[0] != ".":
        return _OPERATIONS[operation](call) if operation in _OPERATIONS else None
    rest = Arguments(Seq(args.positional.items[1:]), args.keywords)
    return call.over(
        0,
        lambda owner: (
            methods.call_method(ev, owner, operation[1:], rest, node, frame)
            or only(collections.part_of(owner))
        ),
    )


def _first(call: BuiltinCall) -> Results:
    return call.arg(0)


def _text(compute: Callable[..., Value]) -> Intrinsic:
    return lambda call: (
        [(compute(*map(text_of, row)), via) for row, via in call.rows() if row] or only(".")
    )


def _constant(value: Value) -> Intrinsic:
    return lambda call: only(value)


def _string(call: BuiltinCall) -> Results:
    keeps = str | FileText
    return [(v if isinstance(v, keeps) or is_opaque(v) else text_of(v), w) for v, w in call.arg(0)]


def _getenv(call: BuiltinCall) -> Results:
    return environment.lookup(call.ev, call.arg(0, "key"), call.lazy(1, "default"))


def opened(call: BuiltinCall) -> Results:
    reader = call.frame.scope.module.path
    return [(FileText(text_of(path), reader), via) for path, via in call.arg(0, "file")]


def _list(call: BuiltinCall) -> Results:
    if not call.args.positional.items:
        return only(Seq([]))
    return [(v if isinstance(v, Seq) else Seq([collections.spread(v)]), w) for v, w in call.arg(0)]


def _variadic(call: BuiltinCall) -> Results:
    """The arguments as a list. One that is already a list stands for all of them."""
    found: Results = []
    for items, via in collections.layouts(call.ev, call.args.positional):
        firsts = joined(call.ev.values(*items[0]), via) if len(items) == 1 else []
        found += [r for r in firsts if isinstance(r[0], Seq)] or [(Seq(items), via)]
    return found


def _dict(call: BuiltinCall) -> Results:
    written = Map(call.node.keywords, call.frame, call.node.at)
    if not call.args.positional.items:
        return only(written)
    return [(collections.merged(_from_pairs(call.ev, v), written), via) for v, via in call.arg(0)]


def _from_pairs(ev: Evaluator, source: Value) -> Value:
    if not isinstance(source, Seq):
        return source
    pairs = []
    for lazy, via in collections.elements(ev, source):
        key, value = (_part(ev, lazy, via, index) for index in (0, 1))
        pairs.append(ir.Pair(key, value, -1))
    return Map(pairs, NO_FRAME)


def _part(ev: Evaluator, pair: Lazy, via: Choices, index: int) -> ir.Expr:
    def compute() -> Results:
        pairs = joined(ev.values(*pair), via)
        return [r for value, own in pairs for r in joined(ev.get(value, index), own)]

    return later(compute)[0]


def _assign(call: BuiltinCall) -> Results:
    forms = collections.layouts(call.ev, call.args.positional)
    return [
        (collections.merged_any([call.ev.values(*item) for item in items]), via)
        for items, via in forms
    ]


def _append(call: BuiltinCall) -> Results:
    first, *rest = call.args.positional.items or [ready(None)]
    return only(Seq([(ir.Spread(first[0]), first[1]), *rest]))


def _slice(call: BuiltinCall) -> Results:
    rows = [(row, via) for row, via in call.rows() if len(row) == 2]
    return [r for row, via in rows for r in joined(collections.sliced(call.ev, *row), via)]


def _numbered(call: BuiltinCall, keyed: bool = False) -> Results:
    """Pairs of a position and an element. With `keyed`, a map gives its keys and values."""

    def pairs(owner: Value) -> Results:
        if keyed and isinstance(owner, Map):
            return only(collections.entry_list(call.ev, owner, "items"))
        position = ready(hole("a position in a list"))
        listed = collections.elements(call.ev, owner)
        return only(Seq([ready(Seq([position, lazy]), via) for lazy, via in listed]))

    return call.over(0, pairs)


def _zip(call: BuiltinCall) -> Results:
    found: Results = []
    for row, via in call.rows():
        columns = [collections.layouts(call.ev, value)[0][0] for value in row]
        found.append((Seq([ready(Seq(items)) for items in zip(*columns, strict=False)]), via))
    return found


def _sprintf(call: BuiltinCall) -> Results:
    return [(operators.percent_format(text_of(r[0]), r[1:]), via) for r, via in call.rows() if r]


def _join(call: BuiltinCall) -> Results:
    found: Results = []
    for row, via in (r for r in call.rows() if r[0]):
        separator = text_of(row[1]) if row[1:] else " "
        found += joined(methods.join_text(call.ev, row[0], separator), via)
    return found


def _url(reference: str, base: str = "", *_: str) -> str:
    return paths.resolve_url(reference, base) if base else reference


def _module_path(name: str, *_: str) -> str:
    """A package's own name stands for a file inside it."""
    if name[:1] in "./":
        return name
    is_whole = name.count("/") == name.startswith("@")
    return f"node_modules/{name}" + "/index.js" * is_whole


def _command(skipped: int) -> Intrinsic:
    def command(call: BuiltinCall) -> Results:
        line = ready(Seq(call.args.positional.items[skipped:]))
        return only(collections.map_of(call.ev, {"Args": line}))

    return command


def _caller(call: BuiltinCall) -> Results:
    here = ready(f"{ROOT}/{literal(call.frame.scope.module.path)}")
    return only(Seq([ready(0), here, ready(0), ready(True)], "results"))


def _getattr(call: BuiltinCall) -> Results:
    found: Results = []
    for row, via in (r for r in call.rows() if len(r[0]) > 1):
        found += joined(call.ev.get(row[0], row[1]), via)
    return operators.fallback(call.ev, found, call.lazy(2))


def _any_element(call: BuiltinCall) -> Results:
    found = call.over(0, lambda owner: collections.element_values(call.ev, owner))
    return collections.forked(found, (call.node, call.frame)) or only(MISSING)


def bound(call: BuiltinCall) -> Results:
    rest = Arguments(Seq(call.args.positional.items[1:]), call.args.keywords)
    return [(Partial(function, rest, call.node, call.frame), via) for function, via in call.arg(0)]


def _type_name(value: Value) -> str | None:
    if isinstance(value, Map | Seq):
        return "map" if isinstance(value, Map) else "list"
    return "text" if isinstance(value, str) and not is_hole(value) else None


def _is_instance(call: BuiltinCall) -> Results:
    """Decided only for plain data against the built-in types."""
    found: Results = []
    for row, via in (r for r in call.rows() if len(r[0]) == 2):
        kinds = (
            collections.element_values(call.ev, row[1]) if isinstance(row[1], Seq) else only(row[1])
        )
        types = call.ev.language.builtins.types
        names = [types.get(kind.dotted) if isinstance(kind, Symbol) else None for kind, _ in kinds]
        own = _type_name(row[0])
        is_known = own is not None and (own in names or None not in names)
        found.append((own in names if is_known else UNKNOWN_TEXT, via))
    return found


def _by_type(answers: dict[str | None, Value]) -> Intrinsic:
    return lambda call: [(answers.get(_type_name(v), UNKNOWN_TEXT), via) for v, via in call.arg(0)]


def _either(call: BuiltinCall) -> Results:
    return operators.fallback(call.ev, call.arg(0), call.lazy(1))


def _loaded(call: BuiltinCall) -> Results:
    """Takes a call, a variable that it may fill, that variable's type, and what it is if not."""
    ev, (_, target, kind, otherwise) = call.ev, call.args.positional.items
    return call.over(
        0, lambda result: settings_objects.loaded(ev, result, target, kind) or ev.values(*otherwise)
    )


def _set_by_options(call: BuiltinCall) -> Results:
    return call.over(0, lambda options: settings_objects.set_by_options(call.ev, options))


def _setting(call: BuiltinCall) -> Results:
    reader = call.frame.scope.module.path
    return [
        result
        for section, via in call.arg(1)
        for name, both in joined(call.arg(0), via)
        for result in joined(injection.setting(call.ev, name, section, reader), both)
    ]


def _bound_settings(call: BuiltinCall) -> Results:
    rows = [(row, via) for row, via in call.rows() if len(row) == 2]
    return [
        (injection.bound_settings(call.ev, a, b, call.node, call.frame), via)
        for (a, b), via in rows
    ]


_OPERATIONS: dict[str, Intrinsic] = {
    "first": _first,
    "second": lambda call: call.arg(1, "string"),
    "third": lambda call: call.arg(2, "string"),
    "arguments": lambda call: only(call.args.positional),
    "variadic": _variadic,
    "either": _either,
    "partial": bound,
    "attribute": _getattr,
    # Text
    "text": _string,
    "percent_format": _sprintf,
    "join": _join,
    # What comes from outside the program
    "environment": _getenv,
    "setting": _setting,
    "bound_settings": _bound_settings,
    "user_input": _constant(hole("the user's input")),
    "program_argument": _constant(hole("a command-line argument")),
    "open": opened,
    "loaded": _loaded,
    "set_by_options": _set_by_options,
    # Paths and URLs
    "resolve_path": _text(paths.join),
    "append_path": _text(paths.append),
    "parent": _text(lambda path, *_: paths.parent(path)),
    "base_name": _text(lambda path, *_: posixpath.basename(path)),
    "working_folder": _constant("."),
    "home_folder": _constant("~"),
    "module_path": _text(_module_path),
    "module_loader": _constant(Symbol("", ("require",))),
    "caller": _caller,
    "url": _text(_url),
    "url_from_base": _text(lambda base, reference="", *_: _url(reference, base)),
    "host_and_port": _text(lambda *parts: ":".join(parts)),
    "command": _command(0),
    "command_after_context": _command(1),
    # Lists and maps
    "list": _list,
    "map": _dict,
    "merge": _assign,
    "append": _append,
    "chain": lambda call: only(collections.flattened(call.args.positional)),
    "slice": _slice,
    "numbered": _numbered,
    "keyed_or_numbered": lambda call: _numbered(call, keyed=True),
    "zip": _zip,
    "any_element": _any_element,
    # Tests of a type
    "is_instance": _is_instance,
    "is_list": _by_type({"map": False, "list": True, "text": False}),
    "type_name": _by_type({"map": "object", "list": "object", "text": "string"}),
}
