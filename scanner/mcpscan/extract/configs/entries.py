"""One entry of a server map or list, as the launches that it stands for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from mcpscan.extract.configs.variables import Variables
from mcpscan.extract.entry import describe, is_url, select_plain
from mcpscan.extract.shapes import looks_like_program
from mcpscan.identity.launch import Launch
from mcpscan.identity.sighting import each_server
from mcpscan.model.text import has_hole, hole
from mcpscan.rulebook.dialects import ServerRule
from mcpscan.rulebook.fields import Selector, transport_spelt

# The hosts' own YAML parsers may take these for booleans, though ours does not.
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_entry(
    entry: Mapping[str, Any], key: str | None, rule: ServerRule, variables: Variables
) -> list[Launch]:
    """None if the entry names no server, and several if it is a gateway to several."""
    values = _values(entry, rule, variables)
    launch = describe(values, rule.fields)
    if launch is None and rule.named_connector and key:
        launch = describe({**values, "connector": key}, rule.fields)
    if launch is None and rule.gateway:
        launch = Launch()
    if launch is None or (rule.loose and not _is_plausible(launch, values, key, rule)):
        return []
    launch.name = key or launch.name
    launch.env = _references(entry, rule.selectors("env_references")) | dict(launch.env)
    launch.headers = _references(entry, rule.selectors("header_references")) | dict(launch.headers)
    if not rule.gateway:
        return each_server(launch)
    # Compose splits a command that is one string, and people put a flag and its value in one item.
    behind = each_server(replace(launch, args=" ".join(launch.args).split(), transport=None))
    if behind[0].connector is None:
        return [Launch(name=launch.name, unknown="a gateway whose servers are chosen elsewhere")]
    return behind


def read_additions(entry: Mapping[str, Any], key: str, rule: ServerRule) -> Launch:
    """What a secrets file adds to the server of the same name."""
    launch = describe({**select_plain(entry, rule.fields), "connector": key}, rule.fields)
    return replace(launch or Launch(), name=key, connector=None)


def called_tools(entry: Mapping[str, Any], rule: ServerRule, variables: Variables) -> list[str]:
    names = variables.expand(list(_selected(entry, rule.selectors("called_tools"))))
    return [name for name in names if isinstance(name, str) and not has_hole(name)]


def allowed_resources(entry: Mapping[str, Any]) -> tuple[str, ...] | None:
    listed = entry.get("allowedResources", entry.get("allowed_resources"))
    return (
        tuple(uri for uri in listed if isinstance(uri, str)) if isinstance(listed, list) else None
    )


def _values(entry: Mapping[str, Any], rule: ServerRule, variables: Variables) -> dict[str, Any]:
    values: dict[str, Any] = variables.expand(select_plain(entry, rule.fields))
    for field, rewrite in rule.rewrites.items():
        if isinstance(values.get(field), str):
            values[field] = re.sub(rewrite["pattern"], rewrite["to"], values[field])
    for field in ("enabled", "disabled", "auto_approve"):
        if isinstance(values.get(field), str):
            values[field] = _SWITCH_WORDS.get(values[field].lower())
    if rule.empty_tools_mean_all and values.get("allowed_tools") == []:
        del values["allowed_tools"]
    return values


def _is_plausible(
    launch: Launch, values: Mapping[str, Any], key: str | None, rule: ServerRule
) -> bool:
    """Outside known configs, the same keys also hold a form's labels and their translations."""
    words = [key or "", launch.command or "", *launch.args, launch.url or ""]
    if rule.says_mcp and not re.search("mcp|modelcontextprotocol", " ".join(words).lower()):
        return False
    url, command = values.get("url"), launch.command
    if url is not None and not is_url(url) and not has_hole(url):
        return command is None and transport_spelt(values.get("transport_from", "")) is not None
    if command is None or isinstance(values.get("args"), list):
        return True
    return looks_like_program(command)


def _selected(entry: Mapping[str, Any], selectors: tuple[Selector, ...]) -> Iterator[Any]:
    for selector in selectors:
        value: Any = entry
        for key in selector:
            value = value.get(key) if isinstance(value, Mapping) else None
        yield from value if isinstance(value, list) else [value]


def _references(entry: Mapping[str, Any], selectors: tuple[Selector, ...]) -> dict[str, str]:
    """From fields that hold the names of environment variables instead of values."""
    variables: dict[str, object] = {}
    for value in _selected(entry, selectors):
        if isinstance(value, Mapping):
            variables |= value
        elif isinstance(value, str):
            variables[value] = value
    return {name: hole("an environment variable") for name in variables}
