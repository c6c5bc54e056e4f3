"""The one validator: it checks plain data against a declared type.

msgspec decides what fits. Its messages quote the value, which may be a secret, and stop at the
first fault. So they are never shown: each fault is located here, and worded from the type alone.
"""

import difflib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from mcpscan.model.errors import McpscanError
from mcpscan.model.publishing import parts_of, unwrapped

_PLAIN_TYPES = {str: "a string", bool: "true or false", int: "a whole number", float: "a number"}


class Fault(NamedTuple):
    # Keys and list positions, from the top of the data.
    path: tuple[str | int, ...]
    # None unless the data came from `documents`, whose containers remember their lines.
    line: int | None
    problem: str

    def describe(self, whole: str) -> str:
        """`whole` is what to call the data itself."""
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return f"{''.join(steps).removeprefix('.') or whole} {self.problem}"


class Invalid(Exception):
    def __init__(self, faults: list[Fault]) -> None:
        super().__init__()
        self.faults = faults


def wanted(words: str, **bounds: Any) -> msgspec.Meta:
    """For `Annotated`: bounds, and the words that follow "must be" when a value does not fit."""
    return msgspec.Meta(extra={"wanted": words}, **bounds)


def section(optional: Mapping[str, Any], /, **required: Any) -> Any:
    """The type of a map that a person writes: these keys with these types, and no other."""
    keys = {f"key{number}": key for number, key in enumerate([*required, *optional])}
    fields = [
        (name, required[key]) if key in required else (name, optional[key], None)
        for name, key in keys.items()
    ]
    return msgspec.defstruct("Section", fields, rename=keys, forbid_unknown_fields=True)


def validated(data: object, hint: Any) -> Any:
    """The data as the type, whose records are `msgspec.Struct`s. Raises Invalid."""
    with suppress(ValueError):
        return msgspec.convert(data, hint)
    # Raised out here so that msgspec's error, which quotes the value, is not its context.
    raise Invalid(faults_in(data, hint))


def faults_in(data: object, hint: Any, line: int | None = None) -> list[Fault]:
    """`line` is where the data starts, for data that does not know it."""
    return list(_faults(data, hint, Fault((), getattr(data, "line", line), "")))


def check(data: object, hint: Any, whole: str, file: str = "", line: int | None = None) -> None:
    """Raises McpscanError for the first fault, as `file:line: key must be…`."""
    for fault in faults_in(data, hint, line):
        place = f"{file}:{fault.line}: " if file and fault.line else file and f"{file}: "
        raise McpscanError(place + fault.describe(whole))


def _faults(value: Any, hint: Any, at: Fault) -> Iterator[Fault]:
    try:
        msgspec.convert(value, hint)
    except ValueError:
        inside = [] if "wanted" in _facts(hint) else list(_faults_inside(value, hint, at))
        yield from inside or [at._replace(problem=f"must be {_expected(hint)}")]


def _faults_inside(value: Any, hint: Any, at: Fault) -> Iterator[Fault]:
    inner = unwrapped(hint)[0]
    origin, parts = get_origin(inner), parts_of(inner)
    if origin in (Union, UnionType):
        for member in parts:
            yield from _faults_inside(value, member, at)
    elif origin in (tuple, list) and isinstance(value, list):
        lines = getattr(value, "item_lines", [at.line] * len(value))
        for index, (item, line) in enumerate(zip(value, lines, strict=True)):
            yield from _faults(item, parts[0], Fault((*at.path, index), line, ""))
    elif origin is dict and isinstance(value, dict):
        for key, item in value.items():
            # The key is the writer's own text, so it is not shown.
            place = Fault((*at.path, "*"), _line_of(value, key, at), "")
            yield from _faults(item, parts[1], place)
    elif _is_struct(inner) and isinstance(value, dict):
        yield from _faults_of_record(value, inner, at)


def _faults_of_record(value: dict[str, Any], record: Any, at: Fault) -> Iterator[Fault]:
    fields = {field.encode_name: field for field in msgspec.structs.fields(record)}
    for key, item in value.items():
        line = _line_of(value, key, at)
        if key in fields:
            yield from _faults(item, fields[key].type, Fault((*at.path, key), line, ""))
        elif record.__struct_config__.forbid_unknown_fields:
            yield Fault(at.path, line, _unknown_key(key, list(fields)))
    for key, field in fields.items():
        if field.required and key not in value:
            yield Fault((*at.path, key), at.line, "is missing")


def _line_of(holder: object, key: str, at: Fault) -> int | None:
    line: int | None = getattr(holder, "key_lines", {}).get(key, at.line)
    return line


def _unknown_key(key: str, known: list[str]) -> str:
    """Only a key that looks like one of ours is quoted: any other may be a misplaced secret."""
    if close := difflib.get_close_matches(key[:40], known, n=1):
        return f"has the unknown key {key[:40]!r}; did you mean '{close[0]}'?"
    named = f"the unknown key '{key}'" if re.fullmatch("[a-z_-]{1,16}", key) else "an unknown key"
    return f"has {named}; the keys are {', '.join(known)}"


def _is_struct(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, msgspec.Struct)


def _facts(hint: Any) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    for meta in unwrapped(hint)[1]:
        names = ("ge", "le", "min_length", "max_length")
        facts |= {name: bound for name in names if (bound := getattr(meta, name)) is not None}
        facts |= meta.extra or {}
    return facts


def _expected(hint: Any) -> str:
    inner, facts = unwrapped(hint)[0], _facts(hint)
    origin = get_origin(inner)
    if "wanted" in facts:
        return str(facts["wanted"])
    if origin in (Union, UnionType):
        return " or ".join(_expected(p) for p in parts_of(inner) if p is not msgspec.UnsetType)
    if origin is Literal:
        words = [str(word).lower() for word in get_args(inner)]
        return f"one of {', '.join(words)}" if len(words) > 1 else words[0]
    kind = "a list" if origin in (tuple, list) else _PLAIN_TYPES.get(inner, "a map")
    if "ge" in facts and "le" in facts:
        return f"{kind} from {facts['ge']:,} to {facts['le']:,}"
    if "max_length" in facts:
        return f"{kind} of at most {facts['max_length']:,} characters"
    return f"{kind} that is not empty" if facts.get("min_length") else kind
