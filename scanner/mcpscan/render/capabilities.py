"""Words for what agents, servers and tools can do, for the formats that people read."""

from collections.abc import Iterable, Iterator

from mcpscan.model.definitions import DefinedTool, Definition
from mcpscan.render.outline import distinct, transport_name
from mcpscan.render.text import count, place
from mcpscan.report.abilities import Abilities, Route

_EXPOSURE = {True: "open: beyond loopback with no authentication", None: "cannot tell if open"}


def _marked(kind: str, steered: bool) -> str:
    return f"{kind} (steered)" if steered else kind


def capability_words(routes: Iterable[Route]) -> list[str]:
    routes = list(routes)
    steered = {kind for route in routes for kind in route.steered}
    names = sorted({name for route in routes for name in route.capabilities})
    return [_marked(name, name in steered) for name in names]


def ability_words(abilities: Abilities) -> list[str]:
    words, unknown = capability_words(abilities.routes), len(abilities.unclassified)
    return [*words, count(unknown, "unclassified server")] if unknown else words


def serving_words(definition: Definition) -> list[str]:
    ports = [f"port {port}" for port in definition.ports]
    exposure = [_EXPOSURE[definition.open]] if definition.open in _EXPOSURE else []
    return [*map(transport_name, definition.transports), *ports, *exposure]


def tools_by_effect(definition: Definition) -> Iterator[tuple[str, list[str]]]:
    """Each kind of effect with its tools. Those that steer it come first."""
    effects = [(effect, tool.name) for tool in definition.tools for effect in tool.effects]
    effects.sort(key=lambda pair: not pair[0].steered)
    for kind in definition.capabilities:
        steering = {name for effect, name in effects if effect.kind == kind and effect.steered}
        names = distinct(name for effect, name in effects if effect.kind == kind)
        yield kind, [_marked(name, name in steering) for name in names]
    if inert := [tool.name for tool in definition.tools if tool.followed and not tool.effects]:
        yield "no effect", inert
    if unfinished := [tool.name for tool in definition.tools if not tool.followed]:
        yield "may do more", unfinished


def effect_lines(tool: DefinedTool) -> list[str]:
    lines = [f"{_marked(e.kind, e.steered)} at {place(e.path, e.line)}" for e in tool.effects]
    return lines + ["not followed to its end"] * (not tool.followed)
