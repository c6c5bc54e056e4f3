"""Agent objects: their names, and what they are handed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mcpscan.evaluate import collections
from mcpscan.evaluate.choices import DIRECT
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import Change, External, Results, is_hole
from mcpscan.extract.clients.found import AgentSite, HeldAgent
from mcpscan.extract.clients.selection import CallArguments, select_all, texts
from mcpscan.identity.seal import seal_name
from mcpscan.languages import ir
from mcpscan.rulebook.code_rules import Rule

if TYPE_CHECKING:
    from mcpscan.extract.clients.flow import Flow


def variable_name(call: ir.Call) -> str | None:
    name = ir.last_name(call.target)
    return name if name and name.isidentifier() else None


def enclosing_class(scope: ir.Scope | None) -> ir.Scope | None:
    while scope is not None and scope.kind != "class":
        scope = scope.parent
    return scope


def class_agent(call: ir.Call, rule: Rule) -> AgentSite | None:
    owner = enclosing_class(call.scope)
    if owner is None:
        return None
    name = seal_name(owner.name or "Agent")
    return AgentSite(owner.module.place(owner.at), owner.at, name, name, rule.library)


def agents_made(ev: Evaluator, made: External, rule: Rule) -> Results:
    """One agent for each name that the call can give."""
    assert rule.agent is not None
    assert made.origin is not None
    call, given = made.call, CallArguments(made.args, rule.signature)
    kind = (made.origin.module.rpartition(".")[2], *made.origin.names)[-2]
    modes = [mode for mode, _ in texts(ev, given, rule.agent.permission_mode) if not is_hole(mode)]
    found: Results = []
    for name, via in texts(ev, given, rule.agent.name) or [("", DIRECT)]:
        declared = " ".join(name.split()) if name and not is_hole(name) else None
        site = AgentSite(
            call.scope.module.place(call.at),
            call.at,
            seal_name(declared or _undeclared_name(call) or kind),
            seal_name(declared or kind),
            rule.library,
            seal_name(modes[0]) if modes else None,
        )
        found.append((HeldAgent(site, made), via))
    return found


def _undeclared_name(call: ir.Call) -> str | None:
    """The variable that holds the agent, else the class or function that makes it."""
    owner = enclosing_class(call.scope) if call.scope.name == ir.CONSTRUCTOR else None
    name = variable_name(call) or (owner or call.scope).name
    return name if name and name.isidentifier() else None


def handed_to(flow: Flow, made: External) -> Results:
    """The connections that an agent receives, and the agents that it can hand work to."""
    found: Results = [*flow.made_by(made), *flow.attached_to(made)]
    for rule in flow.rules_for(made):
        if rule.agent is None:
            continue
        selectors = (*rule.agent.receives, *rule.agent.delegates_to)
        values = select_all(flow.ev, CallArguments(made.args, rule.signature), selectors)
        fields = {selector[-1] for selector in selectors if selector}
        values += _stored(flow, made, fields) + flow.assignments.given_to(made, fields)
        found += flow.held_by_all(values)
    return found or [*flow.shaped(made.args.keywords, made.call.scope.module.place(made.call.at))]


def _stored(flow: Flow, made: External, fields: set[str]) -> Results:
    """What is given to the agent afterwards, as in `agent.handoffs.append(other)`."""
    target, path = made.call.target, 0
    if isinstance(target, ir.Get):
        target, path = target.owner, 1
    if not isinstance(target, ir.Name):
        return []
    name, found = variable_name(made.call), []
    for store in made.frame.scope.stores.get(target.id, ()):
        keys = [getattr(key, "value", None) for key in store.path]
        if (
            store.at > made.call.at
            and keys[:path] == [name][:path]
            and fields & set(keys[path:][:1])
        ):
            value = collections.changed_value(Change(store, (), made.frame, False))
            found += flow.ev.values(*value)
    return found
