"""How a report differs from its base."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mcpscan.model.findings import Changes, EdgeChange
from mcpscan.model.records import DYNAMIC, Agent, Evidence
from mcpscan.report.definition_changes import DefinitionDiff, diff_definitions
from mcpscan.report.delegated import links_in_reach, only_by_delegation
from mcpscan.report.differences import agent_changes, edge_change, link_differences, renames
from mcpscan.report.gains import gains_of
from mcpscan.report.links import Link, links_of
from mcpscan.report.report import Report
from mcpscan.report.same_links import Pairing
from mcpscan.report.unjudged import Unjudged, every_unjudged, newly_seen, unjudged
from mcpscan.report.unrecorded import filled_in, not_compared, skipped_fields
from mcpscan.report.widening import Mark, every_mark, marks_of_added, marks_of_kept
from mcpscan.tree.history import History


class Diff(NamedTuple):
    base: Report
    base_links: Sequence[Link]
    links: Sequence[Link]
    changes: Changes
    pairing: Pairing
    marks: Mapping[Link, Sequence[Mark]]
    # Each agent with a delegate's link that was there, and that the agent could not reach.
    newly_reached: set[tuple[Agent, Link]]
    definitions: DefinitionDiff
    unjudged: Unjudged

    def marks_on(self, link: Link, evidence: Evidence) -> Iterator[Mark]:
        return (mark for mark in self.marks.get(link, ()) if mark.evidence == evidence)


def diff(
    base: Report, report: Report, history: History | None = None, commit: str | None = None
) -> Diff:
    history = history or History()
    omitted = () if history.has_base else tuple(not_compared(base, report))
    base, skipped = filled_in(base, report), skipped_fields(base)
    before, after = (
        links_of(side, targets=base.records(Evidence, "target"), hidden=history.has_base)
        for side in (base, report)
    )
    definitions = diff_definitions(base.definitions, report.definitions, history)
    pairing = Pairing((base, before), (report, after), definitions.pairs, history)
    seen = list(newly_seen(base, (link for link in after if link not in pairing.links), history))
    # The base is taken to have had these, with the same findings.
    before += seen
    pairing.links |= {link: link for link in seen}
    # Otherwise a server could enter as a test, and be moved out by the next pull request.
    kept = {
        new: old
        for new, old in pairing.links.items()
        if new.test or not old.test or new.is_only_dependency
    }
    marks = _marks(before, after, kept, skipped, history)
    old_reach, new_reach = links_in_reach(base, before), links_in_reach(report, after)
    reached = set(_newly_reached(old_reach, new_reach, pairing.agents, kept))
    files = unjudged(base, report, history)
    remaining = set(pairing.links.values())
    built = {definition.id: definition for definition in report.definitions}
    gains = {link: gains_of(link, marks[link], built) for link in after}
    changed, moved = _changed_and_moved({n: kept[n] for n in after if n in kept}, gains, skipped)
    changes = Changes(
        commit,
        added=tuple(edge_change(link, (), gains[link]) for link in after if link not in kept),
        removed=tuple(edge_change(link) for link in before if link not in remaining),
        changed=changed,
        moved=moved,
        agents=tuple(agent_changes(old_reach, new_reach, pairing.agents, kept, reached, built)),
        definitions=definitions.changes,
        unjudged=tuple(sorted({*files.paths, *(path for link in seen for path in link.paths)})),
        not_compared=omitted,
    )
    return Diff(base, before, after, changes, pairing, marks, reached, definitions, files)


def every_change(report: Report, paths: Sequence[str]) -> Diff:
    """As if all had changed in every way, which gives the ids that any base could give."""
    from_nothing = diff(Report(), report)
    links = links_of(report)
    in_reach = links_in_reach(report, links)
    return from_nothing._replace(
        links=links,
        marks={link: list(every_mark(link)) for link in links},
        newly_reached={(agent, link) for agent in in_reach for link in in_reach[agent]},
        unjudged=every_unjudged(report, paths),
    )


def _marks(
    before: Sequence[Link],
    after: Sequence[Link],
    kept: Mapping[Link, Link],
    skipped: set[str],
    history: History,
) -> dict[Link, list[Mark]]:
    shipped: dict[str, list[Link]] = defaultdict(list)
    replaced: dict[str, list[Link]] = defaultdict(list)
    remaining = set(kept.values())
    for old in before:
        if not (old.test or old.is_only_dependency or old.server.identity == DYNAMIC):
            shipped[old.server.identity].append(old)
            # Such as `/mcp/readonly`, when `/mcp` takes its place under the same name.
            replaced[old.server.name] += [old] * (old not in remaining)
    marks = {}
    for link in after:
        if link in kept:
            found = marks_of_kept(kept[link], link, history)
        else:
            others = shipped[link.server.identity] or replaced[link.server.name]
            found = marks_of_added(link, others, history)
        marks[link] = [mark for mark in found if mark.name not in skipped]
    return marks


def _changed_and_moved(
    kept: Mapping[Link, Link], gains: Mapping[Link, tuple[str, ...]], skipped: set[str]
) -> tuple[tuple[EdgeChange, ...], tuple[EdgeChange, ...]]:
    changed, moved = [], []
    for new, old in kept.items():
        differences = [d for d in link_differences(old, new) if d.field not in skipped]
        if differences or gains[new]:
            changed.append(edge_change(new, differences, gains[new]))
        elif differences := renames(old, new):
            moved.append(edge_change(new, differences))
    return tuple(changed), tuple(moved)


def _newly_reached(
    before: Mapping[Agent, Sequence[Link]],
    after: Mapping[Agent, Sequence[Link]],
    agents: Mapping[Agent, Agent],
    kept: Mapping[Link, Link],
) -> Iterator[tuple[Agent, Link]]:
    """A link that is itself new is one change, however many agents reach it."""
    for agent, in_reach in after.items():
        old = agents.get(agent)
        had = before[old] if old and (agent.test or not old.test) else ()
        known = {(link.server.id, link.variant) for link in had}
        for link in only_by_delegation(agent, in_reach):
            if link in kept:
                is_new = (kept[link].server.id, kept[link].variant) not in known
            else:
                # No policy speaks of a test's new link, but here production uses it.
                is_new = link.test and not agent.test
            if is_new:
                yield agent, link
