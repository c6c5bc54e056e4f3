"""Command lines that configure a host, and where scripts are, from rules/host_commands.yaml."""

from functools import cache
from typing import Any, NamedTuple

from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.globs import Globs


class Installer(NamedTuple):
    identities: list[str]
    verb: list[str]
    launch: list[str]
    takes_many: bool


class HostCommands:
    def __init__(self, data: dict[str, Any]) -> None:
        add = data["add"]
        self.hosts: dict[str, str] = data["hosts"]
        self.add_verbs: list[str] = add["verbs"]
        self.json_verbs: list[str] = add["json_verbs"]
        self.add_flags = _roles(add["flags"])
        self.scopes: list[str] = add["scopes"]
        self.flags = _roles(data["flags"])
        self.setting_prefix: str = data["setting_prefix"]
        self.installers = [
            Installer(row["identities"], row["verb"].split(), row["launch"].split(), "many" in row)
            for row in data["installers"]
        ]
        self.printers = Globs(data["printers"])
        self.shells: list[str] = data["shells"]
        self.remote_shells: list[str] = data["remote_shells"]
        self.filters: list[str] = data["filters"]
        self.writers: list[str] = data["writers"]
        self.appliers: list[str] = data["appliers"]
        self.finders: list[str] = data["finders"]
        self.interpreters: list[str] = data["interpreters"]
        self.shell_files = Globs(data["shell_files"])
        self.host_files: dict[str, str] = data["host_files"]
        self.make_files = Globs(data["make_files"])
        self.structured_files = Globs(data["structured_files"])
        self.mentions = [word.encode() for word in data["mentions"]]
        self.signs = lazy_pattern("|".join(data["signs"]).encode())
        self.script_signs = lazy_pattern("|".join(data["signs"] + data["script_signs"]).encode())
        self.addition = lazy_pattern(data["addition"])
        self.script_keys: list[str] = data["script_keys"]
        self.variable_keys: list[str] = data["variable_keys"]
        self.server_map_keys: list[str] = data["server_map_keys"]


@cache
def host_commands() -> HostCommands:
    return HostCommands(load_builtin("host_commands.yaml"))


def _roles(flags_by_role: dict[str, list[str]]) -> dict[str, str]:
    return {flag: role for role, flags in flags_by_role.items() for flag in flags}
