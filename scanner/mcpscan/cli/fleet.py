"""`mcpscan fleet`"""

import argparse
import sys
from functools import partial
from itertools import count as counter
from pathlib import Path

from mcpscan.cli.arguments import Parser, positive
from mcpscan.cli.extras import needs_extra
from mcpscan.cli.files import check_destination, write_files
from mcpscan.cli.guard import COULD_NOT_RUN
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
from mcpscan.render import summary
from mcpscan.render.json import render_json
from mcpscan.render.text import View, visible
from mcpscan.scanning.api import default_jobs
from mcpscan.scanning.settings import Settings


def main(argv: list[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    settings, targets = _settings(args), _targets(args)
    run, combined_file = _runner(args), _prepared(args.out)
    done = counter(1)
    with progress_bar("Scanning", quiet=args.quiet) as progress:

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
        )
    write_files({combined_file: render_json(fleet.report, View()).encode()})
    missed = [item for item in fleet.report.repositories if item.error]
    for item in missed:
        kept = " (its earlier report is kept)" if item.status == "stale" else ""
        warn(f"{item.name}: {item.error}{kept}")
    write(sys.stdout, _summary(fleet, len(missed), combined_file))
    if len(missed) == len(targets):
        say("error: no repository could be scanned")
        return COULD_NOT_RUN
    return verdict(fleet.report, settings)


def _parser() -> Parser:
    parser = Parser(
        "mcpscan fleet",
        description="Scans many repositories into one report. Run it again to resume or refresh.",
        epilog="then: mcpscan report DIR/fleet.json [--server GLOB] [--agent GLOB]",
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
    return parser


def _settings(args: argparse.Namespace) -> Settings:
    """A fault in the user's rules or policies is one error here, and not one per repository."""
    settings = settings_of_flags(args)
    if settings.rule_files:
        checked_rules(settings.rule_files)
    if settings.policy_files:
        from mcpscan.policy.policies import load_policies

        load_policies(settings.policy_files)
    return settings


def _targets(args: argparse.Namespace) -> list[Target]:
    written = list(args.targets)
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


def _summary(fleet: Fleet, failed: int, file: str) -> str:
    report = fleet.report
    scanned = len(report.repositories) - fleet.unchanged - failed
    return (
        f"Repositories: {scanned:,} scanned, {fleet.unchanged:,} unchanged, {failed:,} failed.\n"
        + f"{summary.totals(report)} {summary.finding_totals(report)}".rstrip()
        + f"\nWrote {visible(file)}\n"
    )
