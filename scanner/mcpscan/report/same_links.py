"""Tells which connection of a report is which of its base's, through moves and refactorings."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from mcpscan.model.records import DYNAMIC, Agent, Place
from mcpscan.report.links import Link, libraries_of, over_tls, variable_of, without_default_port
from mcpscan.report.pairing import pair_rest, pair_up
from mcpscan.report.report import Report
from mcpscan.report.same_agents import holdings_of, same_agents, sort_of
from mcpscan.tree.history import History

_LOCAL = "local:"


class Pairing:
    """`agents`, `links` and `moved_scripts` map the report's to the base's, where it has them.

    Several links may map to one, as when a second call site reaches the same server.
    """

    def __init__(
        self,
        base: tuple[Report, Sequence[Link]],
        report: tuple[Report, Sequence[Link]],
        definitions: Mapping[str, str],
        history: History,
    ) -> None:
        before, after = base[1], report[1]
        self._history, self._definitions = history, definitions
        self.moved_scripts = _renamed_scripts(before, after, history)
        self._essence = {link: _essence(link, {}) for link in before}
        self._essence |= {link: _essence(link, self.moved_scripts) for link in after}
        self.agents = same_agents(
            holdings_of(base[0], ((link, self._essence[link]) for link in before)),
            holdings_of(report[0], ((link, self._essence[link]) for link in after)),
            history,
        )
        self.links = pair_up(
            {link: self._keys(link, link.agent) for link in before},
            {link: self._keys(link, self.agents.get(link.agent)) for link in after},
        )
        pair_rest(before, after, self.links, self._replaces)
        self._pair_repeats(before, after)

    def _keys(self, link: Link, in_base: Agent | None) -> Sequence[Hashable]:
        agent, server = link.agent, link.server
        same_agent = in_base.id if in_base else ("new", agent.id)
        # A host or a program is only a folder, so its servers can move one by one.
        like_agent = same_agent if agent.kind == "declared" else sort_of(agent)
        which = self._essence[link], link.variant
        where = (link.paths, server.reason) if server.identity == DYNAMIC else server.id
        return (
            (same_agent, which, where, link.test),
            (same_agent, which, link.test),
            (like_agent, which, link.test),
            (same_agent, which),
            (like_agent, which),
        )

    def _replaces(self, old: Link, new: Link) -> bool:
        return self._is_same_server(old, new) and self._is_same_user(old, new)

    def _is_same_server(self, old: Link, new: Link) -> bool:
        was, now = old.server, new.server
        if was.definition and self._definitions.get(now.definition or "") == was.definition:
            return True
        if was.identity == now.identity == DYNAMIC:
            return old.variant == new.variant and _is_same_unknown(old, new, self._history)
        if was.identity == DYNAMIC:
            return was.deployed_as == (now.identity,) and "*" not in now.identity
        ways = self._essence[old], over_tls(self._essence[old])
        # Its package came from a registry whose host is hidden, and now comes from the usual one.
        left_registry = any(use.registry for use in old.uses) and new.variant == ("", b"")
        is_same_variant = old.variant == new.variant or (left_registry and not old.variant[0])
        return self._essence[new] in ways and is_same_variant

    def _is_same_user(self, old: Link, new: Link) -> bool:
        was, now = old.agent, new.agent
        if self.agents.get(now) == was:
            return True
        if now.kind != "declared" and sort_of(now) == sort_of(was):
            return True
        in_same_file = any(self._history.is_same_file(a, b) for a in old.paths for b in new.paths)
        if now.kind == "program":
            return in_same_file or now.project == was.project
        if now.kind == "host":
            # A config that was given a name that a host reads, or another host's.
            return in_same_file and was.kind != "declared"
        # A move to another SDK, which has agents where the old one had a bare client.
        was_client = was.kind == "program" and all(
            use.method == "code_scan" and not use.inferred for use in old.uses
        )
        is_migration = was_client and libraries_of(old.uses).isdisjoint(libraries_of(new.uses))
        return is_migration and now not in self.agents and now.project == was.project

    def _pair_repeats(self, before: Sequence[Link], after: Sequence[Link]) -> None:
        """Links that add nothing to one that the base has, and keeps."""
        by_server: dict[Hashable, list[Link]] = defaultdict(list)
        for old in before:
            by_server[self._essence[old], old.variant].append(old)
        kept: dict[Agent, list[Link]] = defaultdict(list)
        for new in self.links:
            kept[new.agent].append(new)
        for new in (link for link in after if link not in self.links):
            if new.server.identity == DYNAMIC:
                twins = (self.links[k] for k in kept[new.agent] if _is_second_site(k, new))
            else:
                same = by_server[self._essence[new], new.variant]
                twins = (old for old in same if self._is_split_from(old, new))
            if twin := min(twins, key=lambda link: link.test, default=None):
                self.links[new] = twin

    def _is_split_from(self, old: Link, new: Link) -> bool:
        if new.is_only_dependency:
            # A manifest lists a server that its project was already using.
            return old.agent.project == new.agent.project or self._shares_files(old, new)
        if old.agent.kind == new.agent.kind == "program":
            # A new manifest splits a project, and one program's edge becomes several.
            return self._shares_files(old, new)
        # One server under two spellings of its address.
        return self.agents.get(new.agent) == old.agent

    def _shares_files(self, old: Link, new: Link) -> bool:
        known = {item.path for item in old.edge.evidence}
        return all(any(self._history.is_same_file(a, b) for a in known) for b in new.paths)


def _essence(link: Link, scripts: Mapping[str, str]) -> str:
    """The server, without the project or file that its id holds."""
    server = link.server
    if server.identity != DYNAMIC:
        return without_default_port(scripts.get(server.identity, server.identity))
    # Other reasons name the code's own variables, which a refactoring may rename.
    return f"{DYNAMIC} {server.name} {variable_of(link.server)}"


def _is_same_unknown(old: Link, new: Link, history: History) -> bool:
    was, now = variable_of(old.server), variable_of(new.server)
    if was and now:
        return was == now
    # One SDK gives a server a name, and another does not.
    if old.server.name != new.server.name and DYNAMIC not in (old.server.name, new.server.name):
        return False
    if not (was or now):
        return True
    # The value was followed to its variable on one side only, and the other still has that name.
    paths = {place.path for place in _places(old) | _places(new)}
    name = re.compile(rf"\b{re.escape(was or now)}\b")
    return any(name.search(history.text(path, in_base=bool(now))) for path in paths)


def _is_second_site(known: Link, new: Link) -> bool:
    """Whether two of one agent's `dynamic` servers take their address from the same place."""
    if known.server.identity != DYNAMIC or known.variant != new.variant:
        return False
    names = {known.server.name, new.server.name} - {DYNAMIC}
    if len(names) > 1 or variable_of(known.server) != variable_of(new.server):
        return False
    if variable_of(new.server) or not _places(known).isdisjoint(_places(new)):
        return True
    return _source(known) == _source(new) and not set(known.paths).isdisjoint(new.paths)


def _places(link: Link) -> set[Place]:
    return {place for use in link.uses for place in (Place(use.path, use.line), *use.trace)}


def _source(link: Link) -> str:
    """`parameter url of connect()` and `parameter url of reconnect()` are alike."""
    return re.sub(r" of \S+$", "", link.server.reason or "")


def _renamed_scripts(
    base: Iterable[Link], report: Iterable[Link], history: History
) -> dict[str, str]:
    """New `local:` identities to the old ones that they replace."""

    def scripts(links: Iterable[Link]) -> set[str]:
        identities = (link.server.identity for link in links)
        return {name.removeprefix(_LOCAL) for name in identities if name.startswith(_LOCAL)}

    before, after = scripts(base), scripts(report)
    gone, found = sorted(before - after), {}
    for new in sorted(after - before):
        likeliest = sorted(gone, key=lambda old: -_shared_ending(old, new))
        old = next((old for old in likeliest if history.renamed(old, new)), None)
        if old is not None:
            gone.remove(old)
            found[_LOCAL + new] = _LOCAL + old
    return found


def _shared_ending(first: str, second: str) -> int:
    parts = zip(reversed(first.split("/")), reversed(second.split("/")), strict=False)
    return sum(one == other for one, other in parts)
