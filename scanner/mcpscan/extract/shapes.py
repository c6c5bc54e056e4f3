"""Recognises a server entry by its shape, in plain dicts from a config file or from code."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mcpscan.extract.entry import describe, is_url, select_plain
from mcpscan.identity.launch import Launch
from mcpscan.model.text import fill_holes, has_hole
from mcpscan.rulebook.fields import transport_spelt
from mcpscan.rulebook.shapes import folded, shapes

_PROGRAM = re.compile(r"[a-z0-9_.~/\\-]|[A-Z]:[\\/]|\S+\.exe\b")
_URL_PARTS = re.compile(r"\s*\w+://(?:www\.)?(?P<host>[^/?#]*)(?P<path>[^?#]*)")


def says_mcp(text: str) -> bool:
    return shapes().says_mcp.search(text) is not None


def may_be_entry(keys: Iterable[str]) -> bool:
    """A quick test that every row passes which `read_row` can read."""
    return any(_is_address_key(key) or _is_wrapper_key(key) for key in map(folded, keys))


def shaped_entry(row: Mapping[str, Any], names: Sequence[str] = ()) -> Launch | None:
    """The row's server, given two independent signs of MCP.

    `names` are those of the row's type and of what holds it: variables, fields and keys. They are
    one sign. The others are an MCP transport, and a package or URL that says MCP.
    """
    values = _row_values(row)
    launch = _launch(values)
    if launch is None or is_serving(row):
        return None
    mcp_names = [name for name in names if says_mcp(name)]
    stated = folded(values.get("transport_from", ""))
    has_transport = stated in shapes().distinctive_transports
    if not mcp_names:
        return launch if has_transport and _address_says_mcp(launch) else None
    if has_transport or transport_spelt(stated) or _address_says_mcp(launch):
        return launch
    # The name says both that these are servers to connect to, and that they speak MCP.
    return launch if any(map(shapes().lists_servers.search, mcp_names)) else None


def read_row(row: Mapping[str, Any]) -> Launch | None:
    """For a row that is known to be an entry, however its keys are spelt."""
    return _launch(_row_values(row))


def is_serving(row: Mapping[str, Any]) -> bool:
    """Whether the row starts, hosts or publishes a program, as a Compose service does."""
    return not shapes().serving_keys.isdisjoint(map(folded, row))


def looks_like_program(command: str) -> bool:
    """The same keys also hold a form's labels and their translations."""
    return _PROGRAM.match(fill_holes(command, "x")) is not None


def _launch(values: Mapping[str, Any]) -> Launch | None:
    launch = describe(values, shapes().fields)
    if launch and launch.command and not launch.args and not looks_like_program(launch.command):
        return None
    return launch


def _row_values(row: Mapping[str, Any]) -> dict[str, Any]:
    flat = _unwrapped(row)
    kinds = [folded(flat[key]) for key in shapes().transport_keys if isinstance(flat.get(key), str)]
    transports = [k for k in kinds if transport_spelt(k) or k in shapes().distinctive_transports]
    if not transports and not shapes().other_types.isdisjoint(kinds):
        return {}
    usable = {key: value for key, value in flat.items() if _is_usable(key, value)}
    values = select_plain(usable, shapes().fields)
    values["transport_from"] = next(filter(transport_spelt, transports), "".join(transports[:1]))
    tools = values.get("allowed_tools")
    if not tools or not isinstance(tools, list) or not all(isinstance(t, str) for t in tools):
        values.pop("allowed_tools", None)
    return values


def _unwrapped(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row with folded keys. If one map in it holds the command or URL, its keys move up."""
    flat = {folded(key): value for key, value in row.items()}
    inner = {
        key: _unwrapped(value)
        for key, value in flat.items()
        if isinstance(value, Mapping) and _is_wrapper_key(key) and not is_serving(value)
    }
    holders = [key for key, value in inner.items() if _has_address(value)]
    if len(holders) != 1 or any(flat.get(key) for key in shapes().command_keys):
        return flat
    # A URL beside the wrapper is the server's home page.
    outer = {key: value for key, value in flat.items() if not _is_address_key(key)}
    del outer[holders[0]]
    transport = {"transport": holders[0]} if transport_spelt(holders[0]) else {}
    return outer | transport | inner[holders[0]]


def _has_address(flat: Mapping[str, Any]) -> bool:
    return any(_is_address_key(key) and _is_usable(key, value) for key, value in flat.items())


def _is_address_key(key: str) -> bool:
    return key in shapes().command_keys or key in shapes().url_keys


def _is_wrapper_key(key: str) -> bool:
    return key in shapes().wrappers or transport_spelt(key) is not None


def _is_usable(key: str, value: object) -> bool:
    """A URL's key may hold a mere path, a label or the address of a web page."""
    if key not in shapes().url_keys:
        return value is not None and value != ""
    if not isinstance(value, str):
        return False
    parts = _URL_PARTS.match(value) if is_url(value) else None
    return parts["host"].lower() not in shapes().page_hosts if parts else has_hole(value[:1])


def _address_says_mcp(launch: Launch) -> bool:
    if launch.url is None:
        return any(map(says_mcp, [launch.command or "", *launch.args]))
    parts = _URL_PARTS.match(launch.url)
    address = parts[0] if parts else launch.url
    return says_mcp(address) or address.rstrip("/").endswith("/sse")
