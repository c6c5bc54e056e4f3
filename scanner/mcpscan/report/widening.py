"""The ways in which a connection can give more than it did in the base."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcpscan.identity.grants import widened
from mcpscan.model.records import Evidence
from mcpscan.report.links import Link, libraries_of, over_tls, without_default_port
from mcpscan.report.pins import is_exact, packages_of
from mcpscan.rulebook.launchers import grant_rules
from mcpscan.tree.history import History

ALL_TOOLS = ("*",)
_PINNED_TARGET = "pinned_target"
_IN_REPOSITORY = ":./"
_SWITCHES = ("added", "new_target", "enabled", "tools_widened", "approval_loosened", "unpinned")


class Mark(NamedTuple):
    """Policies read it as `change.<name>`: true, or the list of its items."""

    evidence: Evidence
    name: str
    items: tuple[str, ...] = ()


def marks_of_added(link: Link, others: Sequence[Link], history: History) -> Iterator[Mark]:
    """`others` are the base's links to the same server, which show what it was approved with."""
    # A registry override anywhere voids the approval of the whole edge.
    site = next((item for item in link.uses if item.registry), link.uses[0])
    yield Mark(site, "added")
    launched = {old.variant for old in others if old.server.identity == link.server.identity}
    if site.target and launched and link.variant not in launched:
        yield Mark(site, "new_target")
    peers = [use for old in others if old.variant == link.variant for use in old.uses]
    for item in link.uses:
        if peers:
            yield from _of_grants(item, peers, history)
        elif switches := [g[1:] for g in widened((), item.grants) if ":" not in g]:
            # A first use must name some folder, but it need not be privileged.
            yield Mark(item, "grants", tuple(switches))


def marks_of_kept(old: Link, new: Link, history: History) -> Iterator[Mark]:
    for item in new.uses:
        # A program's other files are other clients, so one that was lax excuses no other.
        peers = [peer for peer in old.uses if peer.path == item.path] or old.uses
        # Nor does an entry that is switched off.
        peers = [peer for peer in peers if not peer.is_off] or peers
        if not item.is_off and all(peer.is_off for peer in peers):
            yield Mark(item, "enabled")
        if "dependencies" in (item.method, peers[0].method):
            # A manifest says nothing on how a server is used.
            continue
        if _has_more_tools(item, peers):
            yield Mark(item, "tools_widened")
        if _asks_less(item, peers):
            yield Mark(item, "approval_loosened")
        yield from _of_grants(item, peers, history)
        known = {found.name.lower() for peer in peers for found in peer.credentials}
        if names := {c.name for c in item.credentials if c.name.lower() not in known}:
            yield Mark(item, "credentials", tuple(sorted(names)))
    yield from _of_pins(old, new)
    if values := tuple(sorted(set(new_deployed_values(old, new).values()))):
        yield Mark(new.uses[0], "deployed_as", values)


def every_mark(link: Link) -> Iterator[Mark]:
    """All that any base could give the link."""
    for item in link.edge.evidence:
        yield from (Mark(item, name) for name in _SWITCHES)
        lists = {
            "grants": item.grants,
            "restrictions": tuple(sorted(grant_rules().restrictions)),
            "credentials": tuple(found.name for found in item.credentials),
            "deployed_as": link.server.deployed_as,
        }
        yield from (Mark(item, name, items) for name, items in lists.items() if items)


def allowed_tools(uses: Sequence[Evidence]) -> tuple[str, ...]:
    if any(item.allowed_tools is None for item in uses):
        return ALL_TOOLS
    return tuple(sorted({tool for item in uses for tool in item.allowed_tools or ()}))


def new_deployed_values(old: Link | None, new: Link) -> dict[str, str]:
    """As `Link.deployed`. A host that a saved report hid counts as known."""
    before = (old.server.identity, *old.deployed) if old else ()
    known = {spelling(value) for value in before for spelling in (without_default_port, over_tls)}
    return {
        real: shown
        for real, shown in new.deployed.items()
        if known.isdisjoint(map(without_default_port, (real, shown)))
    }


def _has_more_tools(item: Evidence, peers: Sequence[Evidence]) -> bool:
    return all(peer.allowed_tools is not None for peer in peers) and (
        item.allowed_tools is None or not set(item.allowed_tools) <= set(allowed_tools(peers))
    )


def _asks_less(item: Evidence, peers: Sequence[Evidence]) -> bool:
    if all(peer.approval is None for peer in peers):
        # Another library may need to be told what the old one did by default.
        in_code = all(peer.method == "code_scan" for peer in peers)
        is_migration = in_code and libraries_of(peers).isdisjoint(libraries_of([item]))
        if item.approval is None or is_migration:
            return False
    laxer_by = _laxness(item) - max(map(_laxness, peers))
    approved = {tool for peer in peers for tool in peer.approved_tools}
    approves_more = approved.isdisjoint(ALL_TOOLS) and not approved.issuperset(item.approved_tools)
    return laxer_by > 0 or (laxer_by == 0 and approves_more)


def _laxness(item: Evidence) -> int:
    """With no setting, a host asks about every tool, but most libraries ask about none."""
    unstated = 0 if item.method == "config_files" else 2
    return {"required": 0, "partial": 1, "automatic": 3, None: unstated}[item.approval]


def _of_grants(item: Evidence, peers: Sequence[Evidence], history: History) -> Iterator[Mark]:
    """Against the nearest peer alone: two narrow launches do not add up to a wide one."""

    def moved(old: str) -> str:
        paths = (grant.partition(_IN_REPOSITORY)[2] for grant in item.grants)
        return next((new for new in paths if new and history.renamed(old, new)), old)

    wider = min((widened(peer.grants, item.grants, moved) for peer in peers), key=len)
    if gained := [grant[1:] for grant in wider if grant.startswith("+")]:
        yield Mark(item, "grants", tuple(gained))
    lost = [grant[1:] for grant in wider if grant.startswith("-")]
    if _PINNED_TARGET in lost:
        lost.remove(_PINNED_TARGET)
        yield Mark(item, "unpinned")
    if lost:
        yield Mark(item, "restrictions", tuple(lost))


def _of_pins(old: Link, new: Link) -> Iterator[Mark]:
    """A manifest's version is compared with the manifest's, and a launch's with the launch's."""

    def pins(link: Link, evidence: Iterable[Evidence]) -> Iterator[tuple[tuple[str, bool], bool]]:
        for item in evidence:
            for package, version in packages_of(link.server.identity, item):
                yield (package, item.method == "dependencies"), is_exact(package, version)

    before = [item for item in old.edge.evidence if item.method == "dependencies"] + old.uses
    for item in [item for item in new.edge.evidence if item.method == "dependencies"] + new.uses:
        peers = list(pins(old, [peer for peer in before if peer.path == item.path] or before))
        for key, is_pinned in pins(new, [item]):
            if not is_pinned and (key, True) in peers and (key, False) not in peers:
                yield Mark(item, "unpinned")
