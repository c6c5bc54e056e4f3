"""rules/program_settings.yaml: where a scanned program takes its own settings from."""

from functools import cache
from typing import TypeAlias

import msgspec

from mcpscan.rulebook.data import load_builtin

# An argument's position or keyword, then any keys in it. Of several, the first that is given.
ArgumentPaths: TypeAlias = str | list[str]


class _Section(msgspec.Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    pass


class Declaration(_Section, frozen=True):
    name: ArgumentPaths = ""
    value: ArgumentPaths = ""
    variable: ArgumentPaths = ""
    file: ArgumentPaths = ""
    folder_by: str = ""
    suffixes: tuple[str, ...] = ("",)
    is_ini: bool = False


class SettingStore(_Section, frozen=True):
    packages: list[str]
    declared_by: dict[str, Declaration]
    noun: str = "setting"
    read_by: tuple[str, ...] = ()
    name_parts: int = 1
    attributes_of: tuple[str, ...] = ()
    fallback: ArgumentPaths = ""
    gives_value: bool = False
    variables: str = ""
    prefix_by: str = ""


class StructLoader(_Section, frozen=True):
    package: str
    calls: list[str]
    into: int
    prefix: ArgumentPaths = ""
    names_fields: bool = False
    file: ArgumentPaths = ""
    from_store: bool = False
    key: ArgumentPaths = ""


class SettingsClasses(_Section, frozen=True):
    bases: list[str]
    aliases: list[str]
    prefix: list[str]
    nested_delimiter: list[str]


class ProgramSettings(_Section, frozen=True):
    stores: list[SettingStore]
    flag_destination: str
    struct_loaders: list[StructLoader]
    field_tags: dict[str, list[str]]
    settings_classes: SettingsClasses


@cache
def program_settings() -> ProgramSettings:
    return msgspec.convert(load_builtin("program_settings.yaml"), ProgramSettings)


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
