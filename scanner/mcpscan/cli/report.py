"""`mcpscan report`"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mcpscan.cli.arguments import Parser
from mcpscan.cli.audit_flags import add_audit_flags
from mcpscan.cli.files import STANDARD_OUTPUT
from mcpscan.cli.lookup_flags import add_lookup_flags, lookups_of_flags
from mcpscan.cli.output import Output, add_output_flags
from mcpscan.cli.scan import verdict
from mcpscan.model.errors import McpscanError
from mcpscan.model.inventory import Inventory
from mcpscan.render import summary
from mcpscan.render.formats import format_of_file
from mcpscan.render.searched import no_match
from mcpscan.report.loading import inventory_from_dict, is_inventory, load_saved, report_from_dict
from mcpscan.report.report import Report
from mcpscan.report.selection import selected, specs_among
from mcpscan.rulebook.catalog import catalog
from mcpscan.scanning.settings import Settings, read_named_files, settings_of_file

if TYPE_CHECKING:
    from mcpscan.policy.filtering import Filter


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    output, saved = Output(args), load_report_or_inventory(args.file)
    if isinstance(saved, Inventory):
        return _audit_again(saved, args)
    can, wanted = [_capabilities(text, saved) for text in args.can], _filter(args.filter)
    report, settings = _judged(saved, args)
    also = [wanted.part_of(report, settings.gate)] if wanted else []
    answer = selected(report, servers=args.server, agents=args.agent, can=can, also=also)
    is_question = answer is not report
    output.deliver(answer, settings.fail_on, lists_sdks=is_question)
    if is_question and not (answer.agents or answer.sdks or answer.definitions):
        output.close_with(no_match(report, specs_among(args.server)))
    if can or (wanted and wanted.is_about_capabilities):
        asked_about = selected(report, servers=args.server, agents=args.agent)
        output.close_with(summary.unclassified(asked_about))
    return verdict(answer, settings)


def _parser() -> Parser:
    parser = Parser("mcpscan report", description="Renders or queries a saved report or inventory.")
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="written by -o FILE.json or --report-json"
    )
    add = parser.add_argument_group("questions (repeatable)").add_argument
    add("--server", action="append", default=[], metavar="SPEC", help="who uses this server?")
    add("--agent", action="append", default=[], metavar="GLOB", help="what can this agent reach?")
    add(
        "--can",
        action="append",
        default=[],
        metavar="LIST",
        help="who can do any of these, such as shell,database?",
    )
    add("--settings", metavar="FILE", help="judge it all again, under this file's approvals")
    add_output_flags(parser)
    add_audit_flags(parser, "judging")
    add_lookup_flags(parser)
    return parser


def load_report_or_inventory(path: Path) -> Report | Inventory:
    return load_saved(path, _report_or_inventory)


def _report_or_inventory(data: object) -> Report | Inventory:
    return inventory_from_dict(data) if is_inventory(data) else report_from_dict(data)


def _capabilities(text: str, report: Report) -> set[str]:
    """A misspelt one would read as "nobody can"."""
    labels = (name for server in report.servers for name in server.capabilities)
    known = dict.fromkeys((*catalog().capabilities, *labels))
    names = set(text.lower().replace("-", "_").replace(",", " ").split())
    if not names or not names.issubset(known):
        raise McpscanError(f"--can takes one or more of {', '.join(known)}")
    return names


def _filter(source: str | None) -> "Filter | None":
    if source is None:
        return None
    from mcpscan.policy.filtering import Filter

    return Filter(source)


def _judged(report: Report, args: argparse.Namespace) -> tuple[Report, Settings]:
    settings = Settings(policy_files=read_named_files(args.policy), fail_on=args.fail_on)
    if args.settings is not None:
        settings = replace(settings.over(settings_of_file(args.settings)), strict=False)
    settings = replace(settings, lookups=lookups_of_flags(args))
    if not (settings.source or settings.policy_files or settings.lookups):
        return report, settings
    from mcpscan.scanning.saved import judged_again, with_new_findings

    return (judged_again if settings.source else with_new_findings)(report, settings), settings


def _audit_again(inventory: Inventory, args: argparse.Namespace) -> int:
    from mcpscan.cli.inventory_output import RENDERERS, InventoryOutput

    if args.server or args.agent:
        raise McpscanError("--server and --agent are for a scan's report: use --filter")
    if args.can or args.settings:
        raise McpscanError("--can and --settings are for a scan's report: use --filter")
    files = {path: format_of_file(path) for path in args.output if path != STANDARD_OUTPUT}
    if not {args.format, *files.values()} <= RENDERERS.keys():
        raise McpscanError(f"an inventory has only the formats {', '.join(RENDERERS)}")
    output = InventoryOutput(args, verbose=args.verbose, quiet=args.quiet)
    return output.deliver(inventory, files, sys.stdout, args.format)
