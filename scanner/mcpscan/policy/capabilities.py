"""What policies are told about what agents can do, and about the servers that are built."""

from collections.abc import Iterable, Iterator, Mapping

from mcpscan.model.definitions import Definition
from mcpscan.model.records import Evidence, Place, Server
from mcpscan.policy.environment import Facts
from mcpscan.report.abilities import Abilities, Route, usable

# Where a capability is only a label, these are taken to run or visit what the model asks for.
_STEERED_BY_NATURE = ("browser", "shell")


def use_facts(server: Server, definitions: Mapping[str, Definition], use: Evidence) -> Facts:
    capabilities, tools = usable(server, definitions, [use])
    steered = {effect.kind for tool in tools for effect in tool.effects if effect.steered}
    return {
        "mcp.capabilities": capabilities,
        "mcp.defined": server.definition is not None,
        "mcp.tools": tuple(tool.name for tool in tools),
        "mcp.steered": tuple(sorted(steered)),
    }


def reach_facts(abilities: Abilities) -> Facts:
    able: dict[str, set[str]] = {}
    steered: dict[str, set[str]] = {}
    for route in abilities.routes:
        if route.capabilities:
            name = route.server.name if route.server else f"the tools of {route.holder.name}"
            able.setdefault(name, set()).update(route.capabilities)
            steered.setdefault(name, set()).update(_steered(route))
    identities = {route.server.identity for route in abilities.routes if route.server}
    return {
        "reach.identities": tuple(sorted(identities)),
        "reach.capabilities": _map_of_lists(able),
        "reach.steered": _map_of_lists(steered),
        "reach.can": abilities.capabilities,
        "reach.unclassified": tuple(sorted({server.identity for server in abilities.unclassified})),
    }


def _steered(route: Route) -> set[str]:
    seen = {effect.kind for tool in route.tools for effect in tool.effects}
    labelled = {name for name in route.capabilities if name not in seen}
    return {*route.steered, *labelled.intersection(_STEERED_BY_NATURE)}


def definition_facts(definition: Definition) -> Facts:
    able = {tool.name: {effect.kind for effect in tool.effects} for tool in definition.tools}
    steered = {tool.name: {e.kind for e in tool.effects if e.steered} for tool in definition.tools}
    name = definition.name or definition.path
    return {
        "aitool.name": name,
        "aitool.path": definition.path,
        "aitool.test": definition.test,
        "definition.name": name,
        "definition.open": definition.open is True,
        "definition.closed": definition.open is False,
        "definition.transports": definition.transports,
        "definition.tools": tuple(able),
        "definition.effects": _map_of_lists(able),
        "definition.capabilities": definition.capabilities,
        "definition.steered": tuple(sorted(set().union(*steered.values()))),
        "definition.followed": definition.followed and all(t.followed for t in definition.tools),
    }


def effect_facts(definition: Definition) -> Iterator[tuple[Facts, list[Place]]]:
    """One for each kind of effect, steered or not, with the places of its library calls."""
    grouped: dict[tuple[str, bool], list[tuple[Place, str]]] = {}
    for tool in definition.tools:
        for effect in tool.effects:
            place = Place(effect.path, effect.line)
            grouped.setdefault((effect.kind, effect.steered), []).append((place, tool.name))
    for (kind, steered), found in sorted(grouped.items()):
        tools = tuple(sorted({name for _, name in found}))
        facts = {"effect.kind": kind, "effect.steered": steered, "effect.tools": tools}
        yield facts, sorted({place for place, _ in found})


def _map_of_lists(sets: Mapping[str, Iterable[str]]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    return tuple((name, tuple(sorted(sets[name]))) for name in sorted(sets))
