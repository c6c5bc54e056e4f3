"""Recognises a server entry by its shape, in plain dicts from a config file or from code."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from mcpscan.extract.entry import describe, is_url, select_plain
from mcpscan.identity.launch import Launch
from mcpscan.identity.shell import runner_name
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import fill_holes
from mcpscan.rulebook.fields import transport_spelt
from mcpscan.rulebook.runners import runners
from mcpscan.rulebook.shapes import folded, shapes

_PROGRAM = lazy_pattern(r"[a-z0-9_.~/\\-]|[A-Z]:[\\/]|\S+\.exe\b")
# A hole, or a config's variable that is yet to become one.
_VARIABLE = lazy_pattern(r"\ufdd0|\$[{(A-Z]|\{\{")
_ENDPOINT = lazy_pattern(r"/(?:mcp|sse)/?(?:\?|$)")
_MCP_HOST = lazy_pattern(r"https://mcp\.[^/]+/?$")
_URL_PARTS = lazy_pattern(r"\s*\w+://(?:www\.)?(?P<host>[^/?#]*)(?P<path>[^?#]*)")


def says_mcp(text: str) -> bool:
    return shapes().says_mcp.search(text) is not None


def may_be_entry(keys: Iterable[str]) -> bool:
    """A quick test that every row passes which `read_row` can read."""
    names = list(map(folded, keys))
    return "host" in names or any(_is_address_key(key) or is_wrapper_key(key) for key in names)


def shaped_entry(row: Mapping[str, Any], names: Sequence[str] = ()) -> Launch | None:
    """The row's server, given two independent signs of MCP.

    `names` are those of the row's type and of what holds it: variables, fields and keys. They are
    one sign. The others are an MCP transport, and a package or URL that says MCP.
    """
    values = row_values(row)
    launch = launch_from(values)
    names = [*names, *mcp_address_keys(row)]
    return launch if launch and has_two_signs(row, values, launch, names) else None


def has_two_signs(
    row: Mapping[str, Any],
    values: Mapping[str, Any],
    launch: Launch,
    names: Sequence[str],
    *,
    is_near_mcp: bool = False,
) -> bool:
    """`is_near_mcp` is a weaker sign than a name: a folder or a distant key says MCP."""
    if is_serving(row):
        return False
    # Such a name says both that these are servers to connect to, and that they speak MCP.
    if any(map(lists_servers, names)):
        return True
    if is_listening(row):
        return False
    stated = folded(values.get("transport_from", ""))
    is_distinctive = stated in shapes().distinctive_transports
    is_transport = transport_spelt(stated) is not None or has_words_apart(values)
    is_transport |= values.get("kind") in shapes().vague_transports
    is_named = address_says_mcp(launch)
    is_process = launch.command and not shapes().process_tables.isdisjoint(map(folded, names))
    if is_process and not stated:
        return False
    if any(map(says_mcp, [*names, stated, values.get("kind", "")])):
        return is_distinctive or is_transport or is_named
    if (
        is_transport
        and any(map(shapes().lists_tools.search, names))
        and is_published_server(launch)
    ):
        return True
    if is_distinctive:
        return is_named or is_near_mcp
    # A list of connectors or presets, of which this one is at an MCP endpoint or in an MCP package.
    is_listed = any(map(shapes().lists_servers.search, names))
    if is_listed and (is_near_mcp or is_endpoint(launch.url or "") or launch.args):
        return is_named
    return is_near_mcp and is_transport and is_named


def has_words_apart(values: Mapping[str, Any]) -> bool:
    """A command with its arguments apart is how the stdio transport is written."""
    command = values.get("command")
    return isinstance(values.get("args"), list) or (isinstance(command, list) and len(command) > 1)


def is_runner(command: str | None) -> bool:
    return runner_name(command or "") in runners().by_command


def runs_scripts(command: str | None) -> bool:
    return (
        is_runner(command) and runners().by_command[runner_name(command or "")].operand == "script"
    )


def is_published_server(launch: Launch) -> bool:
    """Whether it is at somebody's MCP endpoint, or fetches an MCP package to run."""
    if launch.url is not None:
        is_public = launch.url.startswith("https://") and says_mcp(launch.url)
        return is_public and (is_endpoint(launch.url) or _MCP_HOST.match(launch.url) is not None)
    runner = runners().by_command.get(runner_name(launch.command or ""))
    package = next((word for word in launch.args if not word.startswith("-")), "")
    is_fetched = runner is not None and runner.operand in ("npm", "pypi")
    is_name = "/" not in package or package[0] == "@"
    return is_fetched and is_name and says_mcp(package) and not shapes().tooling.search(package)


def text_as_row(text: str, *, has_key: bool) -> dict[str, Any] | None:
    """Among servers, a URL or a command line may stand for its entry."""
    if is_server_url(text):
        is_address = not has_key or is_endpoint(text) or _MCP_HOST.match(text)
        return {"url": text} if is_address else None
    program, _, arguments = text.partition(" ")
    return {"command": text} if says_mcp(arguments) and program in runners().by_command else None


def mcp_address_keys(row: Mapping[str, Any]) -> list[str]:
    """In a row of a table, a key such as `mcpUrl` is a name that says MCP."""
    return [key for key in row if _is_address_key(folded(key)) and says_mcp(key)]


def read_row(row: Mapping[str, Any]) -> Launch | None:
    """For a row that is known to be an entry, however its keys are spelt."""
    return launch_from(row_values(row))


def lists_servers(name: str) -> bool:
    if not says_mcp(name) or shapes().lists_matchers.search(name):
        return False
    return shapes().lists_servers.search(name) is not None


def is_listening(row: Mapping[str, Any]) -> bool:
    """A URL beside a port is the address of the server that these settings are for."""
    return "port" in map(folded, row)


def is_serving(row: Mapping[str, Any]) -> bool:
    """Whether the row starts, hosts or publishes a program, as a Compose service does."""
    return not shapes().serving_keys.isdisjoint(map(folded, row))


def looks_like_program(command: str) -> bool:
    """The same keys also hold a form's labels and their translations."""
    return _PROGRAM.match(fill_holes(command, "x")) is not None


def launch_from(values: Mapping[str, Any]) -> Launch | None:
    launch = describe(values, shapes().fields)
    if launch and launch.command and not launch.args and not looks_like_program(launch.command):
        return None
    return launch


def row_values(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row's values by field, as `describe` takes them."""
    flat = _unwrapped(row)
    kinds = [folded(flat[key]) for key in shapes().transport_keys if isinstance(flat.get(key), str)]
    transports = [k for k in kinds if transport_spelt(k) or k in shapes().distinctive_transports]
    if not transports and not shapes().other_types.isdisjoint(kinds):
        return {}
    usable = {key: value for key, value in flat.items() if _is_usable(key, value)}
    values = select_plain(usable, shapes().fields)
    if is_url(values.get("url")) and values["url"] in map(flat.get, shapes().page_keys):
        return {}
    values["transport_from"] = next(filter(transport_spelt, transports), "".join(transports[:1]))
    host, port, path = (flat.get(key) for key in ("host", "port", "path"))
    if "url" not in values and isinstance(host, str) and isinstance(path, str) and port:
        values["url"] = f"http://{host}:{port}/{path.lstrip('/')}"
    values["kind"] = " ".join(kinds)
    tools = values.get("allowed_tools")
    if not tools or not isinstance(tools, list) or not all(isinstance(t, str) for t in tools):
        values.pop("allowed_tools", None)
    return values


def _unwrapped(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row with folded keys. If one map in it holds the command or URL, its keys move up."""
    flat = {folded(key): value for key, value in row.items()}
    for key in shapes().url_keys & flat.keys():
        # Kubernetes resources write `address: {value: …}`, as `valueFrom` may stand in its place.
        if isinstance(flat[key], Mapping) and "value" in flat[key]:
            flat[key] = flat[key]["value"]
    inner = {
        key: _unwrapped(value)
        for key, value in flat.items()
        if isinstance(value, Mapping) and is_wrapper_key(key) and not is_serving(value)
    }
    holders = [key for key, value in inner.items() if _has_address(value)]
    if len(holders) != 1 or any(flat.get(key) for key in shapes().command_keys):
        return flat
    # A URL beside the wrapper is the server's home page.
    outer = {key: value for key, value in flat.items() if not _is_address_key(key)}
    outer.pop(holders[0], None)
    named = _transport_named(holders[0])
    transport = {"transport": named} if named else {}
    return outer | transport | inner[holders[0]]


def _has_address(flat: Mapping[str, Any]) -> bool:
    return any(_is_address_key(key) and _is_usable(key, value) for key, value in flat.items())


def _is_address_key(key: str) -> bool:
    return key in shapes().command_keys or key in shapes().url_keys


def is_wrapper_key(key: str) -> bool:
    return key in shapes().wrappers or _transport_named(key) is not None


@lru_cache(maxsize=4096)
def _transport_named(key: str) -> str | None:
    word = shapes().wrapper_endings.sub("", key)
    return word if transport_spelt(word) else None


def _is_usable(key: str, value: object) -> bool:
    """A URL's key may hold a mere path, a label or the address of a web page."""
    if key in shapes().command_keys:
        return isinstance(value, str | list) and len(value) > 0
    if key not in shapes().url_keys:
        return value is not None and value != ""
    if not isinstance(value, str):
        return False
    return is_server_url(value) or _VARIABLE.match(value) is not None


def is_server_url(value: object) -> bool:
    """A URL that is not that of a web page."""
    parts = _URL_PARTS.match(value) if isinstance(value, str) and is_url(value) else None
    if parts is None:
        return False
    if parts["host"].lower() in shapes().page_hosts:
        return parts["path"].startswith("/api/")
    return is_endpoint(parts[0]) or not shapes().page_urls.search(parts[0])


def is_endpoint(url: str) -> bool:
    return _ENDPOINT.search(url) is not None


def address_says_mcp(launch: Launch) -> bool:
    if launch.url is None:
        return any(map(says_mcp, [launch.command or "", *launch.args]))
    parts = _URL_PARTS.match(launch.url)
    address = parts[0] if parts else launch.url
    return says_mcp(address) or address.rstrip("/").endswith("/sse")
