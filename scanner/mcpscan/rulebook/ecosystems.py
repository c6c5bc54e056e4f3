"""The package registries, from rules/ecosystems.yaml."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mcpscan.rulebook.data import load_builtin


class Ecosystem(NamedTuple):
    purl: str
    order: str
    osv: str | None = None
    deps: str | None = None
    partial_is_range: bool = False
    separator: str = "/"
    prefix: str = ""
    name: str | None = None
    download: Sequence[str] = ()
    pin: str = ""
    install_scripts: Sequence[str] = ()


@cache
def ecosystems() -> dict[str, Ecosystem]:
    """By the kind that starts an identity, such as `npm`."""
    return {kind: Ecosystem(**row) for kind, row in load_builtin("ecosystems.yaml").items()}


def ecosystem_of(identity: str) -> Ecosystem | None:
    return ecosystems().get(identity.partition(":")[0])
