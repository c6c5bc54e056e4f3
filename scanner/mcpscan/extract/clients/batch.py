"""Asks the questions for one batch of files: connections, then agents, then tool calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from mcpscan.evaluate import branches, callers, calls, members, variables
from mcpscan.evaluate.evaluator import Evaluator
from mcpscan.evaluate.limits import MAX_FILE_STEPS, MAX_RESULTS, OverLimit
from mcpscan.evaluate.values import (
    ClassValue,
    Closure,
    External,
    Instance,
    Map,
    Results,
    Symbol,
    joined,
)
from mcpscan.evaluate.ways import Way
from mcpscan.extract.clients import agents
from mcpscan.extract.clients.assignments import Assignment, assignments_in
from mcpscan.extract.clients.candidates import Prefilter
from mcpscan.extract.clients.configured import Configured
from mcpscan.extract.clients.connections import Reader
from mcpscan.extract.clients.flow import Flow, place_of
from mcpscan.extract.clients.found import AgentSite, Connection, Connections, HeldAgent
from mcpscan.extract.clients.neighbourhood import files_near, spans_near
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.extract.clients.selection import Given, texts
from mcpscan.languages import ir
from mcpscan.languages.module import Module, Span, may_write
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import Place
from mcpscan.model.text import has_hole
from mcpscan.rulebook.code_rules import Rule, Rulebook

# A file whose questions keep running out of steps is not asked the rest.
_MAX_OVERRUNS = 3
_AMBIGUOUS = "this agent takes a tool by name from a client of several servers: it may reach any"
_NOT_FOLLOWED = "too many paths lead here to tell which servers this agent or call uses"
_QUESTION_STEPS = 30
_SHAPE_STEPS = 2_000
_DETAIL_STEPS = 10_000
_AGENT_STEPS = 50_000


class Site(NamedTuple):
    """A call, or a class that extends one of a library's, that a rule may match."""

    node: ir.Call | ir.Class
    place: Place


class Batch:
    def __init__(
        self, ev: Evaluator, rules: Rulebook, prefilter: Prefilter, configured: Configured
    ) -> None:
        self.ev, self.files, self.rules, self.prefilter = ev, ev.files, rules, prefilter
        self.flow = Flow(ev, rules, configured)
        self.outcome = Outcome()
        self._overruns: dict[str, int] = {}
        self._spent: dict[str, int] = {}
        # By file: the offsets at which connections are made, and the parts worth searching.
        self._connected: dict[str, list[int]] = {}
        self._spans: dict[str, list[Span] | None] = {}

    def run(self, candidates: list[str]) -> Outcome:
        sites = list(self._sites(candidates, lambda rule: rule.connects))
        for call, rule in self._method_calls(self._with_sites(sites), ("attaches", "amends")):
            self._ask_detail(place_of(call), partial(self.flow.record, call, rule))
        # Servers named in code may be defined by the other sites.
        for site in sorted(sites, key=self._names_servers):
            if not self._ask(site.place, partial(self._connect, site)):
                self._give_up(site)
        for literal, place in self._literals(candidates):
            self._ask(place, partial(self._shape, literal, place))
        near = files_near(self.ev.imports, self._connected)
        self._spans = {
            module.path: spans_near(module, self._connected[module.path])
            for module in self.files.modules(self._connected)
        }
        agent_sites = list(self._sites(near, lambda rule: rule.agent is not None))
        for assignment in self._assignments(near) if agent_sites else ():
            self._ask(assignment.place, partial(self.flow.assignments.record, assignment))
        for site in agent_sites:
            self._ask_detail(site.place, partial(self._attribute, site), _AGENT_STEPS)
        for call, rule in self._method_calls(near, ("tool",)):
            self._ask_detail(place_of(call), partial(self._tool, call, rule))
        return self.outcome

    def _with_sites(self, sites: list[Site]) -> list[str]:
        """The files that may hand one of the sites' transports to a client."""
        near = files_near(self.ev.imports, {site.place.path for site in sites})
        return [
            path for path in near if self.prefilter.may_matter(self.files.sources.searchable(path))
        ]

    def _ask(self, place: Place, question: Callable[[], None]) -> bool:
        """Whether the question was answered. Nothing in one file may end the scan."""
        spent = self._spent.get(place.path, 0)
        if spent > MAX_FILE_STEPS:
            return False
        self.ev.begin_question()
        try:
            try:
                question()
            finally:
                self._spent[place.path] = spent + self.ev.steps + _QUESTION_STEPS
            if self._spent[place.path] > MAX_FILE_STEPS:
                raise OverLimit(f"the limit of {MAX_FILE_STEPS} evaluation steps for a file")
        except OverLimit as limit:
            code, message = "limit", f"not followed past {limit}"
        except RecursionError:
            code, message = "limit", "not followed past the evaluation depth limit"
        except Exception as error:  # Its text might quote the file.
            code, message = "internal-error", f"mcpscan failed here ({type(error).__name__})"
        else:
            if self.ev.truncated:
                message = f"more possible values than the limit of {MAX_RESULTS} results per site"
                self.outcome.diagnostics.append(Diagnostic("limit", *place, message))
            return True
        self.outcome.diagnostics.append(Diagnostic(code, *place, message))
        return False

    def _ask_detail(
        self, place: Place, question: Callable[[], None], steps: int = _DETAIL_STEPS
    ) -> None:
        """About an agent or a tool. With no answer, the connection is still in the report."""

        def answered() -> bool:
            question()
            return True

        def bounded() -> None:
            self.flow.gave_up = False
            if self.ev.within(steps, answered) is None or self.flow.gave_up:
                self._overruns[place.path] = self._overruns.get(place.path, 0) + 1
                self.outcome.diagnostics.append(Diagnostic("not-followed", *place, _NOT_FOLLOWED))

        if self._overruns.get(place.path, 0) < _MAX_OVERRUNS:
            self._ask(place, bounded)

    def _wanted(
        self, paths: list[str], kind: Callable[[Rule], bool]
    ) -> Iterator[tuple[Module, str]]:
        for path in paths:
            words = list(self.prefilter.wanted(path, kind))
            if module := self.files.module(path) if words else None:
                yield from ((module, word) for word in words)

    def _sites(self, paths: list[str], kind: Callable[[Rule], bool]) -> Iterator[Site]:
        seen: set[ir.Expr] = set()
        for home, word in self._wanted(paths, lambda rule: kind(rule) and not rule.shape):
            for module, name in self._spellings(home, word):
                nodes: list[ir.Call | ir.Class] = [
                    *module.calls_named(name, self._spans.get(module.path))
                ]
                for node in nodes + module.classes_extending(name):
                    if node not in seen:
                        seen.add(node)
                        yield Site(
                            node,
                            module.place(node.at if isinstance(node, ir.Call) else node.scope.at),
                        )

    def _spellings(self, module: Module, word: str) -> Iterator[tuple[Module, str]]:
        """The API's own name, its aliases, and those in the files that it is re-exported to."""
        names = [word, *module.aliases_of(word)]
        for name in names:
            yield module, name
            if module.only_passes_on(name) and self._is_from_library(module, name):
                for user in self.files.modules(self.ev.imports.users_of(module.path, name, False)):
                    yield from ((user, alias) for alias in (name, *user.aliases_of(name)))

    def _is_from_library(self, module: Module, name: str) -> bool:
        self.ev.begin_question()
        values = self.ev.within(_SHAPE_STEPS, lambda: variables.defined_in(self.ev, module, name))
        return any(isinstance(value, Symbol) for value, _ in values or ())

    def _literals(self, paths: list[str]) -> Iterable[tuple[ir.MapOf | ir.Call, Place]]:
        return {
            literal: module.place(literal.at)
            for module, word in self._wanted(paths, lambda rule: bool(rule.shape))
            for rule in self.rules.by_word[word]
            if rule.shape
            for literal in module.literals_with_key(word, rule.shape[word])
        }.items()

    def _method_calls(
        self, paths: list[str], meanings: tuple[str, ...]
    ) -> Iterator[tuple[ir.Call, Rule]]:
        def means(rule: Rule) -> bool:
            return bool(rule.methods) and any(meaning in rule.data for meaning in meanings)

        for module, word in self._wanted(paths, means):
            for call in module.calls_named(word, self._spans.get(module.path)):
                if isinstance(call.callee, ir.Get):
                    yield from ((call, rule) for rule in self.rules.for_method(word) if means(rule))

    def _assignments(self, paths: list[str]) -> Iterator[Assignment]:
        for path in paths:
            data = self.files.sources.searchable(path)
            for field in self.rules.tool_fields if self.prefilter.may_matter(data) else ():
                if may_write(data, field) and (module := self.files.module(path)):
                    yield from assignments_in(module, field)

    def _names_servers(self, site: Site) -> bool:
        word = ir.last_name(site.node.callee) if isinstance(site.node, ir.Call) else None
        return any("named" in rule.data for rule in self.rules.by_word.get(word or "", ()))

    def _made(self, site: Site) -> list[tuple[External, Way]]:
        """The library calls that a site makes."""
        ev, node = self.ev, site.node
        frame = ev.open_frame(node.scope)
        if isinstance(node, ir.Call):
            if all(isinstance(v, Closure | ClassValue) for v, _ in ev.values(node.callee, frame)):
                return []
            return [
                (v, w)
                for v, w in ev.values(node, frame)
                if isinstance(v, External) and v.call is node
            ]
        instances: Results = []
        for owner, _ in ev.values(node, frame):
            assert isinstance(owner, ClassValue)
            if any(
                self.rules.is_library(getattr(base, "module", ""))
                for base in members.ancestry(ev, owner)
            ):
                instances += callers.instances_of(ev, owner) or [
                    (Instance(owner, None, None, None), Way({}))
                ]
        return [
            made for value, way in instances for made in joined(self.flow.library_calls(value), way)
        ]

    def _live(self, node: ir.Call | ir.MapOf, found: Connections) -> Connections:
        """Those that the site's own branch allows. Code that looks dead is still reported."""
        if node.guard is None or not any(way.picks for _, way in found):
            return found
        ways = branches.ways_into(
            self.ev, list(branches.chain(node.guard)), self.ev.open_frame(node.scope)
        )
        return [(c, own) for c, own in found if any(own.agrees(way) for way in ways)] or found

    def _connect(self, site: Site) -> None:
        for made, way in self._made(site):
            rules = [rule for rule in self.flow.rules_for(made) if rule.connects]
            found = self._live(made.call, joined(self.flow.made_by(made), way))
            owner = next((r for r in rules if "class_is_agent" in r.data.get("server", ())), None)
            agent = agents.class_agent(made.call, owner) if owner else None
            if found:
                self._connected.setdefault(made.call.scope.module.path, []).append(made.call.at)
            for connection, both in found:
                self.flow.by_name.setdefault(connection.sighting.name, []).append(
                    (connection, both)
                )
                self.outcome.add(connection, (*both.trace, site.place), agent)
            if any(rule.server and "known_only" not in rule.data["server"] for rule in rules):
                self.outcome.clients.setdefault(site.place.path, site.place.line)
                for held, both in self.flow.attached_to(made) if not found else ():
                    if isinstance(held, Connection):
                        self.outcome.add(held, both.trace, None)

    def _give_up(self, site: Site) -> None:
        """Every matched site yields a result, if only `dynamic`."""

        def unknown() -> None:
            for made, _ in self._made(site)[:1] if isinstance(site.node, ir.Call) else ():
                for rule in [rule for rule in self.flow.rules_for(made) if rule.connects][:1]:
                    reader = Reader(self.flow, rule, None, site.place, None)
                    for connection, _ in reader.unknown("a value that could not be followed"):
                        self.outcome.add(connection, (), None)

        self._ask(site.place, unknown)

    def _shape(self, literal: ir.MapOf | ir.Call, place: Place) -> None:
        """A literal is followed to its function's callers only once it names a server."""
        pairs = literal.pairs if isinstance(literal, ir.MapOf) else literal.keywords
        at, frame = (
            literal.at if isinstance(literal, ir.MapOf) else -1,
            self.ev.open_frame(literal.scope),
        )
        found = self.flow.shaped(Map(pairs, calls.uncalled(frame), at), place)
        if found and frame.parent is not None:
            followed = self.ev.within(
                _SHAPE_STEPS, lambda: self.flow.shaped(Map(pairs, frame, at), place)
            )
            found = found if followed is None else self._live(literal, followed)
        self.ev.step(len(found))
        for connection, way in found:
            self._connected.setdefault(place.path, []).append(literal.at)
            self.outcome.add(connection, way.trace, None)

    def _attribute(self, site: Site) -> None:
        for made, way in self._made(site):
            rule = next((rule for rule in self.flow.rules_for(made) if rule.agent), None)
            handed = joined(agents.handed_to(self.flow, made), way) if rule else []
            for agent, named in (
                agents.agents_made(self.flow, made, rule) if rule and handed else ()
            ):
                assert isinstance(agent, HeldAgent)
                self._hand(agent.site, [(v, w) for v, w in handed if w.agrees(named)])

    def _hand(self, agent: AgentSite, handed: Results) -> None:
        placed = {
            c.sighting.tools for c, _ in handed if isinstance(c, Connection) and not c.is_doubtful
        }
        self.ev.step(len(handed))
        for held, way in handed:
            if isinstance(held, Connection) and held.is_doubtful:
                if held.sighting.tools not in placed:
                    self.outcome.diagnostics.append(
                        Diagnostic("ambiguous-tool", *agent.place, _AMBIGUOUS)
                    )
            elif isinstance(held, Connection):
                self.outcome.add(held, (*way.trace, agent.place), agent)
            elif isinstance(held, HeldAgent) and held.site != agent:
                self.outcome.delegations.add((agent, held.site))

    def _tool(self, call: ir.Call, rule: Rule) -> None:
        assert isinstance(call.callee, ir.Get)
        frame = self.ev.open_frame(call.scope)
        given = Given(calls.arguments_of(call, frame), rule.signature)
        names = [
            n for n in texts(self.ev, given, rule.selectors("tool", "name")) if not has_hole(n[0])
        ]
        if not names:
            return
        held: Results = []
        for receiver, way in self.ev.values(call.callee.owner, frame):
            method = members.get(self.ev, receiver, getattr(call.callee.key, "value", None))
            # The repository's own method of that name is a wrapper, and has its own call inside.
            if not any(isinstance(value, Closure) for value, _ in method):
                held += joined(self.flow.held_by(receiver), way)
        for agent, way in list(held):
            if isinstance(agent, HeldAgent) and isinstance(agent.holds, External):
                held += joined(agents.handed_to(self.flow, agent.holds), way)
        connections = [(c, way) for c, way in held if isinstance(c, Connection)]
        for name, way in names if connections else ():
            servers = [
                text
                for text, _ in joined(texts(self.ev, given, rule.selectors("tool", "server")), way)
            ]
            for connection, _ in joined(connections, way):
                self.outcome.add_tool(connection, name, servers, place_of(call))
