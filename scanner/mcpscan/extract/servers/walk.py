"""The forward walk from a tool's handler, through the repository's functions, to library calls.

A function is summarised once for each thing that it is given and that its calls depend on. A tool's
effects are those of the summaries that its handler's summary leads to.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import partial

from mcpscan.evaluate import classes
from mcpscan.evaluate.choices import DIRECT, Choices
from mcpscan.evaluate.running import constructor_of
from mcpscan.evaluate.values import (
    Arguments,
    ClassValue,
    Closure,
    Frame,
    Instance,
    Lazy,
    Map,
    Member,
    Results,
    Seq,
    Symbol,
    Value,
    arguments,
    arguments_of,
    later,
    ready,
)
from mcpscan.extract.servers import contents, library_calls
from mcpscan.extract.servers.activation import Activation
from mcpscan.extract.servers.bodies import Body, functions_in, names_function
from mcpscan.extract.servers.callees import Callees, Resolver
from mcpscan.extract.servers.contents import OTHER, Content, either, is_marked
from mcpscan.extract.servers.dispatch import Branches
from mcpscan.extract.servers.indirect_calls import invoked, registers_tool
from mcpscan.extract.servers.project import MAX_CALLEE_STEPS, Project, is_made_up
from mcpscan.extract.servers.sameness import Sameness, by_place
from mcpscan.extract.servers.steering import CallContents
from mcpscan.languages import ir
from mcpscan.model.definitions import Effect

MAX_TOOL_STEPS = 15_000
# Beyond that, a project's tools draw on a common store, to which each adds. The first walks cost
# the most, since what they finish the later ones get for free.
_SPARE_STEPS, _MOST_SPARE_STEPS = 1_500, 60_000
# Past that many steps, the walk still finishes the functions this near to the handler.
_NEAR = 3
MAX_DEPTH = 60
_MAY_GIVE_FUNCTIONS = (ir.Function, ir.Name, ir.Get, ir.MapOf, ir.ListOf)


@dataclass(eq=False)
class Summary:
    function: ir.Scope | None = None
    receiver: Value = None
    # Whether the function is given anything of the tool's arguments.
    has_argument: bool = False
    # Each with the call that has it.
    effects: dict[Effect, ir.Call] = field(default_factory=dict)
    callees: set[Summary] = field(default_factory=set)
    returned: Content = OTHER
    # Whether one of its calls leads to code that is not known, or a limit ended the walk.
    is_cut: bool = False
    is_over_limit: bool = False
    # The arguments that decided one of its calls, by position or keyword.
    consulted: dict[Hashable, Lazy] = field(default_factory=dict)
    # False if it holds only for the tool that it was made for.
    is_shared: bool = True

    def reached(self) -> list[Summary]:
        found, seen = [self], {self}
        for summary in found:
            found += summary.callees - seen
            seen |= summary.callees
        return found


@dataclass(eq=False)
class _Running:
    activation: Activation
    branches: Branches
    summary: Summary
    closures_run: set[ir.Scope] = field(default_factory=set)
    callees: dict[ir.Call, Callees] = field(default_factory=dict)


class Walker:
    def __init__(self, project: Project) -> None:
        self._project, self._ev, self._rules = project, project.ev, project.effects
        self._resolver, self._same = Resolver(project, self._kept), Sameness(project)
        self._summaries: dict[Hashable, list[Summary]] = {}
        self._tools_own: dict[Hashable, list[Summary]] = {}
        self._bodies: dict[ir.Scope, Body] = {}
        # The classes that have no constructor of their own.
        self._records: set[ClassValue] = set()
        self._running: dict[Frame, _Running] = {}
        self._choices, self._ways, self._last_step = DIRECT, [DIRECT], 0
        self._spare_steps, self._is_dispatched = 0, False

    def expect(self, tools: int) -> None:
        self._spare_steps = min(tools * _SPARE_STEPS, _MOST_SPARE_STEPS)

    def walk(
        self, handler: Closure, args: Arguments, given: CallContents, choices: Choices
    ) -> Summary:
        """`choices` picks this tool's values from those of the loop or helper that adds it."""
        self._choices, self._ways = choices, [DIRECT]
        allowed = self._project.steps + MAX_TOOL_STEPS
        self._last_step = allowed + self._spare_steps
        self._running, self._tools_own = {}, {}
        self._is_dispatched = any(map(contents.holds_tool_name, given.positional))
        self._ev.focus_on(handler)
        summary = self._summary(handler, args, given)
        self._spare_steps = max(0, self._last_step - max(allowed, self._project.steps))
        return summary

    def _kept(self, results: Results) -> list[Value]:
        if not any(via.picks for _, via in results):
            return list(dict.fromkeys(value for value, _ in results))
        own = [r for r in results if r[1].agrees(self._choices)]
        if len(own) < len(results):
            for running in self._running.values():
                running.summary.is_shared = False
        return list(dict.fromkeys(v for v, c in own if any(map(c.agrees, self._ways))))

    def _summary(self, function: Closure, args: Arguments, passed: CallContents) -> Summary:
        scope = function.scope.filled()
        for running in self._running.values():
            if (
                running.activation.scope is scope
                and running.activation.frame.parent is function.parent
            ):
                return running.summary
        if len(self._running) >= MAX_DEPTH:
            return Summary(is_cut=True, is_over_limit=True)
        given = self._bound(scope, passed)
        key = self._same.identity(function, is_rough=True), tuple(given.items())
        lazies = by_place(args)
        for known in self._summaries.get(key, []) + self._tools_own.get(key, []):
            if self._holds_for(known, function.this, lazies):
                for running in () if known.is_shared else self._running.values():
                    running.summary.is_shared = False
                return known
        summary = Summary(scope, function.this)
        frame = Frame(scope, function.parent, self._watched(args, summary), function.this)
        outer = self._running.get(function.parent)
        if outer:
            outer.closures_run.add(scope)
        if scope not in self._bodies:
            self._bodies[scope] = Body(scope, self._rules)
        body, around = self._bodies[scope], outer.activation if outer else None
        activation = Activation(frame, body, given, around, self._rules, self._call, self._got)
        summary.has_argument = activation.is_marked
        outcomes = partial(self._outcomes, frame)
        branches = Branches(activation, outcomes, self._rules, self._is_dispatched)
        running = self._running[frame] = _Running(activation, branches, summary)
        for call in body.calls:
            if call not in body.idle:
                self._follow(running, call)
        summary.returned = activation.returned()
        del self._running[frame]
        (self._summaries if summary.is_shared else self._tools_own).setdefault(key, []).append(
            summary
        )
        return summary

    def _bound(self, scope: ir.Scope, passed: CallContents) -> dict[ir.Expr | None, Content]:
        """Each parameter's content. Empty if none holds anything of the tool's."""
        given: dict[ir.Expr | None, Content] = {None: passed.receiver if scope.owner else OTHER}
        keywords = dict(passed.keywords)
        for parameter in scope.parameters:
            if parameter.rest == "map":
                given[parameter] = contents.fields_of(keywords, passed.rest)
            elif parameter.rest == "list":
                given[parameter] = contents.items_of(
                    passed.positional[parameter.index :] or [passed.rest]
                )
            elif self._rules.never_text.match(parameter.written_type):
                given[parameter] = OTHER
            elif parameter.index is not None and parameter.index < len(passed.positional):
                given[parameter] = passed.positional[parameter.index]
            else:
                given[parameter] = keywords.pop(parameter.name, passed.rest)
        return given if any(map(is_marked, given.values())) else {}

    def _watched(self, args: Arguments, summary: Summary) -> Arguments:
        """The same arguments, which note in the summary that they were looked at."""

        def watched(at: Hashable, lazy: Lazy) -> ir.Expr:
            def consult() -> Results:
                summary.consulted[at] = lazy
                return self._ev.values(*lazy)

            expr = later(consult)[0]
            return ir.Spread(expr) if isinstance(lazy[0], ir.Spread) else expr

        lazies, named = by_place(args), args.keywords
        exprs = iter([watched(at, lazy) for at, lazy in lazies.items()])
        positional = Seq([(next(exprs), frame) for _, frame in args.positional.items])
        pairs = [pair._replace(value=next(exprs)) for pair in named.pairs]
        return Arguments(positional, Map(pairs, named.frame))

    def _holds_for(self, known: Summary, receiver: Value, lazies: dict[Hashable, Lazy]) -> bool:
        return all(
            self._same.of_arguments(old, lazies.get(at))
            for at, old in list(known.consulted.items())
        ) and self._same.of_values(known.receiver, receiver)

    def _outcomes(self, frame: Frame, test: ir.Expr) -> Results:
        results = (
            self._project.bounded(lambda: self._ev.values(test, frame), MAX_CALLEE_STEPS) or []
        )
        self._kept(results)
        return [result for result in results if result[1].agrees(self._choices)]

    def _follow(self, running: _Running, call: ir.Call) -> None:
        """What a call is given is worked out only if it leads somewhere, or its result does."""
        activation, body = running.activation, running.activation.body
        if call in body.handing_over:
            activation.content(call)
        elif self._resolver.is_quiet(call.callee, activation.frame):
            body.idle.add(call)
        elif callees := self._callees(running, call):
            if self._may_act(callees):
                activation.content(call)
            elif callees.is_found and call.callee in self._resolver.fixed:
                body.idle.add(call)

    def _may_act(self, callees: Callees) -> bool:
        bodies = (self._bodies.get(function.scope) for function in callees.functions)
        return (
            bool(callees.rules)
            or not all(body and body.is_idle for body in bodies)
            or not all(of in self._records for of in callees.classes)
        )

    def _callees(self, running: _Running, call: ir.Call) -> Callees | None:
        """None in a branch that is not taken, and past the limit."""
        ways = running.branches.ways_into(call.guard)
        if not ways or call in running.callees:
            return running.callees.get(call)
        activation, summary = running.activation, running.summary
        self._project.steps += 1
        if self._project.steps > self._last_step and len(self._running) > _NEAR:
            summary.is_cut = summary.is_over_limit = True
            summary.is_shared = False
            return None
        self._ways = ways
        callees = running.callees[call] = self._resolver.of_call(
            call, activation.frame, lambda: is_marked(activation.receiver(call))
        )
        self._ways = [DIRECT]
        summary.is_cut |= not callees.is_found
        return callees

    def _call(self, activation: Activation, call: ir.Call) -> Content:
        running = self._running.get(activation.frame)
        callees = self._callees(running, call) if running else None
        if running is None or callees is None:
            return OTHER
        passed, results = activation.passed(call), None
        if callees.is_own or callees.rules:
            args = arguments_of(call, activation.frame)
            results = self._run(
                running, call, callees, *invoked(self._rules, call, callees, args, passed)
            )
        hands_over = call in activation.body.handing_over
        returned = self._callbacks(running, call, callees, passed) if hands_over else []
        if results is None:
            return library_calls.result(self._rules, call, passed, returned)
        return either(results)

    def _got(self, owner: Content, name: str) -> Content:
        """What a property of that name makes of the object's fields."""
        getters = self._project.getters_named(name)
        return either(
            self._summary(g, arguments(), CallContents(owner, ())).returned for g in getters
        )

    def _run(
        self,
        running: _Running,
        call: ir.Call,
        callees: Callees,
        args: Arguments,
        passed: CallContents,
    ) -> list[Content]:
        results: list[Content] = []
        functions = list(callees.functions)
        for of in callees.classes:
            constructor = self._constructor(Instance(of, args, call, running.activation.frame))
            if constructor is None:
                results.append(self._record(of, passed))
            else:
                functions.append(constructor)
        for function in functions:
            callee = self._summary(function, args, passed)
            running.summary.callees.add(callee)
            results.append(callee.returned)
        for rule in callees.rules:
            effects = library_calls.effects(self._project, rule, call, args, passed)
            running.summary.effects |= dict.fromkeys(effects, call)
        return results

    def _constructor(self, instance: Instance) -> Closure | None:
        if instance.of in self._records:
            return None
        found = self._project.bounded(lambda: [constructor_of(self._ev, instance)])
        if found == [None]:
            self._records.add(instance.of)
        return found[0] if found else None

    def _record(self, of: ClassValue, passed: CallContents) -> Content:
        """An instance of a class that has no constructor of its own."""
        if not any(
            map(is_marked, [*passed.positional, *dict(passed.keywords).values(), passed.rest])
        ):
            return OTHER
        names = self._project.bounded(lambda: classes.field_names(self._ev, of))
        if not names and passed.positional:
            return passed.positional[0]
        fields = dict(zip(names or (), passed.positional, strict=False)) | dict(passed.keywords)
        return contents.fields_of(fields, passed.rest)

    def _callbacks(
        self, running: _Running, call: ir.Call, callees: Callees, passed: CallContents
    ) -> list[Content]:
        """Runs the functions that a call is given, and returns what they return."""
        activation, frame = running.activation, running.activation.frame
        name, returned = ir.last_name(call.callee), list[Content]()
        if registers_tool(self._project.rules, name, callees):
            return returned
        schedules = not callees.is_own and (name in self._rules.schedulers or is_made_up(name))
        for index, expr in enumerate([*call.args, *(pair.value for pair in call.keywords)]):
            if not isinstance(expr, _MAY_GIVE_FUNCTIONS):
                schedules &= index < 1
                continue
            literals = functions_in(expr, in_maps=not callees.is_own)
            unrun = (f.scope for f in literals if f.scope not in running.closures_run)
            found = Callees([Closure(scope, frame) for scope in unrun])
            is_named = schedules or (not callees.is_own and names_function(frame.scope, expr))
            if isinstance(expr, ir.Name | ir.Get) and is_named:
                found = replace(self._resolver.callees(expr, frame, lambda: True), classes=[])
            if found.functions or found.rules:
                args, handed = self._handed(call, index, frame, callees, passed)
                if isinstance(expr, ir.Get):
                    handed = handed._replace(receiver=activation.content(expr.owner))
                returned += self._run(running, call, found, args, handed)
                schedules = False
            # The function comes first, or after an executor.
            schedules &= index < 1
        return returned

    def _handed(
        self, call: ir.Call, index: int, frame: Frame, callees: Callees, passed: CallContents
    ) -> tuple[Arguments, CallContents]:
        """What a callback gets: the arguments after it, else something of the call's receiver."""
        if ir.last_name(call.callee) in self._rules.schedulers and (
            call.args[index + 1 :] or call.keywords
        ):
            args = arguments_of(call, frame)
            rest = Arguments(Seq(args.positional.items[index + 1 :]), args.keywords)
            return rest, passed._replace(receiver=OTHER, positional=passed.positional[index + 1 :])
        element = contents.member(passed.receiver, None)
        if callees.libraries:
            part = ready(Member(callees.libraries[0]))
        elif isinstance(call.callee, ir.Get):
            part = (ir.Each(call.callee.owner), frame)
        else:
            part = ready(Symbol("", ("callback",)))
        return arguments(part, part, part), CallContents(OTHER, (element,))
