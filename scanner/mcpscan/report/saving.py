"""Writes records as published JSON, by what their fields declare."""

from collections.abc import Mapping
from typing import Any

from mcpscan.model.publishing import Mark, is_record, published_fields

SCHEMA_VERSION = 1


def as_document(record: object) -> dict[str, Any]:
    """For a report or an inventory."""
    return {"schema_version": SCHEMA_VERSION, **as_dict(record)}


def as_dict(record: object) -> dict[str, Any]:
    kind: type = type(record)
    written: dict[str, Any] = {}
    for field in published_fields(kind):
        value = getattr(record, field.name)
        if field.inline:
            inner = as_dict(value).items()
            written |= {key: item for key, item in inner if key not in field.inline.left_out}
        elif not field.marks:
            written[field.key] = _plain(value)
        elif value or Mark.IF_SET not in field.marks:
            written[field.key] = dict(value) if Mark.PAIRS in field.marks else _plain(value)
    return written


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if type(value) is not tuple and is_record(type(value)):
        return as_dict(value)
    return dict(sorted(value.items())) if isinstance(value, Mapping) else list(map(_plain, value))
