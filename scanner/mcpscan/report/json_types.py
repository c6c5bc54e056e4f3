"""Turns records into the msgspec types that check their JSON and describe it as a schema."""

import operator
from collections.abc import Iterator, Mapping
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from mcpscan.documents.validation import validated, wanted
from mcpscan.model.publishing import (
    Field,
    Mark,
    Schema,
    field_label,
    is_record,
    published_fields,
    record_label,
    unwrapped,
)
from mcpscan.model.seals import Seal
from mcpscan.report.report import Report
from mcpscan.report.saving import SCHEMA_VERSION

MAX_TEXT = 10_000
_MAX_INTEGER = 2**31 - 1
_PATH_INSIDE = wanted("a path inside the scanned folder", pattern=r"^(?!/|(?:[^/]*/)*\.\.(?:/|$))")


class _Purpose(NamedTuple):
    # A schema says what is written. Loading is more lenient: what has a default may be absent.
    loading: bool
    # A report's paths start at the scanned folder, and an inventory's are anywhere.
    paths_inside: bool = False


def json_schema(document: type) -> dict[str, Any]:
    label = record_label(document)
    parts = msgspec.json.schema(_struct(document, _Purpose(loading=False)))["$defs"]
    top = parts.pop(label)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"mcpscan {label}",
        "description": f"Fields may be added to version {SCHEMA_VERSION}. "
        "None is removed or retyped.",
        "type": "object",
        "required": ["schema_version", *top["required"]],
        "properties": {"schema_version": {"const": SCHEMA_VERSION}, **top["properties"]},
        "$defs": parts,
    }


def read_record(data: object, record: type, absent: set[str] | None = None) -> Any:
    """The record, not yet sealed. Raises Invalid.

    The fields that would have been written, and that the data lacks, are added to `absent`.
    """
    purpose = _Purpose(loading=True, paths_inside=record is Report)
    checked = validated(data, _struct(record, purpose))
    return _record(checked, record, set() if absent is None else absent, {})


def _record(checked: Any, record: type, absent: set[str], given: Mapping[str, object]) -> Any:
    values = dict(given)
    for field in published_fields(record):
        if field.name in given or Mark.DERIVED in field.marks:
            continue
        if field.inline:
            inner = unwrapped(field.hint)[0]
            values[field.name] = _record(checked, inner, absent, field.inline.left_out)
        elif (value := getattr(checked, field.key)) is not msgspec.UNSET:
            is_pairs = Mark.PAIRS in field.marks
            values[field.name] = tuple(sorted(value.items())) if is_pairs else _value(value, absent)
        elif Mark.IF_SET not in field.marks:
            absent.add(field_label(record, field.name))
    return record(**values)


def _value(checked: Any, absent: set[str]) -> Any:
    if isinstance(checked, tuple):
        return tuple(_value(item, absent) for item in checked)
    record = getattr(checked, "stands_for", None)
    return _record(checked, record, absent, {}) if record else checked


@cache
def _struct(record: type, purpose: _Purpose) -> Any:
    fields = [_struct_field(field, purpose) for field in _flattened(record, purpose)]
    namespace = {"stands_for": record}
    return msgspec.defstruct(record_label(record), fields, kw_only=True, namespace=namespace)


def _flattened(record: type, purpose: _Purpose) -> Iterator[Field]:
    for field in published_fields(record):
        if field.inline:
            inner = _flattened(unwrapped(field.hint)[0], purpose)
            yield from (item for item in inner if item.name not in field.inline.left_out)
        elif not (purpose.loading and Mark.DERIVED in field.marks):
            yield field


def _struct_field(field: Field, purpose: _Purpose) -> Any:
    may_be_absent = not field.marks.isdisjoint({Mark.IF_SET, Mark.ADDED})
    if may_be_absent or (purpose.loading and field.has_default and Mark.NEEDED not in field.marks):
        return field.key, _type(field.hint, purpose), msgspec.UNSET
    return field.key, _type(field.hint, purpose)


def _type(hint: Any, purpose: _Purpose) -> Any:
    inner, notes = unwrapped(hint)
    origin, arguments = get_origin(inner), get_args(inner)
    metas = [msgspec.Meta(**note.facts) for note in notes if isinstance(note, Schema)]
    if Mark.PAIRS in notes:
        origin, arguments = Mapping, get_args(arguments[0])
    if Mark.IF_SET in notes and not purpose.loading:
        arguments = tuple(part for part in arguments if part is not type(None))
    if is_record(inner):
        inner = _struct(inner, purpose)
    elif origin not in (None, Literal):
        parts = tuple(_type(part, purpose) for part in arguments)
        container: Any = dict if origin is Mapping else origin
        inner = reduce(operator.or_, parts) if origin in (Union, UnionType) else container[parts]
    elif inner is int:
        metas.append(msgspec.Meta(ge=0, le=_MAX_INTEGER if purpose.loading else None))
    elif inner is str and purpose.loading:
        metas.append(msgspec.Meta(max_length=MAX_TEXT))
        metas += [_PATH_INSIDE] if purpose.paths_inside and Seal.PATH in notes else []
    return Annotated[inner, *metas] if metas else inner
