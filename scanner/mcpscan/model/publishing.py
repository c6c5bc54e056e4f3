"""How the fields of a record appear in published JSON.

A field's annotation is its only declaration: saving, loading, sealing and the JSON Schemas all
read it. The marks here go inside `Annotated`. None of this imports msgspec, which a scan of a
small folder has no time for.
"""

import dataclasses
import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints


class Mark(Enum):
    # Left out of the JSON while it is empty, false or None.
    IF_SET = auto()
    # Files of the first release lack it, so the schema does not require it.
    ADDED = auto()
    # It has a default, and yet a file that lacks it is refused.
    NEEDED = auto()
    # Kept in memory only: never written, loaded or sealed.
    UNPUBLISHED = auto()
    # On a property: it is written like a field, and passed over when loading.
    DERIVED = auto()
    # A tuple of (key, value) pairs that is written as an object.
    PAIRS = auto()


class Key(NamedTuple):
    """The field's name in the JSON, where that differs."""

    name: str


class Schema:
    """A description or bounds, as the arguments of `msgspec.Meta`."""

    def __init__(self, **facts: Any) -> None:
        self.facts = facts


class Inline:
    """The inner record's fields are written among the outer one's.

    Those named in `left_out` are not written, and are loaded with the values given here.
    """

    def __init__(self, **left_out: object) -> None:
        self.left_out = left_out


class Field(NamedTuple):
    name: str
    key: str
    hint: Any
    marks: frozenset[Mark]
    has_default: bool
    inline: Inline | None


def is_record(kind: object) -> bool:
    return isinstance(kind, type) and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"))


def record_label(record: type) -> str:
    """What a schema calls the record, such as `file_flaw`."""
    return re.sub("(?<=.)(?=[A-Z])", "_", record.__name__).lower()


def field_label(record: type, field: str) -> str:
    return f"{record_label(record)}.{field}"


def unwrapped(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """The type inside `Annotated`, and what it is annotated with."""
    return (hint.__origin__, hint.__metadata__) if get_origin(hint) is Annotated else (hint, ())


def parts_of(hint: Any) -> list[Any]:
    """The members of a union, or what a container holds."""
    return [part for part in get_args(hint) if part not in (..., type(None))]


@cache
def published_fields(record: type) -> tuple[Field, ...]:
    fields = []
    for name, hint, has_default in _declared(record):
        notes = unwrapped(hint)[1]
        marks = frozenset(note for note in notes if isinstance(note, Mark))
        key = next((note.name for note in notes if isinstance(note, Key)), name)
        inline = next((note for note in notes if isinstance(note, Inline)), None)
        if Mark.UNPUBLISHED not in marks:
            fields.append(Field(name, key, hint, marks, has_default, inline))
    return tuple(fields)


def _declared(record: Any) -> Iterator[tuple[str, Any, bool]]:
    for name, member in vars(record).items():
        hint = member.fget.__annotations__.get("return") if isinstance(member, property) else None
        if Mark.DERIVED in unwrapped(hint)[1]:
            yield name, hint, True
    hints = get_type_hints(record, include_extras=True)
    if dataclasses.is_dataclass(record):
        for field in dataclasses.fields(record):
            is_required = field.default is field.default_factory is dataclasses.MISSING
            yield field.name, hints[field.name], not is_required
    else:
        yield from ((name, hints[name], name in record._field_defaults) for name in record._fields)
