"""Built-in methods of text, paths, lists, maps and files."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from mcpscan.evaluate import calls, collections, documents, members, operators, parameters, paths
from mcpscan.evaluate.values import (
    MISSING,
    UNKNOWN_TEXT,
    Arguments,
    ClassValue,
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
    joined,
    later,
    only,
    ready,
    text_of,
)
from mcpscan.languages import ir
from mcpscan.model.text import has_hole

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator

# Methods that call a function with each element.
VISITING = frozenset({"map", "flatMap", "forEach", "filter", "find", "some", "every"})
_ENTERING = frozenset({"enter_async_context", "enter_context"})
_UNCHANGED = frozenset(
    {"copy", "toString", "String", "resolve", "absolute", "expanduser", "as_posix", "decode"}
    | {"encode", "get_secret_value", "filter", "sort", "read", "StdinPipe", "StdoutPipe", "catch"}
    | {"__aenter__", "__enter__", "geturl", "_replace", "as_uri"}
)
# A file's text is still that file after these. A `${NAME}` in it is read as in any config.
_FILLING_IN = frozenset(
    {"replace", "replaceAll", "substitute", "safe_substitute", "strip", "trim", "text"}
)
_DUMPING = frozenset({"model_dump", "dict", "model_copy", "_asdict"})
_LOADING = frozenset({"model_validate", "model_validate_json", "parse_obj"})
_VIEWS = {"items": "items", "entries": "items", "values": "values", "keys": "keys"}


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
    **dict.fromkeys(("strip", "trim"), lambda text, chars=None: text.strip(chars)),
    **dict.fromkeys(("rstrip", "trimEnd"), lambda text, chars=None: text.rstrip(chars)),
    **dict.fromkeys(("lower", "toLowerCase"), lambda text: text.lower()),
    **dict.fromkeys(("startswith", "startsWith"), _starts),
    **dict.fromkeys(("endswith", "endsWith"), _ends),
    **dict.fromkeys(("replace", "replaceAll"), _replaced),
    "lstrip": lambda text, chars=None: text.lstrip(chars),
    "removesuffix": lambda text, suffix: text.removesuffix(suffix),
    "removeprefix": lambda text, prefix: text.removeprefix(prefix),
    "split": lambda text, by="", *_: _listed(text.split(by if by and not has_hole(by) else None)),
    "concat": lambda *parts: operators.bounded(parts),
    "joinpath": paths.join,
    "with_name": lambda path, name: paths.join(paths.parent(path), name),
    "<words>": lambda text, *_: _listed(_words(text)),
    "<dedent>": textwrap.dedent,
}


def call_method(
    ev: Evaluator, owner: Value, name: str, args: Arguments, node: ir.Call, frame: Frame
) -> Results | None:
    """None where the method is not a built-in one."""
    if name in _ENTERING:
        managers = parameters.given(ev, args, 0, "cm")
        return [r for value, way in managers for r in joined(calls.entered(ev, value), way)]
    if isinstance(owner, Instance):
        return only(owner) if name in _DUMPING else None
    if isinstance(owner, ClassValue) and name in _LOADING:
        sources = parameters.given(ev, args, 0, "obj")
        fields = [(documents.parsed(ev, v) if "json" in name else v, way) for v, way in sources]
        given = [(Arguments(Seq([]), collections.merged(value)), way) for value, way in fields]
        return [(Instance(owner, filled, node, frame), way) for filled, way in given]
    if isinstance(owner, External | Member):
        if name in ("__aenter__", "__enter__", "catch") or name in _DUMPING:
            return only(owner)
        if name == "get" and len(args.positional.items) == 2:
            return operators.fallback(ev, only(Member(owner, name)), args.positional.items[1])
        if name not in ("map", "flatMap", "then"):
            return None
    elif not isinstance(owner, str | Seq | Map | FileText):
        return None
    if isinstance(owner, Map) and any(getattr(p.key, "value", None) == name for p in owner.pairs):
        return None
    if name in _UNCHANGED or (name in _DUMPING and isinstance(owner, Map)):
        return only(owner)
    if name in ("map", "flatMap", "then"):
        functions = parameters.given(ev, args, 0, "")
        return [
            r for f, way in functions for r in joined(_mapped(ev, owner, name, f, node, frame), way)
        ]
    if isinstance(owner, str):
        return _text_method(ev, owner, name, args, frame)
    if isinstance(owner, Seq) and name == "reduce" and len(args.positional.items) == 2:
        return _reduced(ev, owner, args, node, frame)
    if isinstance(owner, Seq):
        return _list_method(ev, owner, name, args, (node, frame))
    if isinstance(owner, Map):
        return _map_method(ev, owner, name, args)
    if name in _FILLING_IN:
        return only(owner)
    return only(documents.parsed(ev, owner)) if name in ("Decode", "json") else None


def invoke(
    ev: Evaluator, function: Value, args: Sequence[Lazy], node: ir.Call, frame: Frame
) -> Results:
    # A library's function would be recorded with the keywords of `node`, which are not its own.
    bare = ir.Call(node.callee, (), (), node.at, node.scope, node.guard)
    return calls.apply(
        ev, function, arguments(*args), bare if isinstance(function, Symbol) else node, frame
    )


def visited(ev: Evaluator, owner: Value) -> Results:
    if isinstance(owner, Map):
        owner = entry_list(ev, owner, "values")
    return collections.element_values(ev, owner)


def _mapped(
    ev: Evaluator, owner: Value, name: str, function: Value, node: ir.Call, frame: Frame
) -> Results:
    if name == "then":
        return invoke(ev, function, [ready(owner)], node, frame)

    def applied(item: Lazy) -> Lazy:
        picked = later(lambda: collections.forked(ev.values(*item), (item, node)))
        expr, where = later(lambda: invoke(ev, function, [picked], node, frame))
        return (ir.Spread(expr) if name == "flatMap" else expr), where

    forms = collections.layouts(ev, owner)
    return [(Seq([applied(item) for item in items]), way) for items, way in forms]


def _reduced(ev: Evaluator, owner: Seq, args: Arguments, node: ir.Call, frame: Frame) -> Results:
    reducer, start = args.positional.items

    def folded(function: Value, items: list[Lazy]) -> Results:
        total = ev.values(*start)
        for item in items:
            total = invoke(ev, function, [later(partial(list, total)), item], node, frame)
        return total

    return [
        result
        for function, way in ev.values(*reducer)
        for items, both in joined(collections.layouts(ev, owner), way)
        for result in joined(folded(function, items), both)
    ]


def join_text(ev: Evaluator, items: Value, separator: str) -> Results:
    rows = operators.rows_of(ev, items)
    return [(operators.bounded([text_of(v) for v in row], separator), way) for row, way in rows]


def _text_method(
    ev: Evaluator, owner: str, name: str, args: Arguments, frame: Frame
) -> Results | None:
    if name in ("read_text", "read_bytes", "open"):
        return only(FileText(owner, frame.scope.module.path))
    if is_hole(owner):
        if name == "get" and len(args.positional.items) == 2:
            return operators.fallback(ev, only(owner), args.positional.items[1])
        return only(owner) if name in _TEXT_METHODS or name in _VIEWS or name == "get" else None
    text = text_of(owner)
    if name == "format":
        return operators.brace_format(ev, text, args.positional, args.keywords)
    if name == "join":
        lists = parameters.given(ev, args, 0, "")
        return [r for items, way in lists for r in joined(join_text(ev, items, text), way)]
    if name not in _TEXT_METHODS:
        return None
    found: Results = []
    for row, way in operators.rows_of(ev, args.positional):
        try:
            known = not any(isinstance(value, Seq) for value in row)
            found.append(
                (_TEXT_METHODS[name](text, *map(text_of, row)) if known else UNKNOWN_TEXT, way)
            )
        except TypeError:  # The scanned code passes the wrong number of arguments.
            found.append((UNKNOWN_TEXT, way))
    return found


def _list_method(
    ev: Evaluator, owner: Seq, name: str, args: Arguments, site: object
) -> Results | None:
    if name == "concat":
        return only(Seq([*owner.items, *collections.flattened(args.positional).items]))
    if name == "flat":
        return only(collections.flattened(owner))
    if name == "at":
        indexes = parameters.given(ev, args, 0, "")
        return [r for index, way in indexes for r in joined(members.get(ev, owner, index), way)]
    if name in ("find", "pop", "shift"):
        return collections.forked(collections.element_values(ev, owner), site) or only(MISSING)
    if name in ("slice", "join"):
        found: Results = []
        for first, way in parameters.given(ev, args, 0, ""):
            if name == "join":
                found += joined(
                    join_text(ev, owner, "," if first is MISSING else text_of(first)), way
                )
            else:
                found += joined(collections.sliced(ev, owner, first), way)
        return found
    return None


def _map_method(ev: Evaluator, owner: Map, name: str, args: Arguments) -> Results | None:
    if name in _VIEWS:
        return only(entry_list(ev, owner, _VIEWS[name]))
    if name not in ("get", "pop", "setdefault"):
        return None
    default = later(lambda: parameters.given(ev, args, 1, "default"))
    found: Results = []
    for key, way in parameters.given(ev, args, 0, "key"):
        for value, both in joined(members.get(ev, owner, key), way):
            unset = value is MISSING or is_opaque(value)
            found += operators.fallback(ev, [(value, both)], default) if unset else [(value, both)]
    return found


def entry_list(ev: Evaluator, owner: Map, view: str) -> Seq:
    items = []
    for entry, way in collections.entries(ev, owner):
        value = later(lambda e=entry, w=way: joined(ev.values(*e.value), w))  # type: ignore[misc]
        pair = ready(Seq([ready(entry.key), entry.value]), way)
        items.append(
            pair if view == "items" else value if view == "values" else ready(entry.key, way)
        )
    return Seq(items)
