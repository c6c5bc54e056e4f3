"""Fills a dynamic server's template with each deployment's variables."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from mcpscan.extract.configs.written import entries_in_text
from mcpscan.extract.deployments.files import Deployments
from mcpscan.extract.deployments.kubernetes import CLUSTER
from mcpscan.extract.deployments.programs import Programs
from mcpscan.extract.deployments.workload import Setting, Workload, is_inside, value_of_variable
from mcpscan.extract.entry import is_url
from mcpscan.identity.exact import host_of, with_deployments
from mcpscan.identity.launch import Launch
from mcpscan.identity.sighting import each_server, seal_launch
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.extraction import Extraction, Sighting, Template
from mcpscan.model.records import DYNAMIC, MAX_TRACE, Place
from mcpscan.model.text import variable_hole
from mcpscan.tree.base import Tree


def fill_in(tree: Tree, extractions: Sequence[Extraction]) -> None:
    sightings = [sighting for found in extractions for sighting in found.sightings]
    variables = {name for s in sightings if s.template for name in s.template.variables}
    deployments = Deployments(tree, variables)
    extractions[0].diagnostics += deployments.diagnostics
    if deployments.workloads:
        filler = _Filler(tree, deployments.workloads, sightings)
        for found in extractions:
            found.sightings = [filler.filled(sighting) for sighting in found.sightings]


class _Filler:
    def __init__(self, tree: Tree, workloads: list[Workload], sightings: list[Sighting]) -> None:
        self._tree, self._workloads = tree, workloads
        self._programs = Programs(tree, workloads)
        self._configured = [
            s for s in sightings if s.evidence.method == "config_files" and s.identity != DYNAMIC
        ]

    def filled(self, sighting: Sighting) -> Sighting:
        template, evidence = sighting.template, sighting.evidence
        if template is None or evidence.test:
            return sighting
        servers: list[Sighting] = []
        places: list[Place] = []
        for workload in self._running(sighting, template):
            settings = _settings(workload, template)
            for launch in _launches(template, settings):
                server = self._sealed(launch, sighting)
                if server.identity != DYNAMIC:
                    servers += [server, *self._behind(server, workload)]
                    places += [setting.place for setting in settings.values()]
        if not servers:
            return sighting
        trace = tuple(dict.fromkeys([*evidence.trace, *places]))[:MAX_TRACE]
        evidence = with_deployments(replace(evidence, trace=trace), servers)
        return replace(
            sighting,
            evidence=evidence,
            deployed_as=tuple(sorted({server.identity for server in servers})),
            hidden_server=evidence.hidden_server,
        )

    def _running(self, sighting: Sighting, template: Template) -> list[Workload]:
        """A client in shared code belongs to the program that its value comes through."""
        evidence = sighting.evidence
        agent_path = sighting.agent.path if sighting.agent else evidence.path
        for path in dict.fromkeys([agent_path, evidence.path, *(p for p, _ in evidence.trace)]):
            if found := [w for w in self._programs.running(path) if _settings(w, template)]:
                return found
        return []

    def _sealed(self, launch: Launch, sighting: Sighting) -> Sighting:
        path = sighting.evidence.path
        return seal_launch(
            launch,
            tree=self._tree,
            folders=[posixpath.dirname(path), sighting.project],
            method=sighting.evidence.method,
            rule=sighting.evidence.rule,
            place=Place(path, sighting.evidence.line),
            project=sighting.project,
        )

    def _behind(self, server: Sighting, client: Workload) -> Iterator[Sighting]:
        """The servers that are configured for the workload that the URL names."""
        if not server.identity.startswith("url:"):
            return
        host = host_of(server.identity.removeprefix("url:"))
        # In a cluster, `name.namespace` and `name.namespace.svc…` are the same service.
        is_in_cluster = ".svc" in host or host.count(".") == 1
        for gateway in self._workloads:
            name = host.partition(".")[0] if is_in_cluster and gateway.network == CLUSTER else host
            if gateway is client or gateway.network != client.network:
                continue
            if name in map(str.lower, gateway.names):
                yield from (s for s in self._configured if _is_configured_for(s, gateway))


def _is_configured_for(sighting: Sighting, gateway: Workload) -> bool:
    """A mounted folder may also hold the config of a developer's editor, which is no part of it."""
    path, line = sighting.evidence.path, sighting.evidence.line
    is_for_host = sighting.agent is not None and sighting.agent.kind == "host"
    return any(
        (path == lines.path or (not is_for_host and is_inside(path, lines.path)))
        and lines.first <= line <= lines.last
        for lines in gateway.configured_in
    )


def _settings(workload: Workload, template: Template) -> dict[str, Setting]:
    """Settings libraries take a field `tools_url` from the variable `TOOLS_URL`."""
    known = workload.variables
    found = {name: known.get(name) or known.get(name.upper()) for name in template.variables}
    return {name: setting for name, setting in found.items() if setting and setting.value}


def _launches(template: Template, settings: dict[str, Setting]) -> Iterator[Launch]:
    def filled(text: str) -> str:
        for name, setting in settings.items():
            value = value_of_variable(name, setting.value.strip())
            text = text.replace(variable_hole(name), value)
        return text

    if template.words:
        command, *arguments = map(filled, template.words)
        yield from each_server(Launch(command=command, args=arguments))
        return
    value = filled(template.address)
    if is_url(value):
        yield from (Launch(url=url) for url in re.split(r"[,;\s]+(?=(?:http|ws)s?://)", value))
    elif value.startswith("{"):
        with suppress(Unreadable):
            # A variable holds a whole config, or only its map of servers.
            entries = entries_in_text(value) or entries_in_text(f'{{"mcpServers": {value}}}')
            yield from (entry.launch for entry in entries)
