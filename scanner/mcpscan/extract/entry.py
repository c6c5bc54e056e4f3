"""The one reader of server entries, whether they stand in a config file or in code."""

import re
from collections.abc import Mapping
from typing import Any

from mcpscan.identity.launch import Launch
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import Approval, Transport
from mcpscan.model.text import has_hole, hole
from mcpscan.rulebook.fields import Fields, approval_spelt, transport_spelt

_URL = lazy_pattern(r"\s*(?:https?|wss?)://", re.IGNORECASE)
_ORIGIN = lazy_pattern(r"\w+://[^/]*")
_TEXT_FIELDS = frozenset({"name", "transport_from", "url", "url_base", "connector", "cwd"})
_UNKNOWN = hole("a value that is not text")


def fits(field: str, value: object) -> bool:
    """Whether a selected value has a shape that its field can take. If not, try the next."""
    if field in _TEXT_FIELDS:
        return isinstance(value, str) and value != ""
    if field in ("command", "target"):
        return isinstance(value, str | list) and len(value) > 0
    if field in ("args", "allowed_tools"):
        return isinstance(value, str | list)
    return value is not None


def select_plain(entry: Mapping[str, Any], fields: Fields) -> dict[str, Any]:
    """The value of each field in parsed data. `secrets` gathers all that are present."""
    values: dict[str, Any] = {}
    for field, selectors in fields.selectors.items():
        for selector in selectors:
            value: Any = entry
            for key in selector:
                value = value.get(key) if isinstance(value, Mapping) else None
            if not fits(field, value):
                continue
            if field != "secrets":
                values[field] = value
                break
            values.setdefault(field, {})[selector[-1]] = value
    return values


def describe(values: Mapping[str, Any], fields: Fields) -> Launch | None:
    """None where the values hold no command, URL or connector."""
    launch = settings_of(values)
    command, url = values.get("command"), _whole_url(values, fields)
    if command is None and url is None:
        target = values.get("target")
        command, url = (None, target) if is_url(target) else (target, None)
    if "connector" in values and not is_url(url):
        url = None
    stated = fields.transport or transport_spelt(values.get("transport_from", ""))
    if stated == "in_process" and (command or url):
        # Nothing is run or dialled: the command or URL is only a key to the program's own server.
        launch.inprocess, launch.transport = _words(command or url)[0], stated
    elif url is not None and (command is None or _prefers_url(command, url, stated)):
        launch.url = url = _with_path(url, fields.appended_path)
        launch.transport = stated if stated not in (None, "stdio") else _url_transport(url, fields)
    elif command is not None:
        args = values.get("args", [])
        args = args.split() if fields.split_args and isinstance(args, str) else args
        words = [*fields.runner, *_words(command), *_words(args)]
        launch.command, launch.args, launch.transport = words[0], words[1:], "stdio"
    elif "connector" in values:
        launch.connector = values["connector"]
    else:
        return None
    return launch


def _whole_url(values: Mapping[str, Any], fields: Fields) -> str | None:
    base = values.get("url_base", "")
    url: str | None = values.get("url", fields.default_url if base else None)
    if url is None or not base or is_url(url):
        return url
    if fields.relative_url and not has_hole(url[:1]) and (found := _ORIGIN.match(base)):
        base = found[0] + ("" if url[0] == "/" else base[found.end() :].rpartition("/")[0])
    return f"{base.rstrip('/')}/{url.lstrip('/')}" if fields.default_url else base + url


def settings_of(values: Mapping[str, Any]) -> Launch:
    """All that the values say, but for which server it is."""
    return Launch(
        name=values.get("name"),
        cwd=values.get("cwd"),
        env=_named_values(values.get("env_names")),
        headers=_named_values(values.get("header_names")),
        secrets={k: v for k, v in values.get("secrets", {}).items() if isinstance(v, str) and v},
        enabled=_enabled(values),
        allowed_tools=_allowed_tools(values.get("allowed_tools")),
        approval=_approval(values),
        approved_tools=_approved_tools(values.get("auto_approve")),
    )


def is_url(value: object) -> bool:
    return isinstance(value, str) and _URL.match(value) is not None


def _prefers_url(command: object, url: str, stated: Transport | None) -> bool:
    if stated is not None:
        return stated != "stdio"
    return isinstance(command, str) and has_hole(command) and is_url(url)


def _with_path(url: str, path: str) -> str:
    address, mark, query = url.partition("?")
    if not path or f"{path}/" in f"{address.rpartition('://')[2]}/":
        return url
    return address.rstrip("/") + path + mark + query


def _url_transport(url: str, fields: Fields) -> Transport:
    address = re.split("[?#]", url.strip().lower(), maxsplit=1)[0]
    if address.startswith(("ws://", "wss://")):
        return "websocket"
    ending = address.rstrip("/").rpartition("/")[2]
    if ending in fields.url_endings:
        return fields.url_endings[ending]
    return fields.url_transport or ("sse" if ending == "sse" else "streamable_http")


def _words(value: object) -> list[str]:
    return [_word(item) for item in (value if isinstance(value, list) else [value])]


def _word(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else _UNKNOWN


def _named_values(value: object) -> dict[str, str]:
    """From a map, or from a list of `NAME=value` and `NAME`."""
    if isinstance(value, Mapping):
        return {str(k): "" if v is None else _word(v) for k, v in value.items()}
    pairs = [item.partition("=") for item in _words(value)] if isinstance(value, list) else []
    return {name: text if equals else _UNKNOWN for name, equals, text in pairs}


def _enabled(values: Mapping[str, Any]) -> bool | None:
    enabled, disabled = values.get("enabled"), values.get("disabled")
    if disabled is True or enabled is False:
        return False
    return True if disabled is False or enabled is True else None


def _allowed_tools(value: object) -> list[str] | None:
    if value is None:
        return None
    names = _words(value)
    known = [name for name in names if not has_hole(name)]
    return None if "*" in names or (names and not known) else known


def _approved_tools(value: object) -> list[str]:
    return (_allowed_tools(value) or []) if isinstance(value, list) else []


def _approval(values: Mapping[str, Any]) -> Approval | None:
    automatic, mode = values.get("auto_approve"), values.get("approval")
    if automatic is True or (isinstance(automatic, list) and "*" in automatic):
        return "automatic"
    if automatic and isinstance(automatic, list):
        return "partial"
    if isinstance(mode, Mapping):
        return "partial"
    return approval_spelt(str(mode)) if isinstance(mode, str | bool) else None
