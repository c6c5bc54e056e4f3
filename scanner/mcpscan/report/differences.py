"""What a reviewer is shown of a connection or an agent that changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mcpscan.model.definitions import Definition
from mcpscan.model.findings import Difference, EdgeChange, NodeChange
from mcpscan.model.records import DYNAMIC, Agent, Evidence
from mcpscan.report.delegated import only_by_delegation
from mcpscan.report.gains import capability_words, link_words
from mcpscan.report.links import Link
from mcpscan.report.widening import allowed_tools, new_deployed_values


def edge_change(
    link: Link, differences: Sequence[Difference] = (), gains: tuple[str, ...] = ()
) -> EdgeChange:
    agent, server, site = link.agent, link.server, link.uses[0]
    return EdgeChange(
        agent.id,
        server.id,
        agent.name,
        server.identity,
        site.path,
        site.line,
        link.test,
        tuple(differences),
        site.target,
        gains,
    )


def link_differences(old: Link, new: Link) -> list[Difference]:
    found = _differences(_aspects(old), _aspects(new))
    if not found and new_deployed_values(old, new):
        found.append(Difference("deployed_as", old.server.deployed_as, new.server.deployed_as))
    fields = {difference.field for difference in found}
    has_other_flags = _flags(old) != _flags(new) and fields.isdisjoint(("grants", "registry"))
    if has_other_flags or (not found and _launch_differs(old, new)):
        found.append(Difference("launch", _launches(old), _launches(new)))
    return found


def renames(old: Link, new: Link) -> list[Difference]:
    def names(link: Link) -> dict[str, tuple[str, ...]]:
        is_named = link.agent.kind == "declared"
        return {
            "agent": (link.agent.name,) * is_named,
            "identity": (link.server.identity,),
            "path": link.paths,
        }

    return _differences(names(old), names(new))


def agent_changes(
    before: Mapping[Agent, Sequence[Link]],
    after: Mapping[Agent, Sequence[Link]],
    agents: Mapping[Agent, Agent],
    links: Mapping[Link, Link],
    newly_reached: set[tuple[Agent, Link]],
    definitions: Mapping[str, Definition],
) -> Iterator[NodeChange]:
    """`before` and `after` give the links in each agent's reach."""
    kept, paired = set(links.values()), set(agents.values())
    sides = [(agents.get(new), new) for new in after]
    for old, new in (*sides, *((old, None) for old in before if old not in paired)):
        now = after[new] if new else ()
        still = {links[link].server.id for link in now if link in links}
        had = only_by_delegation(old, before[old]) if old else ()
        lost = [link for link in had if link in kept and link.server.id not in still]
        gained = [link for link in now if (new, link) in newly_reached]
        # An agent that came or went with its servers is shown by those.
        found = _differences(_settings(old or new, lost), _settings(new or old, gained))
        if (agent := new or old) and found:
            own = set(new.capabilities if new else ()) - set(old.capabilities if old else ())
            words = [word for link in gained for word in link_words(link, definitions)]
            gains = tuple(dict.fromkeys([*capability_words(sorted(own)), *words]))
            place = agent.path, agent.line
            yield NodeChange(agent.id, agent.name, *place, agent.test, tuple(found), gains)


def _settings(agent: Agent | None, reached: Iterable[Link]) -> dict[str, tuple[str, ...]]:
    return {
        "permission_mode": _values([agent.permission_mode if agent else None]),
        "capabilities": agent.capabilities if agent else (),
        "reaches": _values(f"{link.server.identity} (via {link.agent.name})" for link in reached),
    }


def _differences(
    before: Mapping[str, tuple[str, ...]], after: Mapping[str, tuple[str, ...]]
) -> list[Difference]:
    return [Difference(f, before[f], after[f]) for f in before if before[f] != after[f]]


def _aspects(link: Link) -> dict[str, tuple[str, ...]]:
    uses = link.uses
    packaged = [*uses, *(item for item in link.edge.evidence if item.method == "dependencies")]
    return {
        "transport": _values(item.transport for item in uses),
        "version": _values(v for item in packaged for v in (item.version, item.bridge_version)),
        "registry": _values(item.registry for item in packaged),
        "enabled": ("true",) if any(item.enabled is not False for item in uses) else ("false",),
        "tools": link.edge.tools,
        "allowed_tools": allowed_tools(uses),
        "credentials": _values(
            f"{name} ({location}, {source})"
            for item in uses
            for name, location, source in item.credentials
        ),
        "approval": _values(item.approval for item in uses),
        "approved_tools": _values(tool for item in uses for tool in item.approved_tools),
        "grants": _values(grant for item in uses for grant in item.grants),
        "deployed_as": link.server.deployed_as,
    }


def _launch_differs(old: Link, new: Link) -> bool:
    was, now = old.server.identity, new.server.identity
    if was != now:
        # A script that only moved is started as before.
        return not (was.startswith("local:") and now.startswith("local:"))
    if now == DYNAMIC:
        return False
    if _launches(old) != _launches(new):
        return True
    # A launch holds its own folder, so a moved one has another digest.
    before, after = _digests(old), _digests(new)
    return bool(before and after) and before != after and old.paths == new.paths


def _digests(link: Link) -> set[bytes]:
    return {item.concealed.launch for item in link.uses if item.concealed}


def _flags(link: Link) -> set[str]:
    return {word for item in link.uses for word in item.args if word.startswith("--")}


def _launches(link: Link) -> tuple[str, ...]:
    return _values(map(_launch, link.uses))


def _launch(item: Evidence) -> str:
    names = ", ".join((*item.env_var_names, *item.header_names))
    words = (item.command, *item.args) if item.command else (item.url or "",)
    return " ".join(words) + (f" (with {names})" if names else "")


def _values(values: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(sorted({value for value in values if value}))
