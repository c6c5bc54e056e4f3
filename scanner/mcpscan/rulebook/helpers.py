"""rules/helpers.yaml: libraries that only hand a value on."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mcpscan.rulebook.data import load_builtin


class OptionParser(NamedTuple):
    package: str
    declared_by: tuple[str, ...]
    parsed_by: tuple[tuple[str], ...]
    default_at: int | None
    handled_by: str | None
    operands_by: Sequence[str]


class Schema(NamedTuple):
    package: str
    fields_by: str
    default_by: str
    sections: Sequence[str] = ()
    result_at: str | None = None
    fields_at: int = 0
    are_options: bool = False


class Helpers(NamedTuple):
    loaders: frozenset[str]
    dumpers: frozenset[str]
    openers: frozenset[str]
    runners: frozenset[str]
    registries: dict[str, str]
    state_pairs: frozenset[str]
    schedulers: tuple[str, ...]
    defaults: dict[str, tuple[int | None, str]]
    option_parsers: list[OptionParser]
    state_holders: frozenset[str]
    schemas: dict[str, Schema]
    name_takers: frozenset[str]
    boxes: dict[str, str]
    record_classes: frozenset[str]


@cache
def helpers() -> Helpers:
    data = load_builtin("helpers.yaml")
    parsers = [
        OptionParser(
            parser["package"],
            tuple(parser.get("declared_by", ())),
            tuple((name,) for name in parser.get("parsed_by", ())),
            parser.get("default_at"),
            parser.get("handled_by"),
            parser.get("operands_by", ()),
        )
        for parser in data["option_parsers"]
    ]
    return Helpers(
        frozenset(data["loaders"]),
        frozenset(data["dumpers"]),
        frozenset(data["openers"]),
        frozenset(data["runners"]),
        data["registries"],
        frozenset(data["state_pairs"]),
        tuple(data["schedulers"]),
        data["defaults"],
        parsers,
        frozenset(data["state_holders"]),
        {s["package"]: Schema(**s) for s in data["schemas"]},
        frozenset(data["name_takers"]),
        data["boxes"],
        frozenset(data["record_classes"]),
    )
