"""The flags that choose a report's formats and files, and the writing of them."""

import argparse
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from mcpscan.cli.files import STANDARD_OUTPUT, check_destination, write_files
from mcpscan.cli.streams import is_terminal, say, write
from mcpscan.model.diagnostics import UNREAD_CODES, Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import Severity
from mcpscan.model.packages import LOOKUP_FAILED
from mcpscan.render.formats import FORMATS, check_available, format_of_file, render
from mcpscan.render.page import Page, Span
from mcpscan.render.text import View, count, place
from mcpscan.report.report import Report

_WARNINGS_SHOWN = 10
# These follow the terminal's encoding.
_FOR_A_PERSON = ("table", "summary")
_NARROWEST, _WIDEST = 40, 120


def add_output_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format",
        choices=FORMATS,
        default="table",
        metavar="FORMAT",
        help=f"for standard output: {', '.join(FORMATS)} (default: table)",
    )
    group.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="also write FILE, in the format that its suffix names (repeatable)",
    )
    group.add_argument(
        "--verbose", action="store_true", help="show traces, test code and every finding"
    )
    group.add_argument("--quiet", action="store_true", help="show no progress or warnings")


class Output:
    """Made before the work starts, so that a wrong flag costs no time."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._format: str = args.format
        self._verbose: bool = args.verbose
        self._quiet: bool = args.quiet
        # Standard output gets --format whether or not -o names it.
        self._files = {p: format_of_file(p) for p in args.output if p != STANDARD_OUTPUT}
        for path in self._files:
            check_destination(path)
        for name in (self._format, *self._files.values()):
            check_available(name)
        if self._format == "png" and is_terminal(sys.stdout):
            raise McpscanError("a PNG is not for a terminal: use -o FILE.png, or redirect it")

    def deliver(
        self,
        report: Report,
        fail_on: Severity | None = None,
        prefix: str = "",
        *,
        lists_sdks: bool = False,
    ) -> None:
        """Whatever can fail the gate is listed. `prefix` leads from a CI workspace to the root."""
        view = View(verbose=self._verbose, workspace_prefix=prefix, lists_sdks=lists_sdks)
        view = view.listing(fail_on)
        files = {path: render(report, name, view) for path, name in self._files.items()}
        shown = render(report, self._format, for_terminal(view))
        write_files(files)
        warn(report.diagnostics, verbose=self._verbose, quiet=self._quiet)
        write(sys.stdout, shown.decode() if self._format in _FOR_A_PERSON else shown)

    def close_with(self, sentence: str) -> None:
        """After the answer, or on standard error where it would spoil the format."""
        if self._format in _FOR_A_PERSON:
            page = Page(for_terminal(View()))
            page.flow(Span(sentence))
            write(sys.stdout, page.text())
        else:
            say(sentence)


def warn(diagnostics: Iterable[Diagnostic], *, verbose: bool, quiet: bool = False) -> None:
    """Even when quiet, a failed look-up is said: silence would read as "no advisories"."""
    said = (item for item in diagnostics if item.code == LOOKUP_FAILED or not quiet)
    ordered = sorted(said, key=lambda d: (d.code != LOOKUP_FAILED, d.code not in UNREAD_CODES))
    shown = ordered if verbose else ordered[:_WARNINGS_SHOWN]
    for item in shown:
        say(f"warning: {place(item.path, item.line)}: {item.message} [{item.code}]")
    if hidden := len(ordered) - len(shown):
        say(f"{count(hidden, 'more warning')} (--verbose shows all)")


def for_terminal(view: View, stream: TextIO | None = None) -> View:
    if not is_terminal(stream or sys.stdout):
        return view
    import shutil

    width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST)
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return view._replace(width=width, colour=colour)
