"""rules/program_settings.yaml: where a scanned program takes its own settings from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from mcpscan.rulebook.data import load_builtin

# An argument's position or keyword, then any keys in it. Of several, the first that is given.
ArgumentPaths: TypeAlias = str | list[str]


class Declaration(NamedTuple):
    name: ArgumentPaths = ""
    value: ArgumentPaths = ""
    variable: ArgumentPaths = ""
    file: ArgumentPaths = ""
    folder_by: str = ""
    suffixes: Sequence[str] = ("",)
    is_ini: bool = False


@dataclass(frozen=True, eq=False)
class SettingStore:
    packages: list[str]
    declared_by: dict[str, Declaration]
    noun: str = "setting"
    read_by: Sequence[str] = ()
    name_parts: int = 1
    attributes_of: Sequence[str] = ()
    fallback: ArgumentPaths = ""
    gives_value: bool = False
    variables: str = ""
    prefix_by: str = ""


class StructLoader(NamedTuple):
    package: str
    calls: list[str]
    into: int
    prefix: ArgumentPaths = ""
    names_fields: bool = False
    file: ArgumentPaths = ""
    from_store: bool = False
    key: ArgumentPaths = ""


class SettingsClasses(NamedTuple):
    bases: list[str]
    aliases: list[str]
    prefix: list[str]
    nested_delimiter: list[str]


class ProgramSettings(NamedTuple):
    stores: list[SettingStore]
    flag_destination: str
    struct_loaders: list[StructLoader]
    field_tags: dict[str, list[str]]
    settings_classes: SettingsClasses


@cache
def program_settings() -> ProgramSettings:
    data = load_builtin("program_settings.yaml")
    data["stores"] = list(map(_store, data["stores"]))
    data["struct_loaders"] = [StructLoader(**row) for row in data["struct_loaders"]]
    data["settings_classes"] = SettingsClasses(**data["settings_classes"])
    return ProgramSettings(**data)


def _store(row: dict[str, Any]) -> SettingStore:
    declared = {call: Declaration(**fields) for call, fields in row["declared_by"].items()}
    return SettingStore(**{**row, "declared_by": declared})


@cache
def store_at(module: str) -> SettingStore | None:
    stores = program_settings().stores
    return next((s for s in stores if any(_is_in(module, p) for p in s.packages)), None)


@cache
def loaders_named(call: str | None) -> list[StructLoader]:
    return [loader for loader in program_settings().struct_loaders if call in loader.calls]


def struct_loader(module: str, call: str) -> StructLoader | None:
    return next((loader for loader in loaders_named(call) if _is_in(module, loader.package)), None)


def _is_in(module: str, package: str) -> bool:
    return module == package or module.startswith((f"{package}/", f"{package}."))
