"""Asks the questions for one batch of files: connections, then agents, then tool calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from mcpscan.evaluate import branches, running
from mcpscan.evaluate.choices import Pairing, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.questions import Questions
from mcpscan.evaluate.values import NOT_FOLLOWED, External, Map, Symbol
from mcpscan.extract.clients import agents
from mcpscan.extract.clients.attribution import Attribution
from mcpscan.extract.clients.candidates import Prefilter
from mcpscan.extract.clients.configured import Configured
from mcpscan.extract.clients.connections import Reader
from mcpscan.extract.clients.flow import Flow
from mcpscan.extract.clients.found import Connection, Connections
from mcpscan.extract.clients.inferred.deliveries import is_put_to_use
from mcpscan.extract.clients.inferred.search import Search
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.extract.clients.sites import Site, library_calls, sites_of
from mcpscan.index.modules import Spelling
from mcpscan.index.reach import Reach
from mcpscan.languages import ir
from mcpscan.model.records import DYNAMIC, Place
from mcpscan.rulebook.code_rules import Rule

# Sealing, judging and writing out one connection take about as long as this many steps.
_STEPS_TO_REPORT = 40


class Batch:
    def __init__(self, ev: Evaluator, prefilter: Prefilter, configured: Configured) -> None:
        self.ev, self.prefilter, self.rules = ev, prefilter, prefilter.rules
        self.questions, self.outcome = Questions(ev), Outcome()
        self.flow = Flow(ev, self.rules, configured)
        # By file: the offsets at which connections are made.
        self._connected: dict[str, list[int]] = {}

    def run(self, paths: list[str]) -> Outcome:
        ask = self.questions.ask
        sites = sites_of(self.ev, self.questions, self._spellings(paths, lambda r: not r.shape))
        literals = self._literals(paths)
        homes = {*(site.place.path for site in sites), *(place.path for _, place in literals)}
        self.flow.reach = Reach(self.ev.index, homes)
        attribution = Attribution(self.flow, self.prefilter, self.questions, self.outcome)
        attribution.record_later_calls(sites)
        # Servers named in code may be defined by the other sites.
        for site in sorted(sites, key=self._names_servers):
            if not ask(site.place, partial(self._connect, site)):
                self._give_up(site)
        for literal, place in literals:
            ask(place, partial(self._shape, literal, place))
        search = Search(self.flow, self.questions, self.outcome)
        for module in self.ev.modules.each(filter(self.prefilter.may_infer, paths)):
            search.run(module)
        attribution.run(self._connected)
        self.outcome.diagnostics += self.questions.diagnostics
        return self.outcome

    def _spellings(self, paths: list[str], kind: Callable[[Rule], bool]) -> Iterator[Spelling]:
        for path in paths:
            words = list(self.prefilter.connecting_words(path, kind))
            if module := self.ev.modules.module(path) if words else None:
                yield from ((module, word) for word in words)

    def _literals(self, paths: list[str]) -> Iterable[tuple[ir.MapOf | ir.Call, Place]]:
        return {
            literal: module.place(literal.at)
            for module, word in self._spellings(paths, lambda rule: bool(rule.shape))
            for rule in self.rules.by_word[word]
            if rule.shape
            for literal in module.literals_with_key(word, rule.shape[word])
        }.items()

    def _names_servers(self, site: Site) -> bool:
        return any("named" in rule.data for rule in self._rules_by_name(site))

    def _rules_by_name(self, site: Site) -> list[Rule]:
        word = ir.last_name(site.node.callee) if isinstance(site.node, ir.Call) else None
        return self.rules.by_word.get(word or "", [])

    def _live(self, node: ir.Call | ir.MapOf, found: Connections) -> Connections:
        """Those that the site's own branch allows. Code that looks dead is still reported."""
        if node.guard is None or not any(via.picks for _, via in found):
            return found
        guards, frame = list(branches.chain(node.guard)), self.ev.open_frame(node.scope)
        routes = Pairing([(None, via) for via in branches.routes_into(self.ev, guards, frame)])
        return [(connection, via) for connection, via in found if routes.agreeing(via)] or found

    def _connect(self, site: Site) -> None:
        for made, via in library_calls(self.ev, site):
            rules = [rule for rule in self.flow.rules_for(made) if rule.connects]
            found = self._live(made.call, joined(self.flow.made_by(made), via))
            owner = next((r for r in rules if "class_is_agent" in r.data.get("server", ())), None)
            agent = agents.class_agent(made.call, owner) if owner else None
            if found:
                self._note(made.call)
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
            self.ev.step(_STEPS_TO_REPORT * len(found))

    def _note(self, node: ir.Call | ir.MapOf) -> None:
        self._connected.setdefault(node.scope.module.path, []).append(node.at)

    def _give_up(self, site: Site) -> None:
        """What was found stays, and a `dynamic` stands for what was not."""
        ev, node = self.ev, site.node

        def add_unknown() -> None:
            written = [node.callee] if isinstance(node, ir.Call) else node.bases
            frame = running.summary_frame(ev, node.scope)
            for callee, _ in (result for name in written for result in ev.values(name, frame)):
                origin = callee.origin if isinstance(callee, Symbol | External) else None
                rules = self.rules.matching(origin.module, origin.names) if origin else []
                for rule in [rule for rule in rules if rule.connects and not rule.agent][:1]:
                    reader = Reader(self.flow, rule, None, site.place, None)
                    transport = rule.server.transport if rule.server else None
                    for connection, _ in reader.unknown(NOT_FOLLOWED, transport):
                        self.outcome.add(connection, (), None)

        # It has a budget of its own, since the file's may be spent.
        Questions(ev).ask(site.place, add_unknown)

    def _shape(self, literal: ir.MapOf | ir.Call, place: Place) -> None:
        """A literal is followed to its function's callers only once it names a server."""
        pairs = literal.pairs if isinstance(literal, ir.MapOf) else literal.keywords
        at = literal.at if isinstance(literal, ir.MapOf) else -1
        frame, summary = (
            self.ev.open_frame(literal.scope),
            running.summary_frame(self.ev, literal.scope),
        )
        found = self.flow.shaped(Map(pairs, summary, at), place)
        is_unknown = all(connection.sighting.identity == DYNAMIC for connection, _ in found)
        if found and is_unknown and not is_put_to_use(self.ev, literal):
            return
        if found and frame is not summary:
            followed = partial(self.flow.shaped, Map(pairs, frame, at), place)
            found = self._live(literal, self.ev.attempt(followed, found))
        self.ev.step(len(found))
        for connection, via in found:
            self._note(literal)
            self.outcome.add(connection, via.trace, None)
