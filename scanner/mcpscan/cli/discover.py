"""`mcpscan discover`"""

import argparse
import os
import sys
from dataclasses import replace
from typing import Annotated, get_args

from mcpscan.cli.arguments import Parser
from mcpscan.cli.audit_flags import add_audit_flags
from mcpscan.cli.files import check_destination
from mcpscan.cli.lookup_flags import add_lookup_flags
from mcpscan.model.errors import McpscanError
from mcpscan.model.inventory import Scope


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    files = _files(args)
    if not os.path.isdir(args.project_dir):
        problem = "not a folder" if os.path.exists(args.project_dir) else "no such folder"
        raise McpscanError(f"{args.project_dir}: {problem}")

    from mcpscan.cli.inventory_output import InventoryOutput
    from mcpscan.machine.discovery import discover
    from mcpscan.machine.installed import places

    output = InventoryOutput(args, verbose=args.verbose, quiet=args.silent)
    machine = places.this_machine(args.project_dir)
    machine = replace(
        machine,
        scopes=tuple(args.scope or machine.scopes),
        probe_seconds=_probe_seconds(args.probe_timeout) or machine.probe_seconds,
    )
    inventory = discover(machine, probe=not args.no_probe, runtime=args.runtime)
    return output.deliver(inventory, files, None if args.silent else sys.stderr)


def _probe_seconds(flag: float | None) -> float | None:
    from mcpscan.documents import LinedDict
    from mcpscan.documents.validation import check, section, wanted
    from mcpscan.scanning.settings.user import read_user_settings, user_settings_path

    seconds = Annotated[float, wanted("a number of seconds from 0.1 to 3600", ge=0.1, le=3600)]
    if flag is not None:
        check(flag, seconds, "--probe-timeout")
        return flag
    table = read_user_settings().get("discover", {})
    table = table.with_dashed_keys() if isinstance(table, LinedDict) else table
    check(table, section({"probe-timeout": seconds}), "discover", str(user_settings_path()))
    stored: float | None = table.get("probe-timeout")
    return stored


def _files(args: argparse.Namespace) -> dict[str, str]:
    named = {"json": args.report_json, "markdown": args.report_markdown}
    files = {path: name for name, path in named.items() if path is not None}
    if args.report_json is not None and args.report_json == args.report_markdown:
        raise McpscanError("--report-json and --report-markdown need two different files")
    for path in files:
        check_destination(path)
    return files


def _parser() -> Parser:
    parser = Parser(
        "mcpscan discover",
        description="Lists and audits the AI tools and MCP servers on this machine.",
        epilog="The summary goes to standard error. FILE may be /dev/stdout.",
    )
    add = parser.add_argument_group("what to look for").add_argument
    add("--scope", action="append", choices=get_args(Scope), help="only this scope (default: both)")
    add("-D", "--project-dir", default=os.curdir, metavar="DIR", help="default: this folder")
    add("--no-probe", action="store_true", help="run no command-line tool to verify it")
    add("--probe-timeout", type=float, metavar="SECONDS", help="for each such run (default: 5)")
    add("--runtime", action="store_true", help="also look at running processes")
    add = parser.add_argument_group("output").add_argument
    add("--report-json", metavar="FILE", help="write the inventory as JSON")
    add("--report-markdown", metavar="FILE", help="write the inventory as Markdown")
    add("-s", "--silent", action="store_true", help="show no summary or warnings")
    add("--verbose", action="store_true", help="show every finding, risk and warning")
    add_audit_flags(parser, "audit")
    add_lookup_flags(parser)
    return parser
