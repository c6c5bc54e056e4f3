"""Discovers globally installed AI tools and servers from their metadata. It runs nothing."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mcpscan.identity.naming import describe_server
from mcpscan.identity.packages import normal_pypi_name, seal_version
from mcpscan.identity.seal import reseal_identity
from mcpscan.machine.installed.disk import dig_text, read_json_or_toml
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.places import Machine, glob_under
from mcpscan.model.inventory import ServerDetails, Tool
from mcpscan.model.records import Evidence
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.data import load_builtin
from mcpscan.tree.listing import shown


class _Manager(NamedTuple):
    # Globs for the packages' folders, below each of the manager's own.
    layout: tuple[str, ...]
    # From a package's folder to its identity and version.
    read: Callable[[str], tuple[str, str]]


def _npm(folder: str) -> tuple[str, str]:
    manifest = read_json_or_toml(f"{folder}/package.json")
    return f"npm:{dig_text(manifest, 'name')}", dig_text(manifest, "version")


def _pipx(folder: str) -> tuple[str, str]:
    metadata = read_json_or_toml(f"{folder}/pipx_metadata.json")
    name = normal_pypi_name(dig_text(metadata, "main_package", "package"))
    return f"pypi:{name}", dig_text(metadata, "main_package", "package_version")


def _uv(folder: str) -> tuple[str, str]:
    has_receipt = os.path.isfile(f"{folder}/uv-receipt.toml")
    name = normal_pypi_name(os.path.basename(folder)) if has_receipt else ""
    for libraries in ("lib/python*", "Lib"):
        for path in glob_under(folder, f"{libraries}/site-packages/*.dist-info"):
            package, _, version = Path(path).stem.rpartition("-")
            if normal_pypi_name(package) == name:
                return f"pypi:{name}", version
    return f"pypi:{name}", ""


def _homebrew(folder: str) -> tuple[str, str]:
    """A folder for each version lies in the package's. The one that was put there last counts."""
    versions = [path for path in glob_under(folder, "*") if Path(path).name[0] != "."]
    name = os.path.basename(folder).partition("@")[0] if versions else ""
    latest = max(versions, key=os.path.getmtime, default="")
    return f"brew:{name}", os.path.basename(latest).partition("_")[0]


_MANAGERS = {
    "npm": _Manager(("*", "@*/*"), _npm),
    "pipx": _Manager(("*",), _pipx),
    "uv": _Manager(("*",), _uv),
    "homebrew": _Manager(("Cellar/*", "Caskroom/*"), _homebrew),
}


def discover_packages(machine: Machine, harvest: Harvest) -> None:
    data = load_builtin("machine/packages.yaml")
    known = {
        package: (host, entry["name"])
        for host, entry in data["tools"].items()
        for package in entry["packages"]
    }
    for manager, (layout, read) in _MANAGERS.items():
        patterns = [f"{home}/{glob}" for home in data["managers"][manager] for glob in layout]
        for folder in machine.find(patterns):
            with harvest.surviving(folder):
                identity, written = read(folder)
                version = seal_version(written)
                if identity in known:
                    host, name = known[identity]
                    tool = Tool(name, "cli_tool", "system", host, shown(folder))
                elif manager != "homebrew" and catalog().is_server_package(identity):
                    identity = reseal_identity(identity)
                    tool = _server(manager, shown(folder), identity, version)
                else:
                    continue
                noted = {"manager": manager, "identity": identity, "version": version}
                _add(
                    harvest, folder, tool.noting({f"package.{k}": v for k, v in noted.items() if v})
                )


def _server(manager: str, folder: str, identity: str, version: str | None) -> Tool:
    evidence = Evidence("dependencies", f"package.{manager}", folder, 1, version=version)
    name, details = describe_server(identity, None).name, ServerDetails(identity, evidence)
    return Tool(name, "mcp_server", "system", manager, folder, server=details)


def _add(harvest: Harvest, folder: str, tool: Tool) -> None:
    """A package whose program was already found is one tool with it."""
    for index, other in enumerate(harvest.tools):
        is_program = other.host == tool.host and "binary.path" in other.metadata
        if is_program and Path(other.path).resolve().is_relative_to(Path(folder).resolve()):
            harvest.tools[index] = other.noting(tool.metadata)
            return
    harvest.tools.append(tool)
