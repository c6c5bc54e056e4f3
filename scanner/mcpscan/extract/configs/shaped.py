"""Walks a document that no dialect explains, for rows that have the shape of a server entry."""

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from mcpscan.extract.configs.entries import normalised
from mcpscan.extract.configs.shape_clues import nearest_names
from mcpscan.extract.configs.variables import Variables
from mcpscan.extract.configs.walking import Hit, Slot, children_where
from mcpscan.extract.shapes import (
    has_two_signs,
    has_words_apart,
    is_listening,
    is_runner,
    is_server_url,
    is_serving,
    is_wrapper_key,
    launch_from,
    lists_servers,
    may_be_entry,
    mcp_address_keys,
    row_values,
    says_mcp,
    text_as_row,
)
from mcpscan.identity.launch import Launch
from mcpscan.model.text import fill_holes
from mcpscan.rulebook.shapes import folded, shapes

_MCP = "mcp"


class _Context(NamedTuple):
    """What the keys above a place say."""

    # Empty for an item of a list.
    key: str
    # The name of the map or list that the place is in.
    holder: str
    is_near_mcp: bool
    may_hold_entries: bool = True


class _Row(NamedTuple):
    hit: Hit
    launch: Launch
    is_entry: bool


class ShapeWalk:
    """Gathers the entries, the rows that may be entries, and the strings that it passed."""

    def __init__(self, taken: Container[Slot], variables: Variables) -> None:
        self._taken, self._variables = taken, variables
        self.entries: list[tuple[Hit, Launch]] = []
        self.doubtful: list[Hit] = []
        self.strings: list[Hit] = []
        self._top: object = None

    def walk(self, start: Hit, name: str, path: str) -> None:
        """`name` is that of the variable that holds the document, if it is not the whole file."""
        file = path.rpartition("/")[2]
        self._top = start.value
        if start.parent is not None:
            name = ""
        elif not name and folded(file.lstrip(".").partition(".")[0]) == _MCP:
            name = _MCP
        self._visit([(start, _Context(name, "", says_mcp(nearest_names(path))))])

    def _visit(self, siblings: list[tuple[Hit, _Context]]) -> None:
        if not siblings:
            return
        siblings = [(hit, context) for hit, context in siblings if hit.slot not in self._taken]
        rows = [self._row(hit, context) for hit, context in siblings]
        verdicts = [row.is_entry for row in rows if row]
        # In a list of mostly MCP servers, the others are servers whose URL does not say so.
        is_table = sum(verdicts) > max(1, len(verdicts) * 2 // 3)
        for (hit, context), row in zip(siblings, rows, strict=True):
            is_peer = is_table and context.is_near_mcp and not context.key
            if row and (row.is_entry or is_peer):
                self.entries.append((hit, row.launch))
                # The entry may be one of this map's parts, and the others are still to be read.
                context = _Context("", "", is_near_mcp=False) if context.holder else context
                self._visit([pair for pair in _below(hit, context) if _is_apart(pair[0])])
                continue
            if _is_doubtful(hit.value, context, has_address=row is not None):
                self.doubtful.append(hit)
            if isinstance(hit.value, str):
                self.strings.append(hit)
            elif isinstance(hit.value, dict | list):
                self._visit(list(_below(hit, context)))

    def _row(self, hit: Hit, context: _Context) -> _Row | None:
        row = _as_row(hit.value, context)
        if row is None or not context.may_hold_entries or not may_be_entry(row):
            return None
        if any((id(row), key) in self._taken for key in row if is_wrapper_key(folded(key))):
            return None
        values = row_values(row)
        if launch_from(values) is None:
            return None
        values = normalised(self._variables.expand(values))
        launch = launch_from(values)
        if launch is None or is_serving(row):
            return None
        if context.key and context.holder and (says_mcp(context.holder) or not launch.name):
            launch.name = context.key
        names = _names(context) + (mcp_address_keys(row) if isinstance(hit.key, int) else [])
        is_at_top = hit.parent is self._top
        if is_at_top and context.is_near_mcp and is_runner(launch.command):
            # A file in a folder of MCP configs may be a server map with nothing round it.
            names += [_MCP] * has_words_apart(values)
        is_near_mcp = context.is_near_mcp or says_mcp(context.key)
        return _Row(hit, launch, has_two_signs(row, values, launch, names, is_near_mcp=is_near_mcp))


def _as_row(value: object, context: _Context) -> dict[str, Any] | None:
    if isinstance(value, dict):
        # A server may be called `local` or `remote`, and that makes no wrapper of its map.
        is_server_map = lists_servers(context.key) and any(map(_is_map, value.values()))
        return None if is_server_map else value
    if not isinstance(value, str) or not lists_servers(context.holder):
        return None
    return text_as_row(value, has_key=bool(context.key))


def _is_map(value: object) -> bool:
    return isinstance(value, dict) and may_be_entry(value)


def _is_apart(child: Hit) -> bool:
    return isinstance(child.value, dict | list) and not is_wrapper_key(folded(str(child.key)))


def _names(context: _Context) -> list[str]:
    is_other = folded(context.key) in shapes().other_services and not lists_servers(context.holder)
    if is_other or shapes().lists_matchers.search(context.holder):
        return []
    # `mcp_catalog: {url: …}` is one thing's address, so a row's own key is never a list of servers.
    return [_MCP, context.holder] if says_mcp(context.key) else [context.holder]


def _below(hit: Hit, context: _Context) -> Iterator[tuple[Hit, _Context]]:
    holder, is_list = context.key, isinstance(hit.value, list)
    if says_mcp(context.holder) and holder and (is_list or holder.endswith("s")):
        holder = f"{context.holder} {holder}" if _is_group(context) else holder
    elif is_list and folded(holder) == _MCP and hit.parent is not None:
        holder = "mcp servers"
    is_near_mcp = context.is_near_mcp or says_mcp(context.key)
    if isinstance(hit.value, dict) and is_serving(hit.value):
        # These are a server's own settings, so its name says nothing about what they point to.
        holder, is_near_mcp = "", False
    is_script = isinstance(hit.value, dict) and hit.value.get("type") in ("script", "shell")
    for child in children_where(hit, _is_any if lists_servers(holder) else _may_hold_more):
        key = child.key if isinstance(child.key, str) else ""
        is_barred = folded(key) in shapes().serving_containers and not lists_servers(holder)
        is_open = context.may_hold_entries and not (is_barred or is_script)
        yield child, _Context(key, holder, is_near_mcp, is_open)


def _is_any(value: object) -> bool:
    return True


def _may_hold_more(value: object) -> bool:
    """Outside a list of servers, a string counts only if it may be a document or a hole."""
    if isinstance(value, str):
        return "\n" in value or "{" in value or "[" in value or not value.isascii()
    return isinstance(value, (dict, list))


def _is_group(context: _Context) -> bool:
    """Whether the place is a part of `mcp`, as `mcp.servers` is, and not one server of a list."""
    return not lists_servers(context.holder) or bool(shapes().lists_servers.search(context.key))


def _is_doubtful(value: object, context: _Context, *, has_address: bool) -> bool:
    """Whether a place that gave no entry plainly configures a client."""
    if not context.may_hold_entries:
        return False
    if isinstance(value, str):
        return value != "" and not fill_holes(value, "") and lists_servers(context.key)
    if not isinstance(value, dict) or is_serving(value):
        return False
    if has_address:
        # A provider or a service of some other kind may just be called `mcp`.
        is_in_collection = context.holder.endswith("s")
        return folded(context.key) == _MCP and not is_listening(value) and not is_in_collection
    if not lists_servers(context.holder):
        return False
    if {"host", "port"} <= set(map(folded, value)) or any(map(is_server_url, value.values())):
        return True
    return bool(row_values(value).get("transport_from"))
