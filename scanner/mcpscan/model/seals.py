"""The seals that a published field can state, and the walk that applies them.

This module only names them. What each one does is in `identity/seal.py`, and for those that need
a whole report or inventory, in `report/resealing.py`.
"""

import dataclasses
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import cache
from itertools import cycle
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from mcpscan.model.publishing import Mark, is_record, parts_of, published_fields, unwrapped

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


# Takes a value, the record that holds it and the seals' functions.
_Sealer = Callable[[Any, Any, Seals], Any]


def sealed_record(record: _Record, seals: Seals) -> _Record:
    """The record, and all those in it, with each published field put through its seal."""
    whole: Any = record
    changes = {}
    for name, sealer in field_sealers(whole.__class__):
        if (old := getattr(record, name)) not in (None, ()):
            new = sealer(old, record, seals)
            if new != old:
                changes[name] = new
    if changes:
        is_tuple = isinstance(record, tuple)
        record = whole._replace(**changes) if is_tuple else dataclasses.replace(whole, **changes)
    return record


@cache
def field_sealers(record: type) -> list[tuple[str, _Sealer]]:
    """Raises TypeError if a published field can hold text that no seal is stated for."""
    sealers = [
        (field, _sealer(field.hint, f"{record.__name__}.{field.name}"))
        for field in published_fields(record)
    ]
    return [(f.name, sealer) for f, sealer in sealers if sealer and Mark.DERIVED not in f.marks]


def _sealer(hint: Any, field: str) -> _Sealer | None:
    """None where the type can hold no text."""
    inner, notes = unwrapped(hint)
    seal = next((note for note in notes if isinstance(note, Seal | JointSeal)), None)
    if isinstance(seal, Seal):
        return lambda value, _, seals: seals[seal](value)
    if seal:
        return lambda value, record, seals: seals[seal](value, record)
    if inner in (bool, int, float) or get_origin(inner) is Literal:
        return None
    if is_record(inner):
        return lambda value, _, seals: sealed_record(value, seals)
    parts = [_sealer(part, field) for part in parts_of(inner)]
    if get_origin(inner) is tuple:
        return _tuple_sealer(parts, [note for note in notes if isinstance(note, Tidy)])
    if type(None) in get_args(inner) and len(parts) == 1:
        return parts[0]
    raise TypeError(f"{field} states no seal: see model/seals.py")


def _tuple_sealer(parts: list[_Sealer | None], tidies: list[Tidy]) -> _Sealer:
    def seal(value: tuple[Any, ...], record: object, seals: Seals) -> tuple[Any, ...]:
        # A pair has a type for each position, and a list has one for all.
        items = (s(item, record, seals) if s else item for item, s in zip(value, cycle(parts)))
        value = tuple(item for item in items if item is not None)
        for tidy in tidies:
            value = tidy.tidied(value)
        return value

    return seal
