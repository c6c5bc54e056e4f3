"""General launchers, from rules/launchers.yaml, and grants, from rules/grants.yaml."""

from functools import cache
from typing import Any, NamedTuple

from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.globs import Globs
from mcpscan.rulebook.runners import Runner, runner_of


class Launcher(NamedTuple):
    subcommands: list[list[str]]
    operands: list[str]
    syntax: Runner


class GrantRule(NamedTuple):
    grant: str
    names: Globs
    # The values that give the grant. With none, any value that means "on" does.
    values: Globs | None
    # The runners whose own flags it is about. With none, it is about the server's settings.
    runners: frozenset[str]


class GrantRules(NamedTuple):
    rules: list[GrantRule]
    restrictions: frozenset[str]
    implied_by: dict[str, list[str]]
    folder_operands: frozenset[str]
    whole_disk_by_default: frozenset[str]
    off_values: frozenset[str]
    home_variables: list[str]
    folder_variables: list[str]


@cache
def launchers() -> dict[str, list[Launcher]]:
    """The ways to call each launcher, by its identity."""
    by_identity: dict[str, list[Launcher]] = {}
    for row in load_builtin("launchers.yaml")["launchers"]:
        subcommands = [words.split() for words in row.get("subcommands", [""])]
        launcher = Launcher(subcommands, row.get("operands", []), runner_of("", row))
        for identity in row["identities"]:
            by_identity.setdefault(identity, []).append(launcher)
    return by_identity


@cache
def grant_rules() -> GrantRules:
    data = load_builtin("grants.yaml")
    return GrantRules(
        [_grant_rule(row) for row in data["grants"]],
        frozenset(data["restrictions"]),
        data["implied_by"],
        frozenset(data["folder_operands"]),
        frozenset(data["whole_disk_by_default"]),
        frozenset(data["off_values"]),
        data["home_variables"],
        data["folder_variables"],
    )


def _grant_rule(row: dict[str, Any]) -> GrantRule:
    values = Globs(row["values"]) if "values" in row else None
    return GrantRule(row["grant"], Globs(row["names"]), values, frozenset(row.get("runners", ())))
