"""`mcpscan inspect`"""

import os
import re
import sys
from pathlib import Path

from mcpscan.cli.arguments import Parser
from mcpscan.cli.audit_flags import add_judging_flags
from mcpscan.cli.lookup_flags import add_lookup_flags, lookups_of_flags
from mcpscan.cli.output import for_terminal, warn
from mcpscan.cli.scan import verdict
from mcpscan.cli.streams import write
from mcpscan.identity.packages import normal_pypi_name
from mcpscan.identity.versions import exact_version
from mcpscan.lookup.download import can_download, is_archive_name
from mcpscan.model.errors import McpscanError
from mcpscan.model.packages import Release
from mcpscan.render.inspection import RENDERERS
from mcpscan.render.text import View
from mcpscan.rulebook.catalog import catalog
from mcpscan.scanning.inspection import Inspected, inspect_archive, inspect_release, reviewed
from mcpscan.scanning.settings import Settings, read_named_files

_PACKAGE = re.compile(r"(?:(npm|pypi):)?(@?[^@=]+)(?:(@|==)(.+))?", re.DOTALL)
_USAGE = "give an archive, or a package as npm:NAME or pypi:NAME, with one exact @VERSION or none"


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    policies, lookups = read_named_files(args.policy), lookups_of_flags(args, classify=False)
    settings = Settings(policy_files=policies, fail_on=args.fail_on, lookups=lookups)
    inspection = reviewed(_inspected(args.package), settings)
    view = for_terminal(View(verbose=args.verbose).listing(args.fail_on))
    shown = RENDERERS[args.format](inspection, view)
    warn(inspection.report.diagnostics, verbose=args.verbose)
    write(sys.stdout, shown if args.format == "table" else shown.encode())
    return verdict(inspection.report, settings)


def _parser() -> Parser:
    parser = Parser(
        "mcpscan inspect",
        description="Lists a published server's tools, effects, install scripts and advisories.",
        epilog="A package is fetched by your own npm or pip. None of it is run.",
    )
    add = parser.add_argument
    add(
        "package", metavar="ARCHIVE | PACKAGE", help="a .tgz or .whl, npm:NAME[@V] or pypi:NAME[@V]"
    )
    add("--format", choices=RENDERERS, default="table", help="default: table")
    add("--verbose", action="store_true", help="show test code and every finding")
    add_judging_flags(add)
    add_lookup_flags(parser)
    return parser


def _inspected(given: str) -> Inspected:
    if os.path.isfile(given) or (is_archive_name(given) and ":" not in given):
        try:
            return inspect_archive(Path(given))
        except McpscanError as error:
            raise McpscanError(f"{given}: {error}") from None
    return inspect_release(_release(given))


def _release(given: str) -> Release:
    """The error quotes nothing, since a pasted URL may hold a credential."""
    found = _PACKAGE.fullmatch(given)
    if found is None or given.startswith("-"):
        raise McpscanError(_USAGE)
    kind, name, sign, written = found.groups()
    identity = _identity(kind or _registry_of(name, sign), name)
    version = None if written in (None, "latest") else exact_version(identity, written) or written
    if not can_download(release := Release(identity, version)):
        raise McpscanError(_USAGE)
    return release


def _identity(kind: str, name: str) -> str:
    return f"{kind}:{normal_pypi_name(name) if kind == 'pypi' else name}"


def _registry_of(name: str, sign: str | None) -> str:
    """Never a guess: the same name in the other registry is somebody else's code."""
    if name.startswith("@") or sign == "==":
        return "pypi" if sign == "==" else "npm"
    known = [kind for kind in ("npm", "pypi") if catalog().server(_identity(kind, name))]
    if len(known) != 1:
        raise McpscanError(_USAGE)
    return known[0]
