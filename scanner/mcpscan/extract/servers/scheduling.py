"""Finds, from bytes alone, the projects that may build a server, and works through each."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from mcpscan.evaluate.evaluator import on_roomy_stack, room_to_evaluate
from mcpscan.extract.servers.definitions import definitions_in
from mcpscan.extract.servers.own_tools import OwnTools
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.walk import Walker
from mcpscan.index import memory
from mcpscan.index.modules import Modules
from mcpscan.index.program import ProgramIndex
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import Agent, Place
from mcpscan.rulebook.server_rules import server_rules
from mcpscan.tree.pattern_set import PatternSet
from mcpscan.tree.workers import can_fork, shared_out

_PROJECTS_WORTH_SHARING = 8
_MAX_WORKERS = 4
_ALLOW_LIST = re.compile(rb"allowed_?[tT]ools")


@dataclass
class _Work:
    """What there is to look at in one project."""

    # The files that may build a server.
    homes: list[str] = field(default_factory=list)
    agents: list[Agent] = field(default_factory=list)
    # Where code that has no agent object may allow built-in tools beside its servers.
    program_sites: list[Place] = field(default_factory=list)


def scan_projects(
    indexes: list[ProgramIndex], found: Sequence[Extraction], jobs: int
) -> list[Extraction]:
    with room_to_evaluate():
        tasks = [partial(on_roomy_stack, task) for task in _tasks(indexes, found)]
        is_shared = len(tasks) >= _PROJECTS_WORTH_SHARING and can_fork(indexes[0].tree)
        return list(shared_out(tasks, min(jobs, _MAX_WORKERS) if is_shared else 1, None))


def _tasks(
    indexes: list[ProgramIndex], found: Sequence[Extraction]
) -> Iterator[Callable[[], Extraction]]:
    sightings = [sighting for extraction in found for sighting in extraction.sightings]
    sighted = sorted({sighting.identity for sighting in sightings})
    agents = {*(a for part in found for a in part.agents), *(s.agent for s in sightings if s.agent)}
    uses = (s.evidence for s in sightings if s.agent is None and not s.evidence.test)
    sites = {place for use in uses for place in (Place(use.path, use.line), *use.trace)}
    for index in indexes:
        project_of, read = index.tree.project_of, index.sources.searchable
        work, paths = defaultdict[str, _Work](_Work), set(index.paths)
        for path in sorted(set(_may_build(index))):
            work[project_of(path)].homes.append(path)
        for agent in sorted(agents, key=repr):
            if agent.path in paths and not agent.test:
                work[project_of(agent.path)].agents.append(agent)
        for site in sorted(sites):
            if site.path in paths and _ALLOW_LIST.search(read(site.path)):
                work[project_of(site.path)].program_sites.append(site)
        yield from (partial(_scan, index, folder, work[folder], sighted) for folder in sorted(work))


def _may_build(index: ProgramIndex) -> Iterator[str]:
    """The files that name a server's class and can import it, or that hold a copy of it."""
    rules, read = server_rules(index.language.name), index.sources.searchable
    packages = sorted(map(index.language.packages.spelt, rules.server_packages.names))
    copies = [names[0] for names in rules.inlined_methods]
    by_sign = {"package": packages, "copy": copies}
    signs = PatternSet({k: "|".join(map(re.escape, v)) for k, v in by_sign.items() if v})

    for path in index.paths:
        found = index.sources.ask(path, signs.found_in)
        names_package, holds_copy = "package" in found, "copy" in found
        imports = index.written_imports(path) if names_package else index.imports.implied(path)
        if not (imports or holds_copy):
            continue
        imported = (rule for rule in rules.builders if any(map(rule.packages.hold, imports)))
        words = [word for rule in imported for word in rule.words if index.holds(path, word)]
        if (words or holds_copy) and not index.is_test(path):
            yield path
            for word in (word for word in words if _may_export(read(path), word)):
                yield from index.users_of(path, word)


def _may_export(data: bytes, word: str) -> bool:
    """A file that only passes a class on never calls it."""
    return re.search(rb"\b%b\s*[(<{]" % word.encode(), data) is None


def _scan(index: ProgramIndex, folder: str, work: _Work, sighted: list[str]) -> Extraction:
    memory.make_room(index.tree)
    others = [agent.path for agent in work.agents] + [site.path for site in work.program_sites]
    project = Project(Modules(index), folder, {*work.homes, *others})
    walker, found = Walker(project), Extraction()
    agents = [(agent, OwnTools(project, Place(agent.path, agent.line))) for agent in work.agents]
    programs = [OwnTools(project, site) for site in work.program_sites]
    if work.homes:
        found.definitions += definitions_in(project, walker, work.homes, sighted)
    for agent, tools in agents:
        if own := tools.capabilities(walker):
            found.agents.append(replace(agent, capabilities=own))
    for tools in programs:
        found.program_capabilities += ((folder, name) for name in tools.capabilities(walker))
    found.diagnostics += map(_about_tools, project.questions.diagnostics)
    found.diagnostics += map(_about_tools, project.modules.diagnostics())
    memory.discard(project.modules.parsed_bytes())
    return found


def _about_tools(found: Diagnostic) -> Diagnostic:
    """What only this search missed hides no connection, so it fails no gate and no `--strict`."""
    message = f"a tool or its effects may be missing: {found.message}"
    return (
        found
        if found.code == "internal-error"
        else replace(found, code="tools-not-followed", message=message)
    )
