"""One thing that policies are asked about."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

from mcpscan.model.records import Agent, Place, Server
from mcpscan.policy.approval import Use
from mcpscan.policy.environment import ABSENT, Facts
from mcpscan.report.same_agents import host_of

if TYPE_CHECKING:
    from mcpscan.report.diff import Diff

IN_A_SCAN = {**ABSENT, "aitool.scope": "project"}


class Subject(NamedTuple):
    # TOOLS, or one of OWN_SUBJECTS.
    sort: str
    facts: Facts
    place: Place
    # What the base calls the same thing.
    anchor: Hashable
    agent: Agent | None = None
    server: Server | None = None
    related: tuple[Place, ...] = ()
    use: Use | None = None
    # These two tell apart servers that share an identity: within this run, and from run to run.
    variant: Hashable = None
    fingerprint: bytes = b""


def agent_facts(agent: Agent) -> Facts:
    return {
        **IN_A_SCAN,
        "aitool.name": agent.name,
        "aitool.host": host_name(agent),
        "aitool.path": agent.path,
        "aitool.test": agent.test,
        "agent.name": agent.name,
        "agent.kind": agent.kind,
        "agent.framework": agent.framework or "",
        "agent.permission_mode": agent.permission_mode or "",
        "agent.capabilities": agent.capabilities,
    }


def host_name(agent: Agent) -> str:
    return host_of(agent).replace("-", "_")


def agent_anchor(agent: Agent, diff: "Diff | None") -> Agent | None:
    return diff.pairing.agents.get(agent) if diff else agent
