"""`mcpscan approve`"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mcpscan.cli.arguments import Parser
from mcpscan.cli.files import write_files
from mcpscan.cli.guard import DONE
from mcpscan.cli.output import warn
from mcpscan.cli.progress import stepping_bar
from mcpscan.cli.streams import write
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import at_least
from mcpscan.policy.acceptance import Acceptor, Entry
from mcpscan.policy.policies import load_policies
from mcpscan.render.text import View, count, place, visible
from mcpscan.report.diff import every_change
from mcpscan.scanning.api import scan_target
from mcpscan.scanning.pipeline import folder_tree
from mcpscan.scanning.settings import Settings, read_named_files
from mcpscan.scanning.settings.editing import NewTable, with_tables
from mcpscan.scanning.settings.repository import OWN_FILE
from mcpscan.scanning.settings.sources import FolderSource, parse_settings
from mcpscan.tree.clone import is_git_url

_USUAL_REASON = "Accepted with mcpscan approve"


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    if is_git_url(args.path):
        raise McpscanError("approve writes to a checkout: give its folder, not a git URL")
    if args.reason is not None and not args.reason.strip():
        raise McpscanError("--reason takes some words")
    root = Path(args.path)
    flags = Settings(
        rule_files=read_named_files(args.rules), policy_files=read_named_files(args.policy)
    )
    with stepping_bar("Scanning", quiet=False) as progress:
        report, settings = scan_target(root, flags, repo_config=True, progress=progress)
    warn(report.diagnostics, verbose=False)
    name = settings.source or OWN_FILE
    content = FolderSource(root).read(name) or b""

    acceptor = Acceptor(report, load_policies(settings.policy_files), settings.gate)
    if args.finding:
        changed = every_change(report, folder_tree(root, settings).paths)
        _check_ids(args.finding, acceptor.known_ids(changed), content)
        entries = acceptor.findings(args.finding, changed)
    else:
        entries = acceptor.everything(View().listing(settings.fail_on).list_from)
    if not entries:
        _print([f"Nothing to accept: {name} is unchanged."])
        return DONE

    reason = " ".join((args.reason or _reason_for(entries)).split())
    tables = (NewTable(e.table, {**e.values, "reason": reason}, _comment(e)) for e in entries)
    edited = with_tables(content, name, tables)
    _check_readable(edited, name)
    write_files({str(root / name): edited})
    verbs = {"approve": "approved  ", "suppress": "suppressed"}
    _print([f"{verbs[entry.table]}  {entry.summary}" for entry in entries])
    written = count(len(entries), "table")
    _print([f"Wrote {written} to {name}. A gate with a base reads that file once it is merged."])
    return DONE


def _parser() -> Parser:
    parser = Parser(
        "mcpscan approve",
        description="Writes approvals and suppressions, so that the repository as it is passes\n"
        "--fail-on medium, or so that the findings named no longer count.",
    )
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="default: this folder")
    add("--finding", action="append", default=[], metavar="ID", help="accept this one (repeatable)")
    add("--reason", metavar="TEXT", help="why; asked for if a finding is high or critical")
    add("--policy", action="append", default=[], metavar="FILE", help="as for a scan")
    add("--rules", action="append", default=[], metavar="PATH", help="as for a scan")
    return parser


def _check_ids(ids: Sequence[str], known: set[str], settings: bytes) -> None:
    for number, name in enumerate(ids, 1):
        # An approval can make its finding vanish, and its comment then holds the id.
        if name not in known and f"finding {name})".encode(errors="replace") not in settings:
            raise McpscanError(
                f"--finding, number {number}: no finding here has this id; "
                "run this on the branch that has the change"
            )


def _reason_for(entries: Sequence[Entry]) -> str:
    serious = [f for entry in entries for f in entry.findings if at_least(f.severity, "high")]
    if not serious:
        return _USUAL_REASON
    lines = (f"{f.severity}  {place(f.path, f.line)}  {f.message} [{f.rule}]" for f in serious)
    write(sys.stderr, "".join(f"{visible(line)}\n" for line in lines) + "Reason to accept: ")
    answer = ""
    with suppress(OSError, ValueError):
        answer = sys.stdin.readline().strip() if sys.stdin else ""
    if not answer:
        write(sys.stderr, "\n")
        number = count(len(serious), "finding")
        raise McpscanError(f"nothing was written: {number} at high or above, and no --reason")
    return answer


def _comment(entry: Entry) -> str:
    """An approval says what it is for by itself, and a suppression's id does not."""
    if entry.table == "suppress":
        return visible(entry.summary)
    return " ".join(f"(finding {finding.id})" for finding in entry.findings if finding.new)


def _check_readable(content: bytes, name: str) -> None:
    try:
        parse_settings(content, name)
    except McpscanError:
        raise McpscanError(
            f"nothing was written: no table can be added to the settings as {name} spells them; "
            f"move them to {OWN_FILE}"
        ) from None


def _print(lines: Sequence[str]) -> None:
    write(sys.stdout, "".join(f"{visible(line)}\n" for line in lines))
