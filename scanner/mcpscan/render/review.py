"""A comparison with a base, arranged for a reviewer: a verdict, then one row for each change."""

import shlex
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mcpscan.model.findings import Changes, Difference, EdgeChange, Finding, NodeChange
from mcpscan.model.records import DYNAMIC, Place, Server
from mcpscan.render import summary
from mcpscan.render.text import View, count
from mcpscan.report.report import Report

NOTHING = "(none)"
_HIDDEN_VALUE = "another value, which is not shown"
_FILES_NAMED = 3
_CHANGES_ONLY = ("tools", "allowed_tools", "approved_tools", "credentials", "reaches")


class Step(NamedTuple):
    """One thing that changed. `what` is empty for the server itself."""

    what: str
    before: str
    after: str


@dataclass(slots=True)
class Row:
    # Agents' names, or a definition's. Empty for a finding about a file.
    who: list[str]
    place: Place
    # The server whose settings changed.
    server: str = ""
    steps: tuple[Step, ...] = ()
    gains: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # What a finding can be about: places, agents' ids, and (agent, server) pairs of ids.
    subjects: set[Hashable] = field(default_factory=set)


class Review(NamedTuple):
    verdict: str
    is_stopped: bool
    # Those with findings come first.
    rows: list[Row]
    notes: list[str]


def review_of(report: Report, changes: Changes, view: View) -> Review:
    servers = {server.id: server for server in report.servers}
    rows = [*_connection_rows(changes, servers, view), *_node_rows(changes, view)]
    listed = summary.listed_findings(report, view)
    by_subject = {subject: row for row in reversed(rows) for subject in row.subjects}
    for finding in listed:
        row = next((by_subject[key] for key in _subjects(finding) if key in by_subject), None)
        if row is None:
            rows.append(row := Row([], Place(finding.path, finding.line)))
        row.findings.append(finding)
    rows.sort(key=lambda row: not row.findings)
    stopped = sum(any(f.fails_at(view.fail_on) for f in row.findings) for row in rows)
    notes = list(_notes(report, changes, view, needs_approval=bool(listed)))
    return Review(_verdict(changes, rows, stopped, view), bool(stopped), rows, notes)


def approval_command(row: Row, view: View) -> str:
    # Accepting a new connection approves its server, which answers the other finding too.
    new = {finding.server for finding in row.findings if finding.rule == "new-connection"}
    ids = [f.id for f in row.findings if not (f.rule == "unapproved-server" and f.server in new)]
    folder = [shlex.quote(f"./{view.workspace_prefix}")] * bool(view.workspace_prefix)
    return " ".join(["mcpscan approve", *folder, *(f"--finding {name}" for name in ids)])


def base_name(changes: Changes) -> str:
    return changes.base[:12] if changes.base else "the baseline"


def _verdict(changes: Changes, rows: Sequence[Row], stopped: int, view: View) -> str:
    flagged = sum(bool(row.findings) for row in rows)
    passed = "Passed. " if view.fail_on else ""
    if stopped:
        return f"Stopped: {count(stopped, 'change')} to approve."
    if flagged:
        return f"{passed}{count(flagged, 'change')} to review."
    if rows or _in_tests(changes):
        return f"{passed}No change needs approval."
    if changes.unjudged:
        return f"{passed}No change was seen, but not all could be judged."
    if changes.moved:
        return f"{passed}Only moves and renames."
    return f"{passed}No connection was added, changed or removed."


def _notes(report: Report, changes: Changes, view: View, *, needs_approval: bool) -> Iterator[str]:
    if needs_approval and not report.repositories:
        yield "Run the command on this branch."
        if changes.base:
            yield summary.APPROVALS_COME_FROM_BASE
    if changes.moved:
        yield f"Moved or renamed, with the same access: {count(len(changes.moved), 'connection')}."
        if any(d.field != "path" for change in changes.moved for d in change.differences):
            yield "If the settings name the old ones, mcpscan approve adds the new."
    if (in_tests := _in_tests(changes)) and not view.verbose:
        yield f"Not shown: {count(in_tests, 'change')} in test code."
    if paths := changes.unjudged:
        more = f" and {len(paths) - _FILES_NAMED:,} more" * (len(paths) > _FILES_NAMED)
        yield f"Could not be judged in full: {', '.join(paths[:_FILES_NAMED])}{more}."
    if changes.not_compared:
        yield f"Not compared, since the baseline lacks them: {', '.join(changes.not_compared)}."


def _in_tests(changes: Changes) -> int:
    lists = changes.added, changes.changed, changes.removed, changes.agents, changes.definitions
    return sum(change.test for listed in lists for change in listed)


def _subjects(finding: Finding) -> Iterator[Hashable]:
    """The most telling first."""
    place = Place(finding.path, finding.line)
    if finding.server:
        yield from ((finding.server, place), (finding.agent, finding.server))
    yield from (place, *finding.related)
    if finding.agent:
        yield finding.agent


def _connection_rows(changes: Changes, servers: dict[str, Server], view: View) -> list[Row]:
    """Agents that get the same change share a row."""
    rows: dict[Hashable, Row] = {}
    for change, server, steps in _connection_steps(changes, servers):
        if view.verbose or not change.test:
            place = Place(change.path, change.line)
            # Two hidden hosts, or two unknown servers, read alike and are not the same.
            is_vague = "*" in change.identity or change.identity == DYNAMIC
            key = server, steps, place if is_vague else None
            row = rows.setdefault(key, Row([], place, server, steps))
            row.who = list(dict.fromkeys([*row.who, change.agent_name]))
            row.gains = list(dict.fromkeys([*row.gains, *change.gains]))
            if server or steps[0].after != NOTHING:
                about = (change.server, place), (change.agent, change.server), place, change.agent
                row.subjects.update(about)
    return list(rows.values())


def _connection_steps(
    changes: Changes, servers: dict[str, Server]
) -> Iterator[tuple[EdgeChange, str, tuple[Step, ...]]]:
    removed: dict[Hashable, list[EdgeChange]] = defaultdict(list)
    for change in changes.removed:
        removed[change.agent, change.path].append(change)
    for change in changes.added:
        after, gone = _label(change, servers), removed[change.agent, change.path]
        old = min(gone, key=lambda old: abs(old.line - change.line), default=None)
        if old:
            gone.remove(old)
        before = _label(old, {}) if old else NOTHING
        if before == after:
            after += ", at another hidden address"
        yield change, "", (Step("", before, after),)
    for change in changes.changed:
        yield change, _label(change, servers), tuple(map(_step, change.differences))
    for change in (change for gone in removed.values() for change in gone):
        yield change, "", (Step("", _label(change, {}), NOTHING),)


def _label(change: EdgeChange, servers: dict[str, Server]) -> str:
    server = servers.get(change.server)
    detail = change.target or (server and server.reason)
    return f"{change.identity} ({detail})" if detail else change.identity


def _node_rows(changes: Changes, view: View) -> Iterator[Row]:
    node_changes: Sequence[NodeChange] = (*changes.agents, *changes.definitions)
    for change in node_changes:
        if view.verbose or not change.test:
            place, steps = Place(change.path, change.line), tuple(map(_step, change.differences))
            yield Row([change.name], place, "", steps, [*change.gains], [], {place, change.id})


def _step(difference: Difference) -> Step:
    what, before, after = difference
    if before == after:
        return Step(what, "a value", _HIDDEN_VALUE)
    if what in _CHANGES_ONLY:
        common = set(before) & set(after)
        rest = ["…"] * bool(common)
        sides = ([*rest, *(v for v in side if v not in common)] for side in (before, after))
        before, after = map(tuple, sides)
    return Step(what, ", ".join(before) or NOTHING, ", ".join(after) or NOTHING)
