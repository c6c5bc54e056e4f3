"""How a report differs from its base."""

import posixpath
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mcpscan.model.diagnostics import UNREAD_CODES, Diagnostic
from mcpscan.model.findings import Changes, Difference, EdgeChange
from mcpscan.model.records import Agent, Edge, Evidence, Server
from mcpscan.report.pairing import EdgeId, Pairing, pair_up
from mcpscan.report.report import Report
from mcpscan.report.shipped import is_test_edge, telling_evidence
from mcpscan.tree.history import History

_ALL_TOOLS = ("*",)


class Diff(NamedTuple):
    base: Report
    changes: Changes
    pairing: Pairing
    # For an edge's evidence, which of "added", "enabled", "tools_widened" and "approval_loosened"
    # it shows.
    marks: dict[tuple[EdgeId, Evidence], set[str]]
    newly_unread: list[Diagnostic]


class _Link(NamedTuple):
    agent: Agent
    server: Server
    edge: Edge
    uses: list[Evidence]
    test: bool


def diff(
    base: Report, report: Report, history: History | None = None, commit: str | None = None
) -> Diff:
    """Without `history`, as for a saved report, a moved file is known only by its name."""
    pairing = Pairing(base, report, history.renamed if history else _same_name)
    before, after = _links(base), _links(report)
    added, changed = [], []
    marks: dict[tuple[EdgeId, Evidence], set[str]] = {}
    for name, link in after.items():
        old = before[pairing.edges[name]] if name in pairing.edges else None
        if old is None or _leaves_tests(old, link):
            added.append(_change(link))
            found = [("added", _first_suspect(link.uses))]
        else:
            differences = tuple(_differences(old, link))
            changed += [_change(link, differences)] if differences else []
            found = list(_widenings(old.uses, link.uses))
        for mark, evidence in found:
            marks.setdefault((name, evidence), set()).add(mark)
    kept = set(pairing.edges.values())
    removed = [_change(link) for name, link in before.items() if name not in kept]
    changes = Changes(commit, tuple(added), tuple(removed), tuple(changed))
    return Diff(base, changes, pairing, marks, _newly_unread(base, report, history))


def _same_name(old: str, new: str) -> bool:
    return posixpath.basename(old) == posixpath.basename(new)


def _links(report: Report) -> dict[EdgeId, _Link]:
    agents = {agent.id: agent for agent in report.agents}
    servers = {server.id: server for server in report.servers}
    return {
        (edge.agent, edge.server): _Link(
            agents[edge.agent],
            servers[edge.server],
            edge,
            telling_evidence(agents[edge.agent], edge),
            is_test_edge(agents[edge.agent], edge),
        )
        for edge in report.edges
        if edge.evidence
    }


def _leaves_tests(old: _Link, new: _Link) -> bool:
    """Otherwise a server could enter as a test, and be moved out by the next pull request."""
    return old.test and not new.test and new.uses[0].method != "dependencies"


def _first_suspect(uses: Sequence[Evidence]) -> Evidence:
    """A registry override anywhere voids the approval of the whole edge."""
    return next((item for item in uses if item.registry), uses[0])


def _change(link: _Link, differences: tuple[Difference, ...] = ()) -> EdgeChange:
    agent, server, site = link.agent, link.server, link.uses[0]
    return EdgeChange(
        agent.id,
        server.id,
        agent.name,
        server.identity,
        site.path,
        site.line,
        link.test,
        differences,
    )


def _differences(old: _Link, new: _Link) -> Iterator[Difference]:
    before, after = _aspects(old), _aspects(new)
    return (Difference(f, before[f], after[f]) for f in before if before[f] != after[f])


def _aspects(link: _Link) -> dict[str, tuple[str, ...]]:
    uses = link.uses
    packaged = [*uses, *(item for item in link.edge.evidence if item.method == "dependencies")]
    return {
        "transport": _values(item.transport for item in uses),
        "version": _values(v for item in packaged for v in (item.version, item.bridge_version)),
        "registry": _values(item.registry for item in packaged),
        "enabled": ("true",) if _enabled(uses) else ("false",),
        "tools": link.edge.tools,
        "allowed_tools": _allowed_tools(uses),
        "credentials": _values(
            f"{name} ({location}, {source})"
            for item in uses
            for name, location, source in item.credentials
        ),
        "approval": _values(item.approval for item in uses),
        "approved_tools": _values(tool for item in uses for tool in item.approved_tools),
    }


def _values(values: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(sorted({value for value in values if value}))


def _enabled(uses: Sequence[Evidence]) -> bool:
    return any(item.enabled is not False for item in uses)


def _allowed_tools(uses: Sequence[Evidence]) -> tuple[str, ...]:
    if any(item.allowed_tools is None for item in uses):
        return _ALL_TOOLS
    return _values(tool for item in uses for tool in item.allowed_tools or ())


def _widenings(old: Sequence[Evidence], new: Sequence[Evidence]) -> Iterator[tuple[str, Evidence]]:
    for item in new:
        # A program's other files are other clients, so one that was lax excuses no other.
        peers = [peer for peer in old if peer.path == item.path] or old
        # Nor does an entry that is switched off.
        peers = [peer for peer in peers if peer.enabled is not False] or peers
        if item.enabled is not False and not _enabled(peers):
            yield "enabled", item
        if all(peer.allowed_tools is not None for peer in peers) and (
            item.allowed_tools is None or set(item.allowed_tools) - set(_allowed_tools(peers))
        ):
            yield "tools_widened", item
        laxer_by = _laxness(item) - max(map(_laxness, peers))
        if laxer_by > 0 or (laxer_by == 0 and _approves_more(item, peers)):
            yield "approval_loosened", item


def _approves_more(item: Evidence, peers: Sequence[Evidence]) -> bool:
    approved = {tool for peer in peers for tool in peer.approved_tools}
    return approved.isdisjoint(_ALL_TOOLS) and not approved.issuperset(item.approved_tools)


def _laxness(item: Evidence) -> int:
    """With no setting, a host asks about every tool, but most libraries ask about none."""
    unstated = 0 if item.method == "config_files" else 2
    return {"required": 0, "partial": 1, "automatic": 3, None: unstated}[item.approval]


def _newly_unread(base: Report, report: Report, history: History | None) -> list[Diagnostic]:
    def keys(side: Report, in_base: bool) -> dict[Diagnostic, Sequence[Hashable]]:
        first_of_each = {
            (found.path, found.code): found
            for found in reversed(side.diagnostics)
            if found.code in UNREAD_CODES
        }
        keyed: dict[Diagnostic, Sequence[Hashable]] = {}
        for (path, code), found in sorted(first_of_each.items()):
            content = history.digest(path, in_base=in_base) if history else None
            # Any edit to a file that is past a limit could hide something. A file with a syntax
            # error, such as a template, is one that people go on editing.
            keyed[found] = (
                (code, path, None if code == "syntax-error" else content),
                (code, content or posixpath.basename(path)),
            )
        return keyed

    after = keys(report, in_base=False)
    old = pair_up(keys(base, in_base=True), after) if after else {}
    return [found for found in after if found not in old]
