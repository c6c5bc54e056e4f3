"""What a call in a tool's code may run: the repository's functions, or a library's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from mcpscan.evaluate import running
from mcpscan.evaluate.arguments import counts_agree
from mcpscan.evaluate.choices import joined
from mcpscan.evaluate.limits import MAX_DETAIL_STEPS
from mcpscan.evaluate.values import (
    CALLED,
    ClassValue,
    Closure,
    External,
    Frame,
    Instance,
    Member,
    ModuleValue,
    Partial,
    Results,
    Symbol,
    Value,
    call_chain,
    is_absent,
    is_hole,
    only,
    origin_of,
)
from mcpscan.extract.servers.candidates import narrowed
from mcpscan.extract.servers.names import snake_case
from mcpscan.extract.servers.project import MAX_CALLEE_STEPS, MAX_DATA_STEPS, Project, is_made_up
from mcpscan.languages import ir
from mcpscan.rulebook.effects import EffectRule

# With more methods of one name than this, the name does not tell which is called.
_MAX_NAMESAKES = 8
_MAX_WRAPPERS = 4
_CLIENT_NAME = re.compile(r"(?:client|session|connection|collection|(?:^|_)(?:api|conn|db|http))$")
_TEXT_TYPES = ("str", "string")
Keep = Callable[[Results], list[Value]]


@dataclass
class Callees:
    functions: list[Closure] = field(default_factory=list)
    classes: list[ClassValue] = field(default_factory=list)
    # The library functions, and the rules for them.
    libraries: list[Value] = field(default_factory=list)
    rules: list[EffectRule] = field(default_factory=list)
    # Whether it may be a library's function that no rule knows.
    is_foreign: bool = False
    # Whether it may be something else that was not found.
    is_unknown: bool = False
    # Whether that is a function which it calls by reflection, so that its own name says nothing.
    reflects: bool = False

    @property
    def is_own(self) -> bool:
        return bool(self.functions or self.classes)

    @property
    def is_found(self) -> bool:
        return not (self.is_unknown or self.is_foreign)

    @property
    def is_library_call(self) -> bool:
        """A library's type is not enough, since it may be that of a function or an interface."""
        is_named = all(isinstance(value, Symbol) for value in self.libraries)
        is_settled = bool(self.libraries) and not (self.is_own or self.is_unknown)
        return is_settled and (is_named or bool(self.rules))


def callables(project: Project, value: Value, depth: int = 0) -> Results:
    """The value, or the functions that it wraps, as `promisify(exec)` and `f.bind(x)` do."""
    ev, invokers = project.ev, project.effects.invokers
    inner: Results = []
    if isinstance(value, Partial):
        inner = only(value.function)
    elif isinstance(value, ModuleValue):
        inner = [r for r in ev.get(value, ir.DEFAULT_EXPORT) if r[0] is not value]
    elif isinstance(value, Instance):
        inner = [r for name in invokers for r in ev.get(value, name) if isinstance(r[0], Closure)]
    elif isinstance(value, Member) and value.key in invokers:
        wrapped = callables(project, value.owner, depth + 1) if depth < _MAX_WRAPPERS else []
        inner = [result for result in wrapped if isinstance(result[0], Closure)]
    elif isinstance(value, External) and not _has_effect(project, value.callee):
        passed = [r for item in value.args.positional.items for r in ev.values(*item)]
        inner = [r for r in passed if isinstance(r[0], Closure | Partial) or _is_named(r[0])]
    if depth >= _MAX_WRAPPERS:
        inner = []
    found = [r for item, via in inner for r in joined(callables(project, item, depth + 1), via)]
    return found or only(value)


def _has_effect(project: Project, function: Value) -> bool:
    """Such a one wraps nothing, and its arguments, often URLs, are costly to evaluate."""
    return isinstance(function, Symbol) and bool(
        project.effects.named(function.module, function.names)
    )


def _is_named(value: Value) -> bool:
    """A library's function or method, rather than what one returned."""
    return isinstance(value, Symbol | Member) and value.origin is not None


def _may_be_path(value: Value) -> bool:
    """A path object is kept as text. One that is known by its type comes from `pathlib`."""
    origin = origin_of(value)
    return (
        origin.module in ("", "pathlib") if origin else isinstance(value, str | Member | External)
    )


def _is_global(callee: ir.Expr, frame: Frame) -> bool:
    """Whether it is a top-level name or a part of one, and so the same in every call."""
    while isinstance(callee, ir.Get) and isinstance(callee.key, ir.Const):
        callee = callee.owner
    return isinstance(callee, ir.Name) and not any(
        scope.parent and callee.id in scope.filled().bindings for scope in frame.scope.outwards()
    )


def _names_client(callee: ir.Expr) -> bool:
    """As `session.get` and `client.Teams.Add` do. They get a longer search than `row.get`."""
    while isinstance(callee, ir.Get):
        callee = callee.owner
        if _CLIENT_NAME.search(snake_case(ir.last_name(callee) or "")):
            return True
    return False


def _is_on_receiver(callee: ir.Expr, frame: Frame) -> bool:
    """`this.map(…)` is the class's own method, though a list has one of that name."""
    owner = callee.owner if isinstance(callee, ir.Get) else None
    scope: ir.Scope | None = frame.scope
    while scope and isinstance(owner, ir.Name):
        if bindings := scope.filled().bindings.get(owner.id):
            return isinstance(bindings[0].value, ir.Receiver)
        scope = scope.parent
    return False


def _is_on_text(callee: ir.Expr, frame: Frame) -> bool:
    """Whether the receiver is a parameter that is declared as text, and never replaced."""
    owner = callee.owner if isinstance(callee, ir.Get) else None
    bindings = frame.scope.bindings.get(owner.id, ()) if isinstance(owner, ir.Name) else ()
    value = bindings[0].value if len(bindings) == 1 else None
    return isinstance(value, ir.Parameter) and value.written_type in _TEXT_TYPES and not value.rest


class Resolver:
    def __init__(self, project: Project, keep: Keep) -> None:
        self._project, self._ev, self._rules = project, project.ev, project.effects
        # Drops the values that belong to another tool of the same loop or helper.
        self._keep = keep
        self._by_types: dict[ir.Expr, Callees | None] = {}
        self._too_costly: set[ir.Expr] = set()
        self._named, self._of_client = cache(self._rules.named), cache(self._rules.of_client)
        # The callees that are the same in every run of their function.
        self.fixed: dict[ir.Expr, Callees] = {}

    def is_quiet(self, written: ir.Expr, frame: Frame) -> bool:
        """Whether a method's name is enough to tell that it has no effect."""
        name = ir.last_name(written) if isinstance(written, ir.Get) else None
        if name in self._rules.quiet and not _is_on_receiver(written, frame):
            return True
        return is_made_up(name) or (name in self._rules.common and _is_on_text(written, frame))

    def of_call(self, call: ir.Call, frame: Frame, is_argument: Callable[[], bool]) -> Callees:
        found = self.callees(call.callee, frame, is_argument, call)
        functions = narrowed(found.functions, call, self._ev.language.counts_arguments)
        return found if functions is found.functions else replace(found, functions=functions)

    def callees(
        self,
        written: ir.Expr,
        frame: Frame,
        is_argument: Callable[[], bool],
        call: ir.Call | None = None,
    ) -> Callees:
        """First by declared types, then by this call's own values, and last by the method's name.

        `is_argument`: the receiver is made from a tool's argument, so it is most likely plain data.
        """
        if self.is_quiet(written, frame):
            return Callees()
        if written not in self._by_types:
            general = running.summary_frame(self._ev, frame.scope)
            typed = self._by_types[written] = self._bounded(written, general, _all_values)
            if typed and (typed.is_library_call or (typed.is_found and _is_global(written, frame))):
                self.fixed[written] = typed
        if written in self.fixed:
            return self.fixed[written]
        typed = self._by_types[written]
        name = ir.last_name(written) if isinstance(written, ir.Get) else None
        if typed is None and self._is_on_data(written):
            # With the callers' values to evaluate as well, it only costs more.
            self._too_costly.add(written)
        exact = self._exactly(written, name, frame)
        if exact and exact.is_found:
            return exact
        for found in (exact, typed):
            if found and (found.is_own or found.rules):
                return replace(found, is_unknown=False)
        if any(found and found.is_foreign for found in (exact, typed)) and (
            rules := self._by_receiver(written)
        ):
            return Callees(rules=rules, is_foreign=True)
        for found in (exact, typed if name and name not in self._rules.invokers else None):
            if found and not found.is_unknown:
                return found
        if not name or any(found and found.reflects for found in (exact, typed)):
            return Callees(is_unknown=True)
        is_data = is_argument()
        guess = self._guessed(name, frame, is_data, call)
        if not (guess.is_own or guess.rules or is_data) and (rules := self._by_receiver(written)):
            return Callees(rules=rules, is_unknown=True)
        # A method of an object that a known library made is most likely that library's.
        guess.is_unknown &= not (any(c and c.libraries for c in (exact, typed)) or is_data)
        return guess

    def _by_receiver(self, written: ir.Expr) -> list[EffectRule]:
        """An object of no known class that the code calls a client is taken for one."""
        name = ir.last_name(written.owner) if isinstance(written, ir.Get) else None
        return self._rules.of_type(snake_case(name or "").title().replace("_", ""))

    def _exactly(self, written: ir.Expr, name: str | None, frame: Frame) -> Callees | None:
        """None if that is too costly, here or in an earlier call of the function."""
        if written in self._too_costly:
            return None
        if not name or name in self._rules.invokers:
            # A helper that wraps every tool's function has as many callers to be searched.
            question = partial(self._evaluated, written, frame, self._keep)
            exact = self._project.bounded(question, MAX_DETAIL_STEPS)
        else:
            exact = self._bounded(written, frame, self._keep)
        if exact is None:
            self._too_costly.add(written)
        return exact

    def _bounded(self, written: ir.Expr, frame: Frame, keep: Keep) -> Callees | None:
        steps = MAX_DATA_STEPS if self._is_on_data(written) else MAX_CALLEE_STEPS
        return self._project.bounded(partial(self._evaluated, written, frame, keep), steps)

    def _is_on_data(self, written: ir.Expr) -> bool:
        is_common = isinstance(written, ir.Get) and ir.last_name(written) in self._rules.common
        return is_common and not _names_client(written)

    def _evaluated(self, written: ir.Expr, frame: Frame, keep: Keep) -> Callees:
        found, name = Callees(), ir.last_name(written)
        if not isinstance(written, ir.Get) or name is None:
            for value in keep(self._ev.values(written, frame)):
                self._add(found, value, keep)
            return found
        owners = keep(self._ev.values(written.owner, frame))
        found.is_unknown = not owners or any(map(self._is_unknown, owners))
        for owner in (owner for owner in owners if not isinstance(owner, str)):
            methods = [value for value in keep(self._ev.get(owner, name)) if not is_absent(value)]
            found.is_unknown |= isinstance(owner, Instance) and not methods
            if (
                isinstance(owner, Instance)
                and owner.of.node.required_methods
                and all(map(is_hole, methods))
            ):
                # An interface that no class here implements stands for a library's object.
                found.rules += self._rules.of_type(owner.of.node.scope.name or "")
            for method in methods:
                self._add(found, method, keep)
        if not found.is_own and not found.rules and any(map(_may_be_path, owners)):
            found.rules += (r for r in self._rules.by_word.get(name, ()) if name in r.methods)
        return found

    def _is_unknown(self, value: Value) -> bool:
        if origin := origin_of(value):
            # What a built-in gives may be anything that was put in it.
            is_holder = not origin.module or self._rules.holders.hold(origin.dotted)
            # A type of the repository's own, such as an interface, says nothing of the object.
            is_holder |= origin.module.startswith(".")
            if not self._rules.handing_back.isdisjoint(origin.names):
                is_holder |= self._rules.inert.hold(origin.dotted)
            return (is_holder and not isinstance(value, Symbol)) or origin.names[:1] == ("this",)
        return is_hole(value) or is_absent(value) or isinstance(value, Member | External)

    def _add(self, found: Callees, callee: Value, keep: Keep) -> None:
        # With none left, it wraps functions only for other tools.
        for value in keep(callables(self._project, callee)) or [callee]:
            if isinstance(value, Closure):
                found.functions.append(value)
            elif isinstance(value, ClassValue):
                found.classes.append(value)
            elif self._invokes_unknown(value):
                found.is_unknown = found.reflects = True
            elif origin := origin_of(value):
                rules = self._rules_for(value, origin)
                found.libraries.append(value)
                found.rules += (rule for rule in rules if rule not in found.rules)
                is_known = rules or not origin.module or self._rules.known.hold(origin.dotted)
                found.is_foreign |= (
                    not is_known and origin.dotted.rpartition(".")[2] not in self._rules.common
                )
            elif isinstance(value, Member):
                found.is_unknown |= self._is_unknown(value.owner)
            else:
                found.is_unknown |= not is_absent(value)

    def _invokes_unknown(self, value: Value) -> bool:
        """As `reflect.ValueOf(f).Call(…)` does, where `f` was not found."""
        if not (isinstance(value, Member) and value.origin and value.key in self._rules.invokers):
            return False
        return isinstance(value.owner, External) and self._rules.inert.hold(value.origin.dotted)

    def _rules_for(self, value: Value, origin: Symbol) -> list[EffectRule]:
        names = tuple(name for name in origin.names if name != CALLED)
        # What a function returned is called like the module: `axios.create()(url)`.
        is_result = isinstance(value, External)
        if rules := self._named(origin.module, () if is_result else names):
            return rules
        last = names[-1] if names else ""
        is_method = isinstance(value, Member | External) or CALLED in origin.names
        if not origin.module or not (is_method or last[:1].islower()) or last in self._rules.quiet:
            return []
        makers = tuple(made.name or "" for made in call_chain(value)) or names[:-1]
        return self._of_client(origin.module, origin.dotted, makers if is_method else ())

    def _guessed(self, name: str, frame: Frame, is_argument: bool, call: ir.Call | None) -> Callees:
        """For an object of no known type: the methods of that name, the repository's first."""
        if name in self._rules.common:
            return Callees()
        methods = self._project.methods_named(name, frame.scope.module.path)
        if call and self._ev.language.counts_arguments:
            methods = [method for method in methods if counts_agree(call, method.scope)]
        if len(methods) > _MAX_NAMESAKES:
            return Callees(is_unknown=True)
        others = [method for method in methods if method.scope is not frame.scope]
        rules = [] if others or is_argument else list(self._imported_rules(name, frame))
        if not others and (rule := self._rules.by_own_name.get(name)):
            rules = rules or [rule]
        return Callees(others, rules=rules, is_unknown=not (others or rules))

    def _imported_rules(self, name: str, frame: Frame) -> Iterator[EffectRule]:
        imports = self._project.libraries_in(frame.scope.module.path)
        for rule in self._rules.by_word.get(name, ()):
            # The other kinds of effect are those of functions, which are known by their imports.
            if (
                rule.kind in ("database", "network")
                and name in rule.calls
                and any(map(rule.packages.hold, imports))
            ):
                yield rule


def _all_values(results: Results) -> list[Value]:
    return list(dict.fromkeys(value for value, _ in results))
