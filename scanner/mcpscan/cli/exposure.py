"""`mcpscan exposure`"""

import sys
from pathlib import Path

from mcpscan.cli.arguments import Parser
from mcpscan.cli.guard import DONE
from mcpscan.cli.output import for_terminal
from mcpscan.cli.report import load_report_or_inventory
from mcpscan.cli.streams import write
from mcpscan.identity.spec import parse_spec
from mcpscan.model.inventory import Inventory
from mcpscan.render.exposure import RENDERERS, Answer
from mcpscan.render.text import View
from mcpscan.report.exposure import exposure
from mcpscan.report.inventory_report import as_report

_STATUSES = """statuses:
  affected  uses the package at a version in the range, or at all if there is no range
  possible  uses it with no exact version
  unknown   neither, but has a dynamic server, an unresolved client, an unread file or a failed scan
  clear     none of these"""


def main(argv: list[str]) -> int:
    parser = Parser(
        "mcpscan exposure", description="Says which repositories use a package.", epilog=_STATUSES
    )
    add = parser.add_argument
    add("spec", metavar="SPEC", help="such as postmark-mcp, or 'npm:mcp-remote@<0.1.16'")
    add("report", type=Path, metavar="REPORT", help="a saved report, fleet.json or inventory")
    add("--format", choices=RENDERERS, default="table", help="default: table")
    add("--verbose", action="store_true", help="list all that is within each agent's reach")
    args = parser.parse_args(argv)
    spec, saved = parse_spec(args.spec), load_report_or_inventory(args.report)
    report = as_report(saved) if isinstance(saved, Inventory) else saved
    answer = Answer(spec, report, exposure(report, spec))
    shown = RENDERERS[args.format](answer, for_terminal(View(verbose=args.verbose)))
    write(sys.stdout, shown if args.format == "table" else shown.encode())
    return DONE
