"""Discovers command-line tools by what they print, never by their name alone."""

import os
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from mcpscan.identity.packages import seal_version
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.places import Machine, absolute
from mcpscan.machine.installed.probe import output_of
from mcpscan.model.inventory import Tool
from mcpscan.rulebook.data import load_builtin
from mcpscan.tree.listing import shown

_VERSION = re.compile(r"(?<![\d.])\d{1,9}(?:\.\d{1,14}){1,3}(?:-[\w.]{0,30}\w)?")

_Entry = Mapping[str, Any]


def discover_commands(machine: Machine, harvest: Harvest) -> None:
    candidates: dict[tuple[str, str], tuple[str, list[_Entry]]] = {}
    for entry in load_builtin("machine/commands.yaml"):
        for path in filter(None, (_program(machine, name) for name in entry["commands"])):
            _, entries = candidates.setdefault((entry["host"], os.path.realpath(path)), (path, []))
            entries += [] if entry in entries else [entry]

    def first_verified(path: str, entries: list[_Entry]) -> Tool | None:
        return next(filter(None, (_verified(machine, entry, path) for entry in entries)), None)

    with ThreadPoolExecutor(len(candidates) or 1) as pool:
        probes = [(path, pool.submit(first_verified, path, e)) for path, e in candidates.values()]
        for path, probe in probes:
            with harvest.surviving(path):
                harvest.tools += filter(None, [probe.result()])


def _program(machine: Machine, name: str) -> str | None:
    suffixes = (".exe", ".cmd", ".bat") if machine.system == "windows" else ("",)
    for folder in machine.search_path():
        for path in (os.path.join(folder, name + suffix) for suffix in suffixes):
            if os.path.isfile(path) and os.access(path, os.X_OK) and machine.is_trusted(path):
                return absolute(path)
    return None


def _verified(machine: Machine, entry: _Entry, path: str) -> Tool | None:
    # A script's interpreter is looked up in the PATH too.
    environ = {**machine.environ, "PATH": os.pathsep.join(machine.search_path()), "NO_COLOR": "1"}
    run = partial(output_of, environ=environ, seconds=machine.probe_seconds)
    signed = re.search(entry["signature"], run([path, *entry["args"]]))
    if signed is None:
        return None
    asked = entry.get("version_args")
    found = _VERSION.search(run([path, *asked]) if asked else signed[0])
    metadata: dict[str, str | bool] = {"binary.path": shown(path), "binary.verified": True}
    if version := found and seal_version(found[0]):
        metadata["binary.version"] = version
    for config in machine.find([entry["config"]] if "config" in entry else []):
        metadata["discovery.config_file"] = shown(config)
    return Tool(entry["name"], "cli_tool", "system", entry["host"], shown(path), metadata=metadata)
