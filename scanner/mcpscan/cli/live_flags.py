"""The flags that let a scan look at the machine that it runs on."""

import argparse
import sys
import time
from functools import partial
from typing import TextIO

from mcpscan.cli.streams import write
from mcpscan.model.errors import McpscanError
from mcpscan.model.live import Live
from mcpscan.render.text import visible
from mcpscan.tree.clone import is_git_url


def add_live_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("evidence from this machine").add_argument
    add("--runtime", action="store_true", help="look at the processes that run from PATH")
    add(
        "--pid",
        action="append",
        type=int,
        default=[],
        metavar="N",
        help="look at this process and those under it instead (repeatable)",
    )
    add("--watch", action="store_true", help="print connections as they start and stop")
    add("--log", action="append", default=[], metavar="FILE", help="add tool calls (repeatable)")
    add(
        "--desktop-fallback",
        action="store_true",
        help="if nothing else is found, read Claude Desktop's config",
    )


def live_of_flags(args: argparse.Namespace) -> Live | None:
    processes = bool(args.runtime or args.pid or args.watch)
    if not (processes or args.log or args.desktop_fallback):
        return None
    if args.base is not None:
        raise McpscanError("--base compares files alone: use --baseline with evidence from here")
    if processes and is_git_url(args.target):
        raise McpscanError("no process runs from a git URL: give a local folder")
    from mcpscan.machine.live import check_live

    # Any other format is for a program, which has standard output to itself.
    stream = sys.stdout if args.format == "table" else sys.stderr
    watcher = partial(_print_event, stream) if args.watch else None
    live = Live(
        args.target, processes, tuple(args.pid), tuple(args.log), args.desktop_fallback, watcher
    )
    check_live(live)
    return live


def _print_event(stream: TextIO, event: str, connection: str) -> None:
    write(stream, f"{time.strftime('%H:%M:%S')} {event:<8} {visible(connection)}\n")
