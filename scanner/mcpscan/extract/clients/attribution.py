"""Which agents are handed each connection, and which tools are called on it."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial

from mcpscan.evaluate import escapes, running
from mcpscan.evaluate.choices import Pairing, joined
from mcpscan.evaluate.questions import Questions
from mcpscan.evaluate.values import Closure, External, Results, arguments_of
from mcpscan.extract.clients import agents
from mcpscan.extract.clients.assignments import assignments_in
from mcpscan.extract.clients.candidates import Prefilter
from mcpscan.extract.clients.flow import Flow
from mcpscan.extract.clients.found import AgentSite, Connection, HeldAgent
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.extract.clients.selection import CallArguments, texts
from mcpscan.extract.clients.sites import Site, library_calls, place_of, sites_of
from mcpscan.index.modules import Spelling
from mcpscan.index.reach import Reach
from mcpscan.languages import ir
from mcpscan.languages.module import Module, write_offsets
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.text import has_hole
from mcpscan.rulebook.code_rules import Rule

_AMBIGUOUS = "this agent takes a tool by name from a client of several servers: it may reach any"
_OF_AN_AGENT, _OF_A_CALL = "this agent's servers were", "this call's server was"


class Attribution:
    """With no answer to one of these questions, the connection is still in the report."""

    def __init__(
        self, flow: Flow, prefilter: Prefilter, questions: Questions, outcome: Outcome
    ) -> None:
        self.flow, self.ev, self.rules, self.prefilter = flow, flow.ev, flow.rules, prefilter
        self.questions, self.outcome = questions, outcome
        # In a test file: the functions that can have to do with its connections.
        self._near: dict[Module, set[ir.Scope] | None] = {}

    def record_later_calls(self, sites: list[Site]) -> None:
        """Notes the calls that hand a client its transport, or change its settings.

        Many objects have a `connect` or a `run`. Such a call counts in a file that names the
        protocol or one of its libraries, and in any other that a connection is passed on to.
        """
        meanings, naming = ("attaches", "amends"), set(self.prefilter.candidates)
        reach = Reach(self.ev.index, {site.place.path for site in sites})
        passed_to: dict[ir.Call, None] = {}

        def follow(node: ir.Call) -> None:
            arrivals = escapes.arrivals(self.ev, [(node, node.scope)], depth=0)
            passed_to.update((arrival.call, None) for arrival in arrivals)

        for node, place in sites if any(self._paths(reach, _methods_that(meanings))) else ():
            if isinstance(node, ir.Call):
                self.questions.ask(place, partial(follow, node), _OF_A_CALL)
        naming.update(call.scope.module.path for call in passed_to)
        for call, rule in self._method_calls(reach, meanings, naming):
            record = partial(self.flow.record, call, rule, call in passed_to)
            self.questions.ask(place_of(call), record, _OF_A_CALL)

    def run(self, connected: dict[str, list[int]]) -> None:
        ev, ask = self.ev, self.questions.ask
        reach = self.flow.reach = Reach(ev.index, connected)
        for module in ev.modules.each(filter(ev.index.is_test, connected)):
            self._near[module] = _scopes_sharing(module, connected[module.path])
        spellings = self._spellings(self._paths(reach, lambda rule: rule.agent is not None))
        sites = [s for s in sites_of(ev, self.questions, spellings) if self._is_near(s.node.scope)]
        self._record_assignments(sites)
        for site in sites:
            ask(site.place, partial(self._attribute, site), _OF_AN_AGENT)
        for call, rule in self._method_calls(reach, ("tool",)):
            ask(place_of(call), partial(self._tool, call, rule), _OF_A_CALL)

    def _record_assignments(self, sites: list[Site]) -> None:
        """One matters only where both a connection and an agent can get to."""
        ev, ask = self.ev, self.questions.ask
        fields = self.rules.tool_fields if sites else ()
        writing = [(f, path) for f in fields for path in self._writing(self.flow.reach, f)]
        homes: set[str] = set()

        def note(site: Site) -> None:
            rules = (r for made, _ in library_calls(ev, site) for r in self.flow.rules_for(made))
            homes.update(site.place.path for rule in rules if rule.agent)

        for site in sites if writing else ():
            if site.place.path not in homes and not ask(
                site.place, partial(note, site), _OF_AN_AGENT
            ):
                homes.add(site.place.path)
        reach = Reach(ev.index, homes)
        reached = {field: set(reach.program_holding(field)) for field in dict(writing)}
        record = partial(self.flow.assignments.record, holds=self.flow.held_by_all)
        for field, path in writing:
            module = ev.modules.module(path) if path in reached[field] else None
            for assignment in assignments_in(module, field) if module else ():
                if self._is_near(assignment.scope):
                    ask(assignment.place, partial(record, assignment), _OF_AN_AGENT)

    def _paths(self, reach: Reach, kind: Callable[[Rule], bool]) -> Iterator[tuple[str, str]]:
        """Each file that may use a rule of that kind, with the rule's word."""
        reach.seek(self.prefilter.using_words)
        for word, its in self.rules.by_word.items():
            rules = list(filter(kind, its))
            for path in reach.program_holding(word) if rules else ():
                if any(self.prefilter.may_apply(rule, word, path) for rule in rules):
                    yield path, word

    def _spellings(self, found: Iterable[tuple[str, str]]) -> Iterator[Spelling]:
        return ((module, word) for path, word in found if (module := self.ev.modules.module(path)))

    def _method_calls(
        self, reach: Reach, meanings: tuple[str, ...], among: Container[str] | None = None
    ) -> Iterator[tuple[ir.Call, Rule]]:
        means = _methods_that(meanings)
        paths = (found for found in self._paths(reach, means) if among is None or found[0] in among)
        for module, word in self._spellings(paths):
            for call in module.calls_named(word):
                if isinstance(call.callee, ir.Get) and self._is_near(call.scope):
                    yield from ((call, rule) for rule in self.rules.for_method(word) if means(rule))

    def _writing(self, reach: Reach, field: str) -> Iterator[str]:
        """The files that may store to that field of an object other than their own receiver."""

        def may_store(data: bytes) -> bool:
            owners = (data[max(0, at - 5) : at] for at in write_offsets(data, field))
            return any(o.endswith(b".") and o not in (b"self.", b"this.") for o in owners)

        sources = self.ev.index.sources
        return (path for path in reach.program_holding(field) if sources.ask(path, may_store))

    def _is_near(self, scope: ir.Scope) -> bool:
        near = self._near.get(scope.module)
        return near is None or not near.isdisjoint(scope.outwards())

    def _attribute(self, site: Site) -> None:
        for made, via in library_calls(self.ev, site):
            rule = next((rule for rule in self.flow.rules_for(made) if rule.agent), None)
            handed = joined(agents.handed_to(self.flow, made), via) if rule else []
            pairing = Pairing(handed)
            for agent, named in agents.agents_made(self.ev, made, rule) if rule and handed else ():
                assert isinstance(agent, HeldAgent)
                self._hand(agent.site, pairing.agreeing(named))

    def _hand(self, agent: AgentSite, handed: Results) -> None:
        connections = [(held, via) for held, via in handed if isinstance(held, Connection)]
        placed = {held.sighting.tools for held, _ in connections if not held.is_doubtful}
        self.ev.step(len(handed))
        for connection, via in connections:
            if not connection.is_doubtful:
                self.outcome.add(connection, (*via.trace, agent.place), agent)
            elif connection.sighting.tools not in placed:
                self.outcome.diagnostics.append(
                    Diagnostic("ambiguous-tool", *agent.place, _AMBIGUOUS)
                )
        others = (held.site for held, _ in handed if isinstance(held, HeldAgent))
        self.outcome.delegations.update((agent, other) for other in others if other != agent)

    def _tool(self, call: ir.Call, rule: Rule) -> None:
        assert isinstance(call.callee, ir.Get)
        ev, frame = self.ev, self.ev.open_frame(call.scope)
        # The repository's own method of that name is a wrapper, and has its own call inside.
        by_type = ev.values(call.callee, running.summary_frame(ev, call.scope))
        if all(isinstance(method, Closure) for method, _ in by_type):
            return
        given = CallArguments(arguments_of(call, frame), rule.signature)
        names = [n for n in texts(ev, given, rule.selectors("tool", "name")) if not has_hole(n[0])]
        held: Results = []
        for receiver, via in ev.values(call.callee.owner, frame) if names else ():
            methods = ev.get(receiver, ir.constant_key(call.callee.key))
            if not any(isinstance(method, Closure) for method, _ in methods):
                held += joined(self.flow.held_by(receiver), via)
        for agent, via in list(held):
            if isinstance(agent, HeldAgent) and isinstance(agent.holds, External):
                held += joined(agents.handed_to(self.flow, agent.holds), via)
        connections = [(c, via) for c, via in held if isinstance(c, Connection)]
        servers = Pairing(texts(ev, given, rule.selectors("tool", "server")) if connections else [])
        pairing = Pairing(connections)
        for name, via in names:
            named = [text for text, _ in servers.agreeing(via)]
            for connection, _ in pairing.agreeing(via):
                self.outcome.add_tool(connection, name, named, place_of(call))


def _methods_that(meanings: tuple[str, ...]) -> Callable[[Rule], bool]:
    return lambda rule: bool(rule.methods) and any(meaning in rule.data for meaning in meanings)


def _scopes_sharing(module: Module, sites: Iterable[int]) -> set[ir.Scope] | None:
    """The functions of a test file that make a connection, or name one that does. None for all.

    Tests are independent of each other, and a file may have hundreds of agents beside one server.
    """
    scopes = list(dict.fromkeys(_sharing(module.scope_at(at)) for at in sites))
    for scope in scopes:
        if scope.kind == "module":
            return None
        for at in module.offsets(scope.name) if scope.name else ():
            user = _sharing(module.scope_at(at))
            if user.kind != "module" and user not in scopes:
                scopes.append(user)
    return set(scopes)


def _sharing(scope: ir.Scope) -> ir.Scope:
    """A set-up function shares what it makes with those round it."""
    is_set_up = scope.outer_writes or (scope.owner and scope.stores)
    is_inline = scope.name is None and scope.returns
    return _sharing(scope.parent) if scope.parent and (is_set_up or is_inline) else scope
