"""Turns the policies' verdicts on a report into findings."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.model.records import MAX_TRACE
from mcpscan.policy.approval import Approvals
from mcpscan.policy.policies import Policy
from mcpscan.policy.subjects import Subject, subjects_of
from mcpscan.report.diff import Diff
from mcpscan.report.pairing import pair_up
from mcpscan.report.report import Report


class _Hit(NamedTuple):
    policy: Policy
    subject: Subject
    item: str


def findings_of(
    report: Report, policies: Sequence[Policy], approvals: Approvals, diff: Diff | None = None
) -> tuple[Finding, ...]:
    """The most severe first. The base is judged by the same policies, to tell what is new."""
    lasting = [policy for policy in policies if not policy.about_changes]
    hits = _hits(policies if diff else lasting, subjects_of(report, approvals, diff))
    old: dict[int, int] = {}
    if diff and hits:
        base_hits = _hits(lasting, subjects_of(diff.base, approvals, None))
        old = pair_up(_keys(base_hits), _keys(hits))
    return _findings(hits, old.keys() if diff else None, approvals)


def findings_for(
    subjects: Iterable[Subject], policies: Sequence[Policy], approvals: Approvals
) -> tuple[Finding, ...]:
    """For subjects that have no base."""
    lasting = [policy for policy in policies if not policy.about_changes]
    return _findings(_hits(lasting, subjects), None, approvals)


def _findings(
    hits: Sequence[_Hit], old: Set[int] | None, approvals: Approvals
) -> tuple[Finding, ...]:
    """`old` has the indexes of the hits that the base has too."""
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for index, hit in enumerate(hits):
        alike[_stem(hit), hit.subject.place.line].append(index)
    findings = []
    repeats: Counter[tuple[str, ...]] = Counter()
    for indexes in sorted(alike.values(), key=lambda indexes: hits[indexes[0]].subject.place):
        hit = hits[indexes[0]]
        stem = _stem(hit)
        repeats[stem] += 1
        new = None if old is None else old.isdisjoint(indexes)
        finding = _finding(hit, _hash(*stem, str(repeats[stem])), new)
        # Naming one agent in a suppression does not excuse the others that share the definition.
        reasons = [_reason(finding, hits[index].subject, approvals) for index in indexes]
        findings.append(replace(finding, suppressed=reasons[0]) if all(reasons) else finding)
    findings.sort(key=lambda f: (-SEVERITIES.index(f.severity), f.path, f.line, f.rule, f.id))
    return tuple(findings)


def _hits(policies: Sequence[Policy], subjects: Iterable[Subject]) -> list[_Hit]:
    asking: dict[str, list[Policy]] = defaultdict(list)
    for policy in policies:
        asking[policy.subjects].append(policy)
    return [
        _Hit(policy, subject, item)
        for subject in subjects
        for policy in asking[subject.sort]
        for item in policy.items(subject.facts)
    ]


def _keys(hits: Sequence[_Hit]) -> dict[int, Sequence[Hashable]]:
    return {index: tuple(_ways_to_know(hit)) for index, hit in enumerate(hits)}


def _ways_to_know(hit: _Hit) -> Iterator[Hashable]:
    policy, subject, item = hit
    same = (policy.id, item, subject.anchor, subject.facts["aitool.test"])
    yield *same, subject.place.path, subject.facts["aitool.name"], subject.facts["mcp.args"]
    yield *same, subject.place.path
    yield same
    # A definition stays the same when it passes to another agent, or to a project split off.
    owner = same if policy.per_agent else None
    yield policy.id, item, owner, subject.place.path, subject.facts["mcp.identity"], subject.sort


def _stem(hit: _Hit) -> tuple[str, ...]:
    """What tells a finding from others, short of its line."""
    policy, subject, item = hit
    about_agent = subject.agent and (policy.per_agent or not subject.server)
    return (
        policy.id,
        subject.place.path,
        subject.agent.id if subject.agent and about_agent else "",
        subject.server.id if subject.server else str(subject.facts["sdk.identity"]),
        item,
    )


def _hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def _finding(hit: _Hit, name: str, new: bool | None) -> Finding:
    policy, subject, item = hit
    return Finding(
        id=name,
        rule=policy.id,
        severity=policy.severity,
        message=policy.message(subject.facts, item),
        path=subject.place.path,
        line=max(subject.place.line, 1),
        title=policy.title,
        remediation=policy.remediation,
        cwe=policy.cwe,
        agent=subject.agent.id if subject.agent else None,
        server=subject.server.id if subject.server else None,
        related=tuple(place for place in subject.related if place != subject.place)[:MAX_TRACE],
        new=new,
    )


def _reason(finding: Finding, subject: Subject, approvals: Approvals) -> str | None:
    facts = subject.facts
    identity = str(facts["mcp.identity"] or facts["sdk.identity"])
    return approvals.reason_to_suppress(finding, identity, str(facts["agent.name"]))
