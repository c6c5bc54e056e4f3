"""Audits an inventory with the policies of a scan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mcpscan.identity.naming import describe_server
from mcpscan.model.inventory import AgentDetails, Inventory, Tool
from mcpscan.model.records import METHOD_WEIGHTS, ROOT_PROJECT, Agent, Place, Server
from mcpscan.policy.advisories import Advisories, package_subjects
from mcpscan.policy.approval import Approvals, use_of
from mcpscan.policy.environment import ABSENT, TOOLS, Facts
from mcpscan.policy.facts import server_facts
from mcpscan.policy.filtering import Filter
from mcpscan.policy.gate import findings_for
from mcpscan.policy.policies import Policy
from mcpscan.policy.risk import RiskScale
from mcpscan.policy.subject import Subject
from mcpscan.policy.subjects import flaw_subject
from mcpscan.report.inventory_report import as_report, packages_run_by


class Audit:
    """Made before the work starts, so that a faulty filter costs no time."""

    def __init__(
        self, policies: Sequence[Policy], approvals: Approvals, wanted: str | None = None
    ) -> None:
        self._policies, self._approvals = policies, approvals
        self._filter = None if wanted is None else Filter(wanted)

    def of(self, inventory: Inventory) -> Inventory:
        """With risks and findings, and without what the filter rejects."""
        scale, agents = RiskScale(self._policies), _Agents(inventory.tools)
        kept: list[tuple[Tool, Subject]] = []
        advisories = Advisories(inventory.packages)
        for tool in inventory.tools:
            subject = _subject(tool, agents.of(tool), self._approvals, advisories)
            tool = replace(tool, risk=scale.reasons(subject.facts))
            subject = subject._replace(facts={**subject.facts, "aitool.risk": tool.risk_score})
            if self._filter is None or self._filter.holds(subject.facts):
                kept.append((tool, subject))
        tools = tuple(tool for tool, _ in kept)
        files = {tool.path for tool in tools}
        files.update(path for tool in tools if tool.agent for path in tool.agent.instruction_files)
        flaws = tuple(f for f in inventory.file_flaws if self._filter is None or f.path in files)
        subjects = [
            *(subject for _, subject in kept),
            *_reaches(kept, agents),
            *package_subjects(as_report(replace(inventory, tools=tools))),
            *(flaw_subject(flaw, ABSENT) for flaw in flaws),
        ]
        findings = findings_for(subjects, self._policies, self._approvals)
        return replace(inventory, tools=tools, file_flaws=flaws, findings=findings)


class _Agents:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self._by_place = {(t.host, t.project): t for t in tools if t.type == "coding_agent"}

    def of(self, tool: Tool) -> Tool | None:
        """The coding agent that the tool is, or belongs to."""
        if tool.type not in ("mcp_server", "coding_agent"):
            return None
        own, users = (self._by_place.get((tool.host, place)) for place in (tool.project, None))
        if tool.server and own and own.agent and users and users.agent:
            # What the project does not set, its servers get from the user's settings.
            unset = {k: v for k, v in users.agent._asdict().items() if not getattr(own.agent, k)}
            return replace(own, agent=own.agent._replace(**unset))
        return own or users


def _subject(
    tool: Tool, owner: Tool | None, approvals: Approvals, advisories: Advisories
) -> Subject:
    facts = {
        **ABSENT,
        **_agent_facts(owner),
        "mcp.advisories": advisories.of(packages_run_by(tool)),
    }
    meta = dict(tool.metadata)
    agent = server = use = None
    if tool.server:
        identity, evidence, _ = tool.server
        capabilities = describe_server(identity, None).capabilities
        server = Server(tool.id, identity, tool.name, capabilities=capabilities)
        use = use_of(identity, evidence, (str(facts["agent.name"]), tool.host))
        facts |= server_facts(server, evidence, approvals, use)
        facts["edge.confidence"] = float(METHOD_WEIGHTS[evidence.method])
        facts["edge.methods"] = (evidence.method,)
        facts["edge.undeclared"] = "runtime.undeclared" in meta
        meta |= {"evidence.method": evidence.method, "evidence.rule": evidence.rule}
    else:
        agent = _as_agent(tool)
        facts["aitool.approved"] = approvals.approves_host(tool.host)
        facts["aitool.allow_list_set"] = approvals.hosts is not None
    facts |= {**_tool_facts(tool), "meta": tuple(sorted(meta.items()))}
    return Subject(TOOLS, facts, Place(tool.path, tool.line), tool.id, agent, server, use=use)


def _tool_facts(tool: Tool) -> Facts:
    return {
        "aitool.name": tool.name,
        "aitool.type": tool.type,
        "aitool.scope": tool.scope,
        "aitool.host": tool.host,
        "aitool.path": tool.config_path,
        "aitool.disabled": _is_off(tool),
    }


def _is_off(tool: Tool) -> bool:
    return tool.enabled is False and not (tool.server and tool.server.evidence.switch_ignored)


def _agent_facts(agent: Tool | None) -> Facts:
    if agent is None:
        return {}
    details = agent.agent or AgentDetails()
    return {
        "agent.name": agent.name,
        "agent.kind": "host",
        "agent.framework": agent.host.replace("_", "-"),
        "agent.permission_mode": details.permission_mode or "",
        "agent.model": details.model or "",
        "agent.api_key_env_name": details.api_key_env_name or "",
    }


def _as_agent(tool: Tool) -> Agent:
    return Agent(tool.id, tool.name, "host", tool.host, ROOT_PROJECT, tool.path, tool.line)


def _reaches(tools: Sequence[tuple[Tool, Subject]], agents: _Agents) -> Iterator[Subject]:
    """In a project, a host has that project's servers and the user's."""
    usable: dict[tuple[str, str | None], list[tuple[Tool, Server]]] = defaultdict(list)
    for tool, subject in tools:
        is_off = _is_off(tool) or "discovery.ignored_by_host" in tool.metadata
        if (
            subject.server
            and tool.server
            and not is_off
            and tool.server.evidence.allowed_tools != ()
        ):
            usable[tool.host, tool.project].append((tool, subject.server))
    for (host, project), own in usable.items():
        if agent := agents.of(own[0][0]):
            servers = [s for _, s in (*own, *(usable.get((host, None), []) if project else ()))]
            able = {describe_server(s.identity, None).name: s.capabilities for s in servers}
            facts = {
                **ABSENT,
                **_agent_facts(agent),
                **_tool_facts(agent),
                "reach.identities": tuple(sorted({server.identity for server in servers})),
                "reach.capabilities": tuple(sorted(pair for pair in able.items() if pair[1])),
            }
            first = own[0][0]
            yield Subject("reach", facts, Place(first.path, first.line), agent.id, _as_agent(agent))
