"""Discovers AI extensions in editors of the VS Code family, by their exact ids."""

import os
import re
from collections.abc import Iterator

from mcpscan.identity.packages import seal_version
from mcpscan.machine.installed.disk import dig_text, read_json_or_toml
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.places import Machine, names_in
from mcpscan.model.inventory import Tool
from mcpscan.rulebook.data import load_builtin
from mcpscan.tree.listing import shown

_HOST = "ide_extensions"
# `publisher.name-1.2.3`, and perhaps a platform.
_FOLDER = re.compile(r"(.+?)-(\d+\.\d+\.\d+)(?:-.+)?")


def discover_extensions(machine: Machine, harvest: Harvest) -> None:
    data = load_builtin("machine/extensions.yaml")
    for editor, patterns in data["editors"].items():
        for folder in machine.find(patterns):
            with harvest.surviving(folder):
                newest = dict(sorted(_installed(folder, harvest), key=_by_version))
                for extension in sorted(newest.keys() & data["extensions"].keys()):
                    noted = {"id": extension, "version": newest[extension], "editor": editor}
                    name = data["extensions"][extension]
                    tool = Tool(name, "ai_extension", "system", _HOST, shown(folder))
                    harvest.tools.append(
                        tool.noting({f"extension.{k}": v for k, v in noted.items() if v})
                    )


def _installed(folder: str, harvest: Harvest) -> Iterator[tuple[str, str | None]]:
    """The index is only the default profile's, and a folder stays a while after its removal."""
    index, removed = (
        _read(f"{folder}/{name}", harvest) for name in ("extensions.json", ".obsolete")
    )
    for entry in index if isinstance(index, list) else ():
        yield dig_text(entry, "identifier", "id").lower(), seal_version(dig_text(entry, "version"))
    obsolete = {name.lower() for name in removed} if isinstance(removed, dict) else set()
    for name in names_in(folder):
        parts = _FOLDER.fullmatch(name.lower())
        if parts and parts[0] not in obsolete and os.path.isdir(f"{folder}/{name}"):
            yield parts[1], seal_version(parts[2])


def _read(path: str, harvest: Harvest) -> object:
    with harvest.surviving(path):
        return read_json_or_toml(path)
    return None


def _by_version(extension: tuple[str, str | None]) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", extension[1] or "")]
