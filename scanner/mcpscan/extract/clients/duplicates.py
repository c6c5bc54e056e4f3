"""One connection is often reached by several routes. This keeps one record of each."""

from collections import defaultdict
from dataclasses import replace

from mcpscan.extract.clients.found import AgentSite, ConnectionKey, Usage
from mcpscan.model.records import DYNAMIC, Place
from mcpscan.tree.base import Tree

Usages = dict[ConnectionKey, list[Usage]]


def without_duplicates(found: Usages, tree: Tree) -> Usages:
    kept = {key: _best(uses) for key, uses in found.items()}
    _join_literals_to_clients(kept)
    _drop_servers_with_a_client(kept)
    _drop_rougher_readings(kept)
    _drop_weak(kept)
    _drop_failed_guesses(kept, tree)
    return kept


def _best(uses: list[Usage]) -> list[Usage]:
    """One use for each agent and form of the connection. A wrapper's supersedes the bare one."""
    rows = [use for use in uses if use.sighting.evidence.inferred]
    uses = [_with_settings_of(rows[0], u) if rows else u for u in uses if u not in rows] or rows
    if any(use.agent for use in uses):
        uses = [use for use in uses if use.agent]
    by_agent: dict[AgentSite | None, list[Usage]] = {}
    for use in uses:
        by_agent.setdefault(use.agent, []).append(use)
    kept: dict[object, Usage] = {}
    for agent, own in by_agent.items():
        own = [use for use in own if not use.from_shape] or own
        most = max(use.refinements for use in own) if agent is None else 0
        for use in (use for use in own if use.refinements >= most):
            evidence = use.sighting.evidence
            form = (
                agent,
                use.sighting.project,
                evidence.transport,
                evidence.version,
                evidence.registry,
                evidence.allowed_tools,
                evidence.approval,
                evidence.approved_tools,
                evidence.grants,
                evidence.target,
                evidence.enabled is False,
            )
            first = kept.setdefault(form, use)
            merged = replace(
                first.sighting,
                evidence=replace(
                    first.sighting.evidence,
                    test=first.sighting.evidence.test and evidence.test,
                    credentials=tuple(
                        sorted({*first.sighting.evidence.credentials, *evidence.credentials})
                    ),
                ),
                tools=(*first.sighting.tools, *use.sighting.tools),
            )
            kept[form] = first._replace(
                sighting=merged, trace=tuple(dict.fromkeys(first.trace + use.trace))
            )
    return list(kept.values())


def _drop_servers_with_a_client(kept: Usages) -> None:
    """An in-process server stands for its connection only where no client is seen to take it."""
    seen = {key: any(not use.sighting.evidence.inferred for use in kept[key]) for key in kept}
    taken = {key[2] for key in kept if seen[key] and key[2].startswith("inprocess:")}
    for key in [key for key in kept if key[2] in taken and not seen[key]]:
        del kept[key]


def _drop_rougher_readings(kept: Usages) -> None:
    """A row is read without its callers, so it may show only the end of a script's path."""
    whole: dict[tuple[str, int], list[str]] = defaultdict(list)
    for key, uses in kept.items():
        whole[key[:2]] += [key[2]] * (not uses[0].sighting.evidence.inferred)
    for key in [key for key, uses in kept.items() if uses[0].sighting.evidence.inferred]:
        if any(other.endswith("/" + key[2].removeprefix("local:")) for other in whole[key[:2]]):
            del kept[key]


def _drop_weak(kept: Usages) -> None:
    """Drop a guessed connection if a real one already explains its file."""
    explained = {
        p.path for uses in kept.values() for use in uses if not use.is_weak for p in use.trace
    }
    connecting = {use.site.path for uses in kept.values() for use in uses if not use.is_weak}
    for key in [key for key, uses in kept.items() if all(use.is_weak for use in uses)]:
        use = kept[key][0]
        # A library's call is a client, even if another client's settings pass through its file.
        is_call = not use.from_shape and use.site.path == key[0]
        if key[0] in (connecting if is_call else explained) or use.sighting.evidence.inferred:
            del kept[key]


def _join_literals_to_clients(kept: Usages) -> None:
    """A literal that a client was seen to read is that client's connection, not a second one."""
    readers: dict[tuple[str, str], dict[ConnectionKey, None]] = defaultdict(dict)
    for key, uses in kept.items():
        for place in (p for use in uses if not use.sighting.evidence.inferred for p in use.trace):
            readers[place.path, key[2]][key] = None
    read = {
        place
        for key, uses in kept.items()
        for use in uses
        if key[2] != DYNAMIC and not use.from_shape
        for place in (key[:2], *use.trace)
    }
    for key, uses in list(kept.items()):
        path, line, identity = key
        row = uses[0] if uses[0].sighting.evidence.inferred else None
        others = [other for other in readers[path, identity] if other != key and other in kept]
        if not all(use.from_shape and not use.agent for use in uses):
            continue
        clients = [
            other
            for other in others
            for use in kept[other]
            if (row or not use.from_shape) and {(path, line), (path, line + 1)} & set(use.trace)
        ]
        # A trace has a limited length, so it may name the row's file and not its line.
        if clients or (row and (others or (path, line) in read)):
            del kept[key]
            # A long trace is cut from its end, and this is where a reader would change the server.
            for other in dict.fromkeys(clients or others):
                kept[other] = [_starting_at(Place(path, line), use) for use in kept[other]]
        for other in clients or others if row and identity != DYNAMIC else ():
            assert row is not None
            kept[other] = [_with_settings_of(row, use) for use in kept[other]]


def _starting_at(place: Place, use: Usage) -> Usage:
    """Only a route that passes through the place's file."""
    if all(step.path != place.path for step in use.trace):
        return use
    return use._replace(trace=tuple(dict.fromkeys((place, *use.trace))))


def _with_settings_of(row: Usage, use: Usage) -> Usage:
    """A row's name and allow-list may be read by other code than that which connects."""
    own, stated = use.sighting.evidence, row.sighting.evidence
    allowed = stated.allowed_tools if own.allowed_tools is None else own.allowed_tools
    evidence = replace(own, allowed_tools=allowed)
    name = use.sighting.name or row.sighting.name
    return use._replace(sighting=replace(use.sighting, evidence=evidence, name=name))


def _drop_failed_guesses(kept: Usages, tree: Tree) -> None:
    """Code that tries several folders for one script runs the one that is there."""
    attempts: dict[tuple[str, int, str], list[ConnectionKey]] = {}
    for key in kept:
        if key[2].startswith("local:"):
            attempts.setdefault(
                (*key[:2], key[2].removeprefix("local:").rpartition("/")[2]), []
            ).append(key)
    for keys in attempts.values():
        absent = [key for key in keys if not tree.has_file(key[2].removeprefix("local:"))]
        beyond = [key for key in absent if key[2].startswith("local:../")]
        for key in absent if len(absent) < len(keys) else beyond[len(beyond) == len(keys) :]:
            del kept[key]
