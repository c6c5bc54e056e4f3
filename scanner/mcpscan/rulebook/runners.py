"""Programs that start other programs, from rules/runners.yaml."""

from functools import cache
from typing import Any, NamedTuple

from mcpscan.rulebook.data import load_builtin


class Runner(NamedTuple):
    name: str
    operand: str
    # What each flag's value is.
    flags: dict[str, str]
    other_flags: str
    skip: int
    ignore_case: bool
    flags_after_operand: bool


class Runners(NamedTuple):
    by_command: dict[str, Runner]
    by_package: dict[str, Runner]
    script_suffixes: tuple[str, ...]
    executable_suffixes: tuple[str, ...]
    shell_helpers: frozenset[str]
    registry_variables: dict[str, list[str]]
    git_hosts: dict[str, str]
    default_image_prefixes: list[str]


@cache
def runners() -> Runners:
    data = load_builtin("runners.yaml")
    by_command = {name: runner_of(name, row) for row in data["runners"] for name in row["commands"]}
    return Runners(
        by_command,
        {
            package: by_command[row["commands"][0]]
            for row in data["runners"]
            for package in row.get("packages", ())
        },
        tuple(data["script_suffixes"]),
        tuple(data["executable_suffixes"]),
        frozenset(data["shell_helpers"]),
        data["registry_variables"],
        data["git_hosts"],
        data["default_image_prefixes"],
    )


def runner_of(name: str, row: dict[str, Any]) -> Runner:
    return Runner(
        name,
        row.get("operand", "none"),
        {flag: role for role, flags in row.get("flags", {}).items() for flag in flags},
        row.get("other_flags", "switch"),
        row.get("skip", 0),
        row.get("ignore_case", False),
        row.get("flags_after_operand", False),
    )
