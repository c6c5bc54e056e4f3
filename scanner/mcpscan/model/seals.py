"""The seals that a published field can state, and the walk that applies them.

This module only names them. What each one does is in `identity/seal.py`, and for those that need
a whole report or inventory, in `report/resealing.py`.
"""

import dataclasses
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin

from mcpscan.model.publishing import Field, Mark, is_record, parts_of, published_fields, unwrapped

_Record = TypeVar("_Record")


class Seal(Enum):
    """Its function takes a string. One that returns None drops it, from a list too."""

    NAME = auto()
    # The name of a variable or a header.
    KEY = auto()
    # The path of a file that was read.
    PATH = auto()
    IDENTITY = auto()
    URL = auto()
    VERSION = auto()
    VERSION_OR_RANGE = auto()
    REGISTRY = auto()
    TARGET = auto()
    RESOURCE = auto()
    # Text put together from other fields, such as a message.
    PROSE = auto()
    # The id of an agent or a server.
    NODE_ID = auto()
    # Meant to look random, like a commit.
    DIGEST = auto()
    MODEL_TEXT = auto()
    MODEL_NAME = auto()
    CWE_ID = auto()
    REFERENCE_LINK = auto()


class JointSeal(Enum):
    """Its function takes the field's whole value, and the record that holds it."""

    COMMAND = auto()
    ARGUMENTS = auto()
    GRANTS = auto()
    AGENT_NAME = auto()
    SERVER_NAME = auto()
    PACKAGE_URL = auto()
    METADATA = auto()


class Tidy:
    """What is done to a list once its items are sealed. It is no seal itself."""

    def __init__(self, tidied: Callable[[tuple[Any, ...]], tuple[Any, ...]]) -> None:
        self.tidied = tidied


Seals = Mapping[Seal | JointSeal, Callable[..., Any]]
SORTED_SET = Tidy(lambda items: tuple(sorted(set(items) - {""})))

Name = Annotated[str, Seal.NAME]
Names = Annotated[tuple[Name, ...], SORTED_SET]
KeyName = Annotated[str, Seal.KEY]
FilePath = Annotated[str, Seal.PATH]
Identity = Annotated[str, Seal.IDENTITY]
Version = Annotated[str, Seal.VERSION]
Prose = Annotated[str, Seal.PROSE]
NodeId = Annotated[str, Seal.NODE_ID]
Digest = Annotated[str, Seal.DIGEST]


def sealed_record(record: _Record, seals: Seals) -> _Record:
    """The record, and all those in it, with each published field put through its seal."""
    whole: Any = record
    changes = {
        field.name: _sealed_value(value, field.hint, record, seals)
        for field in sealed_fields(whole.__class__)
        if (value := getattr(record, field.name)) not in (None, ())
    }
    copy: _Record = (
        whole._replace(**changes)
        if isinstance(record, tuple)
        else dataclasses.replace(whole, **changes)
    )
    return copy


@cache
def sealed_fields(record: type) -> tuple[Field, ...]:
    """Raises TypeError if a published field can hold text that no seal is stated for."""
    for field in published_fields(record):
        if _has_bare_text(field.hint):
            raise TypeError(f"{record.__name__}.{field.name} states no seal: see model/seals.py")
    return tuple(field for field in published_fields(record) if Mark.DERIVED not in field.marks)


def _has_bare_text(hint: Any) -> bool:
    inner, notes = unwrapped(hint)
    if any(isinstance(note, Seal | JointSeal) for note in notes):
        return False
    return inner in (str, Any, object, tuple, list, dict) or any(
        map(_has_bare_text, parts_of(inner))
    )


def _sealed_value(value: Any, hint: Any, record: object, seals: Seals) -> Any:
    if isinstance(value, int | float):
        return value
    inner, notes = unwrapped(hint)
    for note in notes:
        if isinstance(note, JointSeal):
            return seals[note](value, record)
        if isinstance(note, Seal):
            return seals[note](value)
    parts = parts_of(inner)
    if get_origin(inner) is tuple:
        # A pair has a type for each position, and a list has one for all.
        hints = parts if len(parts) > 1 else parts * len(value)
        items = (_sealed_value(*each, record, seals) for each in zip(value, hints, strict=True))
        value = tuple(item for item in items if item is not None)
    elif type(None) in get_args(inner):
        (present,) = parts
        value = _sealed_value(value, present, record, seals)
    elif isinstance(value, list | dict | set | frozenset):
        raise TypeError("a published list is a tuple, and a map needs a seal of its own")
    elif is_record(type(value)):
        value = sealed_record(value, seals)
    for note in notes:
        if isinstance(note, Tidy):
            value = note.tidied(value)
    return value
