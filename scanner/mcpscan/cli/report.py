"""`mcpscan report`"""

import argparse
import sys
from pathlib import Path

from mcpscan.cli.arguments import Parser
from mcpscan.cli.audit_flags import add_audit_flags
from mcpscan.cli.files import STANDARD_OUTPUT
from mcpscan.cli.guard import DONE
from mcpscan.cli.output import Output, add_output_flags
from mcpscan.model.errors import McpscanError
from mcpscan.model.inventory import Inventory
from mcpscan.render.formats import format_of_file
from mcpscan.report.loading import inventory_from_dict, is_inventory, load_saved, report_from_dict
from mcpscan.report.report import Report
from mcpscan.report.selection import selected


def main(argv: list[str]) -> int:
    parser = Parser("mcpscan report", description="Renders a saved JSON report or inventory.")
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="written by -o FILE.json or --report-json"
    )
    add = parser.add_argument_group("questions (repeatable)").add_argument
    add("--server", action="append", default=[], metavar="GLOB", help="who uses this server?")
    add("--agent", action="append", default=[], metavar="GLOB", help="what can this agent reach?")
    add_output_flags(parser)
    add_audit_flags(parser, "for an inventory, which is audited again")
    args = parser.parse_args(argv)
    output, saved = Output(args), load_report_or_inventory(args.file)
    if isinstance(saved, Inventory):
        return _audit_again(saved, args)
    if args.filter is not None or args.policy or args.fail_on:
        raise McpscanError(
            "--filter, --policy and --fail-on are for an inventory, not a scan's report"
        )
    output.deliver(selected(saved, servers=args.server, agents=args.agent))
    return DONE


def load_report_or_inventory(path: Path) -> Report | Inventory:
    return load_saved(path, _report_or_inventory)


def _report_or_inventory(data: object) -> Report | Inventory:
    return inventory_from_dict(data) if is_inventory(data) else report_from_dict(data)


def _audit_again(inventory: Inventory, args: argparse.Namespace) -> int:
    from mcpscan.cli.inventory_output import RENDERERS, InventoryOutput

    if args.server or args.agent:
        raise McpscanError("--server and --agent are for a scan's report: use --filter")
    files = {path: format_of_file(path) for path in args.output if path != STANDARD_OUTPUT}
    if not {args.format, *files.values()} <= RENDERERS.keys():
        raise McpscanError(f"an inventory has only the formats {', '.join(RENDERERS)}")
    output = InventoryOutput(args, verbose=args.verbose, quiet=args.quiet)
    return output.deliver(inventory, files, sys.stdout, args.format)
