"""The flags that judge a report or an inventory."""

import argparse
from collections.abc import Callable

from mcpscan.model.findings import SEVERITIES


def add_audit_flags(parser: argparse.ArgumentParser, title: str) -> None:
    add = parser.add_argument_group(title).add_argument
    add("--filter", metavar="CEL", help="keep only that for which this is true")
    add_judging_flags(add)


def add_judging_flags(add: Callable[..., object]) -> None:
    add("--policy", action="append", default=[], metavar="FILE", help="add policies (repeatable)")
    add(
        "--fail-on",
        choices=SEVERITIES,
        metavar="SEVERITY",
        help=f"exit 1 on a finding at or above it: {', '.join(SEVERITIES)}",
    )
