"""Gives each entry its agent, and takes it across the seal."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mcpscan.extract.configs.budget import Budget
from mcpscan.extract.configs.definitions import Definitions, apply_folder_settings, apply_overlays
from mcpscan.extract.configs.found import Config, Declared, Entry, Mention
from mcpscan.extract.configs.mentions import Settings
from mcpscan.identity.seal import seal_name
from mcpscan.identity.sighting import seal_launch
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import ROOT_PROJECT, Agent, Delegation, Place
from mcpscan.tree.base import Tree
from mcpscan.tree.layout import folders_above, is_test, join_inside

_Member = tuple[Config, Declared, Agent]


def link(tree: Tree, configs: Sequence[Config], extraction: Extraction) -> None:
    extraction.diagnostics += [found for config in configs for found in config.diagnostics]
    configs = [c for c in configs if c.entries or c.agents or c.mentions or c.permission_mode]
    apply_overlays(configs)
    apply_folder_settings(configs)
    _Linker(tree, configs, extraction).link()


class _Linker:
    def __init__(self, tree: Tree, configs: Sequence[Config], extraction: Extraction) -> None:
        self._tree, self._configs, self._extraction = tree, configs, extraction
        self._definitions = Definitions(configs)
        self._hosts = self._host_agents()
        self._used: set[Place] = set()

    def link(self) -> None:
        members = list(self._declared_agents())
        # One name may stand for a whole group of servers, so each use counts.
        budgets: dict[str, Budget] = defaultdict(Budget)
        spent: set[str] = set()
        for config, declared, agent in members:
            for entry in declared.entries:
                self._add(config, entry, agent)
            if agent.path not in spent:
                try:
                    self._add_used(config, declared, agent, budgets[agent.path])
                except Unreadable as error:
                    spent.add(agent.path)
                    self._extraction.diagnostics.append(error.at(agent.path))
        for config in self._configs:
            host = self._hosts.get(_host_id(config))
            for entry in config.entries:
                if not entry.only_if_used and (host or entry.place not in self._used):
                    self._add(config, entry, host)
        self._add_delegations(members)

    def _host_agents(self) -> dict[str, Agent]:
        groups: dict[str, list[Config]] = defaultdict(list)
        for config in self._configs:
            if config.host.kind == "host":
                groups[_host_id(config)].append(config)
        hosts = {}
        for host_id, configs in groups.items():
            first = next((config for config in configs if config.entries), configs[0])
            # A local settings file sorts after the shared one, and overrules it.
            ruling = next((config for config in reversed(configs) if config.permission_mode), None)
            mode = ruling.permission_mode if ruling else None
            hosts[host_id] = Agent(
                id=host_id,
                name=first.host.name,
                kind="host",
                framework=first.host.id,
                project=self._tree.project_of(first.source.path),
                # A finding about the mode stands at the agent.
                path=(ruling or first).source.path,
                line=ruling.permission_line if ruling else 1,
                test=is_test(first.source.path),
                permission_mode=seal_name(mode) if mode else None,
                capabilities=_capabilities(first, [m for c in configs for m in c.mentions]),
            )
        return hosts

    def _declared_agents(self) -> Iterator[_Member]:
        spots: dict[str, dict[tuple[int, int], int]] = defaultdict(dict)
        for config in self._configs:
            path = config.source.path
            repeats: Counter[str] = Counter()
            for declared in config.agents:
                name, mode = seal_name(declared.name), declared.permission_mode
                agent_id = f"declared:{path}#{name}"
                # A template is read once for each of its branches, and gives the same agent.
                repeats[agent_id] += 1
                spot = declared.line, repeats[agent_id]
                number = spots[agent_id].setdefault(spot, len(spots[agent_id]) + 1)
                agent = Agent(
                    id=agent_id if number == 1 else f"{agent_id}~{number}",
                    name=name,
                    kind="declared",
                    framework=None if config.host.kind == "generic" else config.host.id,
                    project=self._tree.project_of(path),
                    path=path,
                    line=declared.line,
                    test=is_test(path),
                    permission_mode=seal_name(mode) if mode else None,
                    capabilities=_capabilities(config, declared.mentions),
                )
                yield config, declared, agent

    def _add_used(self, config: Config, declared: Declared, agent: Agent, budget: Budget) -> None:
        settings = Settings(declared.mentions)
        seen = {("use", entry.launch.name) for entry in declared.entries}
        for mention in declared.mentions:
            if mention.effect not in ("use", "use_file") or (mention.effect, mention.name) in seen:
                continue
            if mention.effect == "use":
                found = self._definitions.find(mention.name, config)
            else:
                found = self._definitions.in_file(_beside(agent, mention.name))
            for owner, entry in found:
                seen.add((mention.effect, mention.name))
                budget.count_item(mention.place.line)
                self._used.add(entry.place)
                entry = entry._replace(trace=(mention.place, *entry.trace))
                self._add(owner, settings.apply(entry), agent)
            if not found and mention.expected:
                seen.add((mention.effect, mention.name))
                message = "an agent names a server that no config in the tree defines"
                self._extraction.diagnostics.append(
                    Diagnostic("unresolved-client", *mention.place, message)
                )

    def _add(self, config: Config, entry: Entry, agent: Agent | None) -> None:
        path = entry.place.path
        project, beside = self._tree.project_of(path), posixpath.dirname(path)
        is_hidden = posixpath.basename(beside).startswith(".")
        folders = [
            config.source.folder,
            beside,
            posixpath.dirname(beside) if is_hidden else beside,
            "" if project == ROOT_PROJECT else project,
            "",
        ]
        sighting = seal_launch(
            entry.launch,
            tree=self._tree,
            folders=list(dict.fromkeys(folders)),
            method="config_files",
            rule=f"config.{config.dialect.id}",
            place=entry.place,
            project=project,
            test=is_test(path),
            trace=entry.trace,
            agent=agent,
            tools=entry.called_tools,
        )
        evidence = replace(
            sighting.evidence, inferred=config.dialect.by_shape, switch_ignored=entry.switch_ignored
        )
        self._extraction.sightings.append(replace(sighting, evidence=evidence))

    def _add_delegations(self, members: list[_Member]) -> None:
        """Keeps the agents that reach a server, and hosts that set a permission mode."""
        delegators = self._delegators(members)
        pending = [s.agent for s in self._extraction.sightings if s.agent]
        pending += [host for host in self._hosts.values() if host.permission_mode]
        kept: dict[str, Agent] = {}
        while pending:
            agent = pending.pop()
            if agent.id not in kept:
                kept[agent.id] = agent
                pending += delegators[agent.id]
        self._extraction.agents += sorted(kept.values(), key=lambda agent: agent.id)
        self._extraction.delegations += sorted(
            {Delegation(source.id, to) for to in kept for source in delegators[to]}
        )

    def _delegators(self, members: list[_Member]) -> dict[str, list[Agent]]:
        by_name: dict[tuple[str, str], Agent] = {}
        for config, declared, agent in members:
            for scope in _name_scopes(config):
                by_name.setdefault((scope, declared.id or declared.name), agent)
        by_file = {agent.path: agent for _, _, agent in members}
        delegators: dict[str, list[Agent]] = defaultdict(list)
        for config, declared, agent in members:
            if declared.run_by_host:
                delegators[agent.id].append(self._hosts[_host_id(config)])
            for mention in declared.mentions:
                target = None
                if mention.effect == "delegate":
                    targets = (by_name.get((scope, mention.name)) for scope in _name_scopes(config))
                    target = next(filter(None, targets), None)
                elif mention.effect == "delegate_to_file":
                    target = by_file.get(_beside(agent, mention.name))
                if target and target.id != agent.id:
                    delegators[target.id].append(agent)
        return delegators


def _name_scopes(config: Config) -> list[str]:
    """Where an agent's name is known, the nearest first."""
    path = config.source.path
    folders = folders_above(path) if config.dialect.names_reach == "tree" else ()
    return [path, *(f"{config.host.id}:{folder}/" for folder in folders)]


def _beside(agent: Agent, relative: str) -> str:
    return join_inside(posixpath.dirname(agent.path), relative) or ""


def _capabilities(config: Config, mentions: Iterable[Mention]) -> tuple[str, ...]:
    tools = [mention.name for mention in mentions if mention.effect == "built_in"]
    known = config.host.built_in_tools
    # `*` stands for all of the host's tools.
    tools = list(known) if "*" in tools else tools
    return tuple(sorted({capability for tool in tools for capability in known.get(tool, ())}))


def _host_id(config: Config) -> str:
    return f"host:{config.host.id}:{config.source.folder or ROOT_PROJECT}"
