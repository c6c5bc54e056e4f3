"""One entry of a server map or list, as the launches that it stands for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mcpscan.extract.configs.holes import parse_with_holes
from mcpscan.extract.configs.variables import Variables
from mcpscan.extract.entry import describe, is_url, select_plain, settings_of
from mcpscan.extract.shapes import looks_like_program, row_values
from mcpscan.identity.launch import Launch
from mcpscan.identity.shell import split_script
from mcpscan.identity.sighting import each_server
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import has_hole, hole
from mcpscan.rulebook.dialects import ConfigField, ServerRule
from mcpscan.rulebook.fields import Selector, transport_spelt

_REFERENCE = hole("an environment variable")
_OFF = {"enabled": False, "disabled": True}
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
    if launch is None and (rule.gateway or rule.always):
        launch = replace(settings_of(values), unknown="a server that is set up outside this file")
    if launch is None or (rule.loose and not _is_plausible(launch, values, key, rule)):
        return []
    if rule.loose and launch.command and "image" in entry and not values.get("transport_from"):
        # A chart's values say this of a container that they start.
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


def aliases(entry: Mapping[str, Any], rule: ServerRule) -> tuple[str, ...]:
    names = _selected(entry, rule.selectors("aliases"))
    return tuple(name for name in names if isinstance(name, str))


def names_two_servers(entry: Mapping[str, Any], rule: ServerRule) -> bool:
    """Whether it has both a command and a URL, and no type to choose between them."""
    values = select_plain(entry, rule.fields)
    is_typed = rule.fields.transport or transport_spelt(values.get("transport_from", ""))
    return "command" in entry and "command" in values and is_url(values.get("url")) and not is_typed


def is_switch_ignored(entry: Mapping[str, Any], rule: ServerRule) -> bool:
    """Whether each switch that turns the entry off is one that its host does not read."""
    if not rule.ignored_switches:
        return False
    values = normalised(select_plain(entry, rule.fields))
    off = {name for name, value in _OFF.items() if values.get(name) is value}
    return bool(off) and off.issubset(rule.ignored_switches)


def normalised(values: dict[str, Any]) -> dict[str, Any]:
    """Reads switches and arguments written as text, and maps written as lists of pairs."""
    for field in ("env_names", "header_names"):
        pairs = values.get(field)
        if isinstance(pairs, list) and all(isinstance(p, dict) and "name" in p for p in pairs):
            values[field] = {str(p["name"]): p.get("value", _REFERENCE) for p in pairs}
    if isinstance(values.get("args"), str):
        values["args"] = split_script(values["args"])
    for field in ("enabled", "disabled", "auto_approve"):
        if isinstance(values.get(field), str):
            values[field] = _SWITCH_WORDS.get(values[field].lower())
    return values


def _values(entry: Mapping[str, Any], rule: ServerRule, variables: Variables) -> dict[str, Any]:
    written = select_plain(entry, rule.fields)
    for row in map(_parsed, _values_at(entry, rule.selectors("row"))):
        if isinstance(row, Mapping):
            written = _completed(written, row_values(row))
    if words := [word for word in _selected(entry, rule.selectors("words")) if word is not None]:
        written["command"], written["args"] = words, []
    values = {**variables.expand(written), **rule.fixed}
    if url := _joined_url(values.get("url"), entry, rule, variables):
        values["url"] = url
    for field, rewrite in rule.rewrites.items():
        if isinstance(values.get(field), str):
            values[field] = re.sub(rewrite["pattern"], rewrite["to"], values[field])
    for field in rule.comma_lists:
        if isinstance(values.get(field), str):
            values[field] = [item.strip() for item in values[field].split(",")]
    if isinstance(tools := _parsed(values.get("allowed_tools")), list):
        values["allowed_tools"] = tools
    if rule.empty_tools_mean_all and values.get("allowed_tools") == []:
        del values["allowed_tools"]
    return normalised(values)


def _completed(written: dict[str, Any], by_shape: dict[str, Any]) -> dict[str, Any]:
    """What a dialect's selectors found, and from other spellings what they did not."""
    values = by_shape | written
    values["secrets"] = written.get("secrets") or by_shape.get("secrets", {})
    if not transport_spelt(values.get("transport_from", "")):
        values["transport_from"] = by_shape.get("transport_from", "")
    if "url" in by_shape and not is_url(written.get("url")):
        values["url"] = by_shape["url"]
    return values


def _parsed(value: object) -> object:
    """A form may keep a map or a list as text. YAML reads JSON, and forgives what people type."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        for syntax in ("json", "yaml"):
            with suppress(Unreadable):
                return next(iter(parse_with_holes(value, syntax)), None)
    return value


def _joined_url(
    url: str | None, entry: Mapping[str, Any], rule: ServerRule, variables: Variables
) -> str | None:
    """For dialects that keep the host, port or path of a URL apart."""

    def part(field: ConfigField) -> str:
        found = [v for v in _values_at(entry, rule.selectors(field)) if isinstance(v, str | int)]
        return variables.expand(str(found[0])) if found else ""

    host, port, path = part("host"), part("port"), part("url_path")
    if url is None and (is_url(host) or has_hole(host[:1])) and not port:
        return host
    if url is None and host:
        url = f"http://{host}:{port}" if port else f"http://{host}"
    path = path or rule.default_url_path
    if url is None or not path:
        return url
    if is_url(path):
        return path
    base, mark, query = url.partition("?")
    base, path = base.rstrip("/"), "/" + path.lstrip("/")
    # People put the whole path in the base, too.
    return url if base.endswith(path.rstrip("/")) else base + path + mark + query


def _is_plausible(
    launch: Launch, values: Mapping[str, Any], key: str | None, rule: ServerRule
) -> bool:
    """Outside known configs, the same keys also hold a form's labels and their translations."""
    words = [key or "", launch.command or "", *launch.args, launch.url or ""]
    if rule.says_mcp and not re.search("mcp|modelcontextprotocol", " ".join(words).lower()):
        return False
    url, command = values.get("url"), launch.command
    if url is not None and not is_url(url) and not has_hole(url):
        transport = rule.fields.transport or transport_spelt(values.get("transport_from", ""))
        return command is None and transport is not None
    if command is None or isinstance(values.get("args"), list):
        return True
    return looks_like_program(command)


def _values_at(entry: Mapping[str, Any], selectors: tuple[Selector, ...]) -> Iterator[Any]:
    for selector in selectors:
        value: Any = entry
        for key in selector:
            value = value.get(key) if isinstance(value, Mapping) else None
        yield value


def _selected(entry: Mapping[str, Any], selectors: tuple[Selector, ...]) -> Iterator[Any]:
    """Each item of a list counts as a value."""
    for value in _values_at(entry, selectors):
        yield from value if isinstance(value, list) else [value]


def _references(entry: Mapping[str, Any], selectors: tuple[Selector, ...]) -> dict[str, str]:
    """From fields that hold the names of environment variables instead of values."""
    variables: dict[str, object] = {}
    for value in _selected(entry, selectors):
        if isinstance(value, Mapping):
            variables |= value
        elif isinstance(value, str):
            variables[value] = value
    return dict.fromkeys(variables, _REFERENCE)
