"""Turns the policies' verdicts on a report into findings."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from mcpscan.identity.exact import hides_host
from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.model.records import DYNAMIC, MAX_TRACE
from mcpscan.policy.approval import Approvals
from mcpscan.policy.policies import Policy
from mcpscan.policy.subject import Subject
from mcpscan.policy.subjects import subjects_of
from mcpscan.report.links import links_of, variable_of
from mcpscan.report.pairing import pair_up
from mcpscan.report.report import Report

if TYPE_CHECKING:
    from mcpscan.report.diff import Diff

# Makes each guess at a hidden host cost about 10 ms, for someone who has a finding's id.
_STRETCH_ROUNDS = 50_000


class Verdict(NamedTuple):
    finding: Finding
    # Agents that share one definition of a server share its finding.
    subjects: list[Subject]


class _Hit(NamedTuple):
    policy: Policy
    subject: Subject
    item: str


def findings_of(
    report: Report, policies: Sequence[Policy], approvals: Approvals, diff: "Diff | None" = None
) -> tuple[Finding, ...]:
    return tuple(verdict.finding for verdict in verdicts_on(report, policies, approvals, diff))


def verdicts_on(
    report: Report, policies: Sequence[Policy], approvals: Approvals, diff: "Diff | None" = None
) -> list[Verdict]:
    """The most severe first. The base is judged by the same policies, to tell what is new."""
    lasting = [policy for policy in policies if not policy.about_changes]
    links = diff.links if diff else links_of(report)
    hits = _hits(policies if diff else lasting, subjects_of(report, links, approvals, diff))
    old: set[int] = set()
    if diff and hits:
        base_hits = _hits(lasting, subjects_of(diff.base, diff.base_links, approvals, None))
        old.update(pair_up(_keys(base_hits), _keys(hits)))
        # A second call site, or a second spelling, repeats the findings of the first.
        known = {_about(hit) for hit in base_hits}
        sites = Counter(diff.pairing.links.values())
        repeated = {link for link, number in sites.items() if number > 1}
        old.update(
            index
            for index, hit in enumerate(hits)
            if hit.subject.anchor in repeated and _about(hit) in known
        )
    return _verdicts(hits, old if diff else None, approvals)


def findings_for(
    subjects: Iterable[Subject], policies: Sequence[Policy], approvals: Approvals
) -> tuple[Finding, ...]:
    """For subjects that have no base."""
    lasting = [policy for policy in policies if not policy.about_changes]
    return tuple(found.finding for found in _verdicts(_hits(lasting, subjects), None, approvals))


def _verdicts(hits: Sequence[_Hit], old: Set[int] | None, approvals: Approvals) -> list[Verdict]:
    """`old` has the indexes of the hits that the base has too."""
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for index, hit in enumerate(hits):
        alike[_stem(hit), hit.subject.place.line].append(index)
    verdicts = []
    repeats: Counter[tuple[str, ...]] = Counter()
    for indexes in sorted(alike.values(), key=lambda indexes: hits[indexes[0]].subject.place):
        hit = hits[indexes[0]]
        stem = _stem(hit)
        repeats[stem] += 1
        new = None if old is None else old.isdisjoint(indexes)
        finding = _finding(hit, _hash(*stem, str(repeats[stem])), new)
        # Naming one agent in a suppression does not excuse the others that share the definition.
        subjects = [hits[index].subject for index in indexes]
        reasons = [_reason(finding, subject, approvals) for subject in subjects]
        suppressed = reasons[0] if all(reasons) else None
        verdicts.append(Verdict(replace(finding, suppressed=suppressed), subjects))
    return sorted(verdicts, key=lambda verdict: _rank(verdict.finding))


def _rank(finding: Finding) -> tuple[int, str, int, str, str]:
    return -SEVERITIES.index(finding.severity), finding.path, finding.line, finding.rule, finding.id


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


def _about(hit: _Hit) -> tuple[Hashable, ...]:
    return hit.policy.id, hit.item, hit.subject.anchor, hit.subject.facts["aitool.test"]


def _ways_to_know(hit: _Hit) -> Iterator[Hashable]:
    policy, subject, item = hit
    same = _about(hit)
    yield *same, subject.place.path, subject.facts["aitool.name"], subject.facts["mcp.args"]
    yield *same, subject.place.path
    yield same
    # A definition stays the same when it passes to another agent, or to a project split off.
    owner = same if policy.per_agent else None
    server = subject.facts["mcp.identity"], subject.variant
    yield policy.id, item, owner, subject.place.path, server, subject.sort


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
        *([_stretched(subject.fingerprint)] if _id_needs_fingerprint(hit) else []),
    )


def _id_needs_fingerprint(hit: _Hit) -> bool:
    """Accepting one hidden host, or one target of a launcher, must never accept another."""
    policy, subject, _ = hit
    if not (subject.fingerprint and subject.server):
        return False
    facts, server = subject.facts, subject.server
    if hides_host(server.identity) or "*" in str(facts["mcp.registry"]):
        return True
    has_target = subject.use is not None and subject.use.target is not None
    return policy.about_changes and (has_target or server.identity == DYNAMIC)


@cache
def _stretched(fingerprint: bytes) -> str:
    return hashlib.pbkdf2_hmac("sha256", fingerprint, b"mcpscan", _STRETCH_ROUNDS).hex()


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
    shown = subject.server.identity if subject.server else str(facts["sdk.identity"])
    identities = subject.use.identities if subject.use else (shown,) * bool(shown)
    variable = variable_of(subject.server) if subject.server else ""
    return approvals.reason_to_suppress(finding, identities, str(facts["agent.name"]), variable)
