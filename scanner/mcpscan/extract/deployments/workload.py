"""One deployed program, whichever kind of file describes it. Nothing here is sealed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mcpscan.documents import LinedDict, LinedList
from mcpscan.model.records import Place
from mcpscan.model.text import WITHHELD, names_credential, variable_hole


class Setting(NamedTuple):
    value: str
    place: Place


class Lines(NamedTuple):
    path: str
    first: int
    last: int


@dataclass(repr=False, slots=True)
class Workload:
    path: str
    # Workloads with the same one reach each other by name: a Compose project, or the cluster.
    network: str
    # What it is called, on the network and elsewhere.
    names: list[str]
    image: str = ""
    variables: dict[str, Setting] = field(default_factory=dict)
    command: str = ""
    # The files and folders of the repository that are built into it, or mounted. "" is the root.
    contents: list[str] = field(default_factory=list)
    # The folder that it is most about: that of its Dockerfile, or its build context.
    homes: list[str] = field(default_factory=list)
    dockerfile: str | None = None
    # Where it is configured, should it be a gateway: its own lines, its mounts and ConfigMaps.
    configured_in: list[Lines] = field(default_factory=list)


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The map at those keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(text, value))
    return str(value) if isinstance(value, str | int | float) else ""


def settings_in(value: Any, path: str) -> dict[str, Setting]:
    """From a map, a list of `NAME=value`, or a list of `{name, value}`."""
    return {name: Setting(written, Place(path, line)) for name, written, line in _pairs(value)}


def _pairs(value: Any) -> Iterator[tuple[str, str, int]]:
    if isinstance(value, LinedDict):
        for name, item in value.items():
            written = item.get("value") if isinstance(item, dict) else item
            yield name, text(written), value.key_lines[name]
    elif isinstance(value, LinedList):
        for item, line in zip(value, value.item_lines, strict=True):
            if isinstance(item, dict):
                yield text(item.get("name")), text(item.get("value")), line
            else:
                yield text(item).partition("=")[0], text(item).partition("=")[2], line


def value_of_variable(name: str, value: str | None) -> str:
    """What stands in another text for a variable. A credential's value never does."""
    if not value:
        return variable_hole(name)
    return WITHHELD if names_credential(name) else value


def last_line(value: Any, line: int) -> int:
    """Of a value that starts at `line`."""
    while isinstance(value, LinedDict | LinedList) and value:
        if isinstance(value, LinedDict):
            key = max(value, key=value.key_lines.__getitem__)
            value, line = value[key], max(line, value.key_lines[key])
        else:
            value, line = value[-1], max(line, value.item_lines[-1])
    return line + (value.count("\n") if isinstance(value, str) else 0)


def is_inside(path: str, folder: str) -> bool:
    return folder in ("", path) or path.startswith(f"{folder}/")
