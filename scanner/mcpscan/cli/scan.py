"""`mcpscan [scan]`"""

import argparse
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mcpscan.cli import COMMANDS
from mcpscan.cli.arguments import Parser
from mcpscan.cli.audit_flags import add_judging_flags
from mcpscan.cli.explain_flags import add_explain_flags, first_explain_flag
from mcpscan.cli.guard import DONE, GATE_FAILED, NOT_ALL_READ
from mcpscan.cli.live_flags import add_live_flags, live_of_flags
from mcpscan.cli.lookup_flags import add_lookup_flags, lookups_of_flags
from mcpscan.cli.output import Output, add_output_flags
from mcpscan.cli.progress import stepping_bar
from mcpscan.cli.streams import say
from mcpscan.model.errors import McpscanError
from mcpscan.model.packages import LOOKUP_FAILED
from mcpscan.model.version import __version__
from mcpscan.render.text import count
from mcpscan.report.report import Report
from mcpscan.scanning.settings.choices import (
    SCAN_METHODS,
    Settings,
    checked_confidence,
    checked_methods,
    read_named_files,
)
from mcpscan.scanning.settings.proposed import check_proposed

_EXIT_CODES = """exit codes:
  0  done, whatever was found
  1  a finding reached --fail-on
  2  could not run
  3  --strict, and something could not be read, followed or looked up"""


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    output, flags, baseline = Output(args), settings_of_flags(args), _baseline(args.baseline)
    flags = replace(flags, live=live_of_flags(args), lookups=lookups_of_flags(args))
    explain = _explaining(args)

    from mcpscan.scanning.api import scan_target

    with stepping_bar("Scanning", quiet=args.quiet or args.watch) as progress:
        report, settings = scan_target(
            args.target,
            flags,
            repo_config=not args.no_repo_config,
            base=args.base,
            baseline=baseline,
            jobs=args.jobs,
            progress=progress,
        )
    shown, cost = explain(report) if explain else (report, "")
    output.deliver(shown, settings.fail_on, workspace_prefix(args.target))
    if cost and not args.quiet:
        say(cost)
    code = verdict(report, settings)
    if code == DONE and args.base is not None and settings.fail_on:
        root, repo_config = Path(args.target), not args.no_repo_config
        check_proposed(root, flags, settings, report, repo_config=repo_config)
    return code


def _explaining(args: argparse.Namespace) -> Callable[[Report], tuple[Report, str]] | None:
    if not args.explain:
        if flag := first_explain_flag(args):
            raise McpscanError(f"{flag} goes with --explain")
        return None
    from mcpscan.cli.explaining import explain_scan, wishes_of

    wishes = wishes_of(args)
    return lambda report: explain_scan(report, args, wishes)


def verdict(report: Report, settings: Settings) -> int:
    from mcpscan.scanning.judge import gate_failed

    if gate_failed(report, settings):
        say(f"failed: there are findings at {settings.fail_on} or above")
        return GATE_FAILED
    unread = {item.path for item in report.diagnostics if item.fails_strict}
    if settings.strict and unread:
        say(f"failed: {count(len(unread), 'file')} could not be read or followed in full")
        return NOT_ALL_READ
    if settings.strict and any(item.code == LOOKUP_FAILED for item in report.diagnostics):
        say("failed: not every package could be looked up")
        return NOT_ALL_READ
    return DONE


def _parser() -> Parser:
    commands = "\n".join(f"  {name:10}{summary}" for name, summary in COMMANDS.items())
    parser = Parser(
        "mcpscan",
        usage="mcpscan [scan] [PATH | GIT_URL] [options]\n       mcpscan COMMAND ...",
        description="Maps a repository's AI agents to the MCP servers they connect to.",
        epilog=f"commands:\n{commands}\n\n{_EXIT_CODES}",
    )
    parser.add_argument(
        "target", nargs="?", default=".", metavar="PATH | GIT_URL", help="default: this folder"
    )
    parser.add_argument("--version", action="version", version=f"mcpscan {__version__}")
    add_output_flags(parser)
    add = parser.add_argument_group("what to scan").add_argument
    add_scope_flags(add)
    add("--no-repo-config", action="store_true", help="ignore mcpscan.toml and [tool.mcpscan]")
    add("--jobs", type=int, metavar="N", help="cores to work on (default: all)")
    add_live_flags(parser)
    _add_gate_flags(parser)
    add_lookup_flags(parser)
    add_explain_flags(parser, optional=True)
    return parser


def add_scope_flags(add: Callable[..., object]) -> None:
    add("--methods", metavar="LIST", help=f"some of {','.join(SCAN_METHODS)} (default: all)")
    add("--min-confidence", type=float, metavar="N", help="drop evidence that weighs less than N")
    add("--exclude", action="append", default=[], metavar="GLOB", help="skip paths (repeatable)")
    add(
        "--rules",
        action="append",
        default=[],
        metavar="PATH",
        help="add a file or folder of rules (repeatable)",
    )


def add_policy_flags(add: Callable[..., object]) -> None:
    add_judging_flags(add)
    add("--strict", action="store_true", help="exit 3 if a file was not read or followed in full")


def _add_gate_flags(parser: Parser) -> None:
    group = parser.add_argument_group("gating")
    add_policy_flags(group.add_argument)
    add = group.add_mutually_exclusive_group().add_argument
    add("--base", metavar="REV", help="compare with the merge base; only new findings gate")
    add("--baseline", metavar="REPORT", help="the same, against a saved JSON report")


def settings_of_flags(args: argparse.Namespace) -> Settings:
    methods, confidence = args.methods, args.min_confidence
    return Settings(
        methods=None if methods is None else checked_methods(methods, "--methods"),
        min_confidence=(
            None if confidence is None else checked_confidence(confidence, "--min-confidence")
        ),
        exclude=tuple(args.exclude),
        rule_files=read_named_files(args.rules),
        policy_files=read_named_files(args.policy),
        rule_paths=tuple(args.rules),
        policy_paths=tuple(args.policy),
        fail_on=args.fail_on,
        strict=args.strict,
    )


def _baseline(path: str | None) -> Report | None:
    if path is None:
        return None
    from mcpscan.report.loading import load_report

    return load_report(Path(path))


def workspace_prefix(target: str) -> str:
    """GitHub places an annotation by its path from the workspace, not from the scanned folder."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if not workspace or not os.path.isdir(target):
        return ""
    root, top = Path(target).resolve(), Path(workspace).resolve()
    return f"{root.relative_to(top).as_posix()}/" if top in root.parents else ""
