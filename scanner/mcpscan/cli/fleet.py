"""`mcpscan fleet`"""

import argparse
import sys
from contextlib import nullcontext
from functools import partial
from itertools import count as counter
from pathlib import Path
from typing import TYPE_CHECKING

from mcpscan.cli.arguments import Parser, positive
from mcpscan.cli.extras import needs_extra
from mcpscan.cli.files import check_destination, write_files
from mcpscan.cli.guard import COULD_NOT_RUN
from mcpscan.cli.lookup_flags import add_lookup_flags, lookups_of_flags
from mcpscan.cli.output import for_terminal
from mcpscan.cli.progress import progress_bar
from mcpscan.cli.scan import add_policy_flags, add_scope_flags, settings_of_flags, verdict
from mcpscan.cli.streams import say, warn, write
from mcpscan.extract.clients.user_rules import checked_rules
from mcpscan.fleet.coordinator import Fleet, Runner, scan_fleet
from mcpscan.fleet.local import run_locally
from mcpscan.fleet.saved import FOLDER
from mcpscan.fleet.targets import Target, listed_targets, named_targets
from mcpscan.fleet.task import Outcome
from mcpscan.model.errors import McpscanError
from mcpscan.model.packages import LOOKUP_FAILED
from mcpscan.render.json import render_json
from mcpscan.render.overview import render_summary
from mcpscan.render.text import View, visible
from mcpscan.report.report import Report
from mcpscan.scanning.api import default_jobs
from mcpscan.scanning.settings import Settings, settings_of_file

if TYPE_CHECKING:
    from mcpscan.fleet.github import GitHub


def main(argv: list[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    settings, lookups, github = _settings(args), lookups_of_flags(args), _github(args)
    targets = _targets(args, github)
    run, combined_file = _runner(args), _prepared(args.out)
    done = counter(1)
    with (
        github.token_lent_to_git() if github else nullcontext(),
        progress_bar("Scanning", quiet=args.quiet) as progress,
    ):

        def on_outcome(target: Target, outcome: Outcome) -> None:
            number = next(done)
            if progress:
                progress(number, len(targets))
            elif not args.quiet:
                say(f"[{number}/{len(targets)}] {target.name}: {_state(outcome)}")
            if outcome.lost_a_worker:
                warn(f"{target.name}: its worker was killed, and another scanned it")

        fleet = scan_fleet(
            targets,
            settings,
            out=args.out,
            time_limit=args.timeout,
            run=run,
            save=write_files,
            on_outcome=on_outcome,
            lookups=lookups,
        )
    write_files({combined_file: render_json(fleet.report, View()).encode()})
    missed = [item for item in fleet.report.repositories if item.error]
    for item in missed:
        kept = " (its earlier report is kept)" if item.status == "stale" else ""
        warn(f"{item.name}: {item.error}{kept}")
    if failed := [item for item in fleet.report.diagnostics if item.code == LOOKUP_FAILED]:
        others = f" ({len(failed) - 1:,} more such warnings are in the report)" * (len(failed) > 1)
        warn(f"{failed[0].message}{others} [{LOOKUP_FAILED}]")
    write(sys.stdout, _summary(fleet, len(missed), combined_file, settings))
    if len(missed) == len(targets):
        say("error: no repository could be scanned")
        return COULD_NOT_RUN
    return verdict(fleet.report, settings)


def _parser() -> Parser:
    parser = Parser(
        "mcpscan fleet",
        description="Scans many repositories into one report. Run it again to resume or refresh.",
        epilog="then ask DIR/fleet.json with `mcpscan report` or `mcpscan exposure`",
    )
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help="a folder or a git URL")
    add(
        "--from",
        dest="lists",
        action="append",
        default=[],
        metavar="FILE",
        help="targets, one a line; - is standard input (repeatable)",
    )
    add(
        "--github-org",
        action="append",
        default=[],
        metavar="NAME",
        help="all of an organisation's repositories, with the token in GITHUB_TOKEN (repeatable)",
    )
    add("--github-api", metavar="URL", help="for GitHub Enterprise: https://HOST/api/v3")
    add("--settings", metavar="FILE", help="approvals and labels for all, as in mcpscan.toml")
    add("--out", required=True, type=Path, metavar="DIR", help="where the reports go")
    add(
        "--timeout",
        type=positive(float),
        default=600,
        metavar="SECONDS",
        help="to clone and scan one repository (default: 600)",
    )
    add("--quiet", action="store_true", help="show no progress")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--jobs", type=positive(int), metavar="N", help="workers (default: one per core, up to 8)")
    add("--scheduler", metavar="ADDRESS", help="use a Dask cluster, such as tcp://host:8786")
    add_scope_flags(parser.add_argument_group("what to scan").add_argument)
    add_policy_flags(parser.add_argument_group("gating").add_argument)
    add_lookup_flags(parser)
    return parser


def _settings(args: argparse.Namespace) -> Settings:
    """A fault in the user's rules, policies or approvals is one error, not one per repository."""
    settings = settings_of_flags(args)
    if args.settings is not None:
        settings = settings.over(settings_of_file(args.settings))
    if settings.rule_files:
        checked_rules(settings.rule_files)
    if settings.policy_files or settings.gate:
        from mcpscan.scanning.saved import judged_again

        judged_again(Report(), settings)
    return settings


def _github(args: argparse.Namespace) -> "GitHub | None":
    if args.github_api is not None and not args.github_org:
        raise McpscanError("--github-api goes with --github-org")
    if not args.github_org:
        return None
    from mcpscan.fleet.github import GitHub

    github = GitHub(args.github_api)
    if not github.has_token:
        warn("GITHUB_TOKEN is not set, so only public repositories are listed")
    return github


def _targets(args: argparse.Namespace, github: "GitHub | None") -> list[Target]:
    written = list(args.targets)
    if github:
        written += [url for name in args.github_org for url in github.clone_urls(name)]
    for file in args.lists:
        try:
            data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        except OSError as error:
            raise McpscanError(f"{file}: {error.strerror}") from None
        written += listed_targets(data, file)
    if not written:
        raise McpscanError("nothing to scan: give folders or git URLs, or list them in --from FILE")
    return named_targets(written)


def _runner(args: argparse.Namespace) -> Runner:
    if args.scheduler is None:
        return partial(run_locally, jobs=args.jobs or default_jobs())
    if not args.scheduler.strip():
        # Given no address, Dask would start a cluster of its own.
        raise McpscanError("--scheduler takes an address, such as tcp://host:8786")
    with needs_extra("fleet", "--scheduler"):
        from mcpscan.fleet.cluster import run_on_cluster
    return partial(run_on_cluster, address=args.scheduler, warn=warn)


def _prepared(out: Path) -> str:
    try:
        (out / FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise McpscanError(f"cannot write in {out}: {error.strerror}") from None
    check_destination(file := str(out / "fleet.json"))
    return file


def _state(outcome: Outcome) -> str:
    return "scanned" if outcome.report else "failed" if outcome.error else "unchanged"


def _summary(fleet: Fleet, failed: int, file: str, settings: Settings) -> str:
    report = fleet.report
    scanned = len(report.repositories) - fleet.unchanged - failed
    return (
        f"Repositories: {scanned:,} scanned, {fleet.unchanged:,} unchanged, {failed:,} failed.\n"
        + render_summary(report, for_terminal(View().listing(settings.fail_on)))
        + f"Wrote {visible(file)}\n"
    )
