"""The flags that have packages looked up. No settings file can stand in for them."""

import argparse
from typing import TYPE_CHECKING

from mcpscan.cli.streams import warn
from mcpscan.model.errors import McpscanError
from mcpscan.render.text import count

if TYPE_CHECKING:
    from mcpscan.scanning.lookups import Lookups


def add_lookup_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("advisories").add_argument
    add(
        "--advisories",
        action="append",
        default=[],
        metavar="PATH",
        help="a folder or a zip of OSV records (repeatable)",
    )
    add("--online", action="store_true", help="ask OSV and deps.dev about public packages")
    add(
        "--private",
        action="append",
        default=[],
        metavar="GLOB",
        help="never send this package's name, such as 'npm:@acme/*' (repeatable)",
    )


def lookups_of_flags(args: argparse.Namespace, *, classify: bool = True) -> "Lookups | None":
    if args.private and not args.online:
        raise McpscanError("--private goes with --online")
    if not (args.advisories or args.online):
        return None
    from mcpscan.scanning.lookups import Lookups

    lookups = Lookups(args.advisories, online=args.online, private=args.private, classify=classify)
    if unread := lookups.files.unread if lookups.files else []:
        warn(f"passed over {count(len(unread), 'file')} with no OSV record, such as {unread[0]}")
    return lookups
