"""One project's servers, as the records of the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from mcpscan.extract.servers.built import Built, Servers
from mcpscan.extract.servers.effects import defined_tool, one_of_each_kind
from mcpscan.extract.servers.launches import Launches
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.registering import Registrar
from mcpscan.extract.servers.serving import ServingReader
from mcpscan.extract.servers.walk import Walker
from mcpscan.identity.seal import reseal_identity, seal_name
from mcpscan.model.definitions import DefinedTool, Definition
from mcpscan.model.records import DYNAMIC
from mcpscan.model.text import has_hole


def definitions_in(
    project: Project, walker: Walker, homes: list[str], sighted: Iterable[str]
) -> Iterator[Definition]:
    servers = Servers(project)
    servers.find(homes)
    Registrar(project, servers).register_all()
    reader = ServingReader(project, servers)
    reader.read()
    identities = Launches(project, reader.standalone).identities(sighted)
    names = {built: _name(project, built) for built in servers}
    walker.expect(sum(len(built.offers) for built in servers))
    walked: dict[Hashable, DefinedTool] = {}
    own = {built: list(_own_tools(project, walker, built, walked)) for built in servers}
    repeats: Counter[str] = Counter()
    for built in servers:
        name, serving = names[built], reader.found[built]
        stem = f"definition:{built.place.path}#{(name or '').replace('~', '~~')}"
        repeats[stem] += 1
        tools = list(_listed(built, own, ()))
        launches = {*map(reseal_identity, identities.get(built, ()))} - {DYNAMIC}
        yield Definition(
            stem if repeats[stem] == 1 else f"{stem}~{repeats[stem]}",
            name,
            project.folder,
            *built.place,
            transports=tuple(sorted(serving.transports)),
            open=reader.is_open(built),
            tools=_one_of_each_name(tool for tool in tools if tool),
            followed=bool(tools) and all(tools),
            identities=tuple(sorted(launches)),
            ports=tuple(sorted(serving.ports)),
        )


def _name(project: Project, built: Built) -> str | None:
    found = project.bounded(
        lambda: [v for c in built.made for v, _ in c.values(project.ev, "builds", "name")]
    )
    if setting := built.rule.name_setting:
        stated = project.index.codebase.settings(setting, built.place.path)
        found = [name for name, _ in stated if isinstance(name, str)]
    names = {name for name in found or () if isinstance(name, str) and name and not has_hole(name)}
    return seal_name(min(names)) if len(names) == 1 else None


def _own_tools(
    project: Project, walker: Walker, built: Built, walked: dict[Hashable, DefinedTool]
) -> Iterator[DefinedTool | None]:
    """None stands for tools that could not be read. Servers that share a tool share its walk."""
    if built.is_cut:
        yield None
    for offer in built.offers:
        handlers = offer.handlers or built.dispatchers
        key = offer.name, offer.place, tuple(handler.function for handler in handlers)
        if offer.name and key not in walked:
            walked[key] = defined_tool(project, walker, offer, built.dispatchers)
        yield walked.get(key)


def _listed(
    built: Built, own: dict[Built, list[DefinedTool | None]], outer: tuple[Built, ...]
) -> Iterator[DefinedTool | None]:
    yield from own[built]
    for child, prefix in dict.fromkeys(built.mounted):
        for tool in _listed(child, own, (*outer, built)) if child not in outer else ():
            if tool and prefix:
                yield replace(tool, name=seal_name(f"{prefix}_{tool.name}"))
            else:
                yield None if prefix is None else tool


def _one_of_each_name(tools: Iterable[DefinedTool]) -> tuple[DefinedTool, ...]:
    """Of two tools with one name, a flag decides which is offered, so both count."""
    merged: dict[str, DefinedTool] = {}
    for tool in sorted(tools, key=lambda tool: (tool.name, tool.path, tool.line)):
        first = merged.setdefault(tool.name, tool)
        effects = one_of_each_kind((*first.effects, *tool.effects))
        merged[tool.name] = replace(
            first, effects=effects, followed=first.followed and tool.followed
        )
    return tuple(merged.values())
