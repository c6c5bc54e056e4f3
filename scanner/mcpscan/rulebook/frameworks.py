"""rules/frameworks.yaml: how Java's and .NET's frameworks hand objects and settings to code."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from mcpscan.rulebook.data import load_builtin


class JavaFrameworks(NamedTuple):
    injecting: Sequence[str]
    qualifiers: Sequence[str]
    providing: Sequence[str]
    lookups: Sequence[str]
    configured_types: Sequence[str]
    setting_templates: Sequence[str]
    setting_names: Sequence[str]
    setting_classes: Sequence[str]
    setting_readers: Sequence[str]
    typed_loaders: Sequence[str]
    resource_readers: Sequence[str]
    builder_starts: Sequence[str]
    builder_tools: Sequence[str]
    builder_items: Mapping[str, str]
    builder_entries: Mapping[str, str]
    request_customizers: Sequence[str]
    uniform_boms: Sequence[str]


class DotnetFrameworks(NamedTuple):
    implicit_namespaces: Sequence[str]
    registering: Sequence[str]
    configuring: Sequence[str]
    lookups: Sequence[str]
    options_types: Sequence[str]
    settings_holder: str
    setting_readers: Mapping[str, str]
    binding: Sequence[str]


@cache
def java_frameworks() -> JavaFrameworks:
    return JavaFrameworks(**load_builtin("frameworks.yaml")["java"])


@cache
def dotnet_frameworks() -> DotnetFrameworks:
    return DotnetFrameworks(**load_builtin("frameworks.yaml")["dotnet"])
