"""Finds, from bytes alone, the projects that may build a server, and works through each."""

from __future__ import annotations

import gc
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mcpscan.evaluate.evaluator import room_to_evaluate
from mcpscan.extract.servers.definitions import definitions_in
from mcpscan.extract.servers.own_tools import equipped
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.walk import Walker
from mcpscan.index.codebase import Codebase
from mcpscan.index.modules import Modules
from mcpscan.index.program import ProgramIndex
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import Agent
from mcpscan.rulebook.code_rules import Rulebook
from mcpscan.rulebook.server_rules import server_rules
from mcpscan.tree.workers import can_fork, shared_out

_PROJECTS_WORTH_SHARING = 8
_MAX_WORKERS = 4


def scan_projects(codebase: Codebase, found: Sequence[Extraction], jobs: int) -> list[Extraction]:
    sightings = [sighting for extraction in found for sighting in extraction.sightings]
    mentioned = {*(a for e in found for a in e.agents), *(s.agent for s in sightings if s.agent)}
    agents = sorted((a for a in mentioned if a.kind == "declared" and not a.test), key=repr)
    sighted = sorted({sighting.identity for sighting in sightings})
    with room_to_evaluate():
        tasks = list(_tasks(codebase, agents, sighted))
        is_shared = len(tasks) >= _PROJECTS_WORTH_SHARING and can_fork(codebase.tree)
        return list(shared_out(tasks, min(jobs, _MAX_WORKERS) if is_shared else 1, None))


def _tasks(
    codebase: Codebase, agents: list[Agent], sighted: list[str]
) -> Iterator[Callable[[], Extraction]]:
    project_of = codebase.tree.project_of
    for language, paths in codebase.files.items():
        index = ProgramIndex(codebase, language, Rulebook(language.name, language.packages, ()))
        homes: dict[str, list[str]] = defaultdict(list)
        for path in sorted(set(_may_build(index))):
            homes[project_of(path)].append(path)
        own_agents: dict[str, list[Agent]] = defaultdict(list)
        for agent in (agent for agent in agents if agent.path in paths):
            own_agents[project_of(agent.path)].append(agent)
        for folder in sorted({*homes, *own_agents}):
            yield partial(_scan, index, folder, homes[folder], own_agents[folder], sighted)


def _may_build(index: ProgramIndex) -> Iterator[str]:
    """The files that name a server's class and can import it, or that hold a copy of it."""
    rules, read = server_rules(index.language.name), index.sources.searchable
    spelt = {index.language.packages.spelt(name).encode() for name in rules.server_packages.names}
    marks = {min((other for other in spelt if other in word), key=len) for word in spelt}
    copies = [names[0].encode() for names in rules.inlined_methods]
    for path in index.paths:
        data = read(path)
        imports = index.written_imports(path) if any(mark in data for mark in marks) else []
        imported = (rule for rule in rules.builders if any(map(rule.packages.hold, imports)))
        words = [word for rule in imported for word in rule.words if index.holds(path, word)]
        if (words or any(word in data for word in copies)) and not index.is_test(path):
            yield path
            for word in (word for word in words if _may_export(data, word)):
                yield from index.users_of(path, word)


def _may_export(data: bytes, word: str) -> bool:
    """A file that only passes a class on never calls it."""
    return re.search(rb"\b%b\s*[(<{]" % word.encode(), data) is None


def _scan(
    index: ProgramIndex, folder: str, homes: list[str], agents: list[Agent], sighted: list[str]
) -> Extraction:
    # The project before this one is garbage by now.
    gc.collect(0)
    project = Project(Modules(index), folder, [*homes, *(agent.path for agent in agents)])
    walker, found = Walker(project), Extraction()
    found.definitions += definitions_in(project, walker, homes, sighted) if homes else ()
    found.agents += filter(None, (equipped(project, walker, agent) for agent in agents))
    found.diagnostics += project.questions.diagnostics
    found.diagnostics += map(_about_tools, project.modules.diagnostics())
    return found


def _about_tools(found: Diagnostic) -> Diagnostic:
    """A file that only the walk needed hides no connection, so it does not fail `--strict`."""
    message = f"a tool or its effects may be missing: {found.message}"
    return (
        found
        if found.code == "internal-error"
        else replace(found, code="not-followed", message=message)
    )
