"""What a call in a tool's code may run: the repository's functions, or a library's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mcpscan.evaluate.choices import DIRECT, joined
from mcpscan.evaluate.core import Evaluator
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
    origin_of,
)
from mcpscan.extract.servers.project import Project
from mcpscan.languages import ir
from mcpscan.rulebook.effects import EffectRule

# With more methods of one name than this, the name does not tell which is called.
_MAX_NAMESAKES = 8
_MAX_WRAPPERS = 4
Keep = Callable[[Results], list[Value]]


class Callees(NamedTuple):
    functions: list[Closure]
    classes: list[ClassValue]
    # The library functions, and the rules for them.
    libraries: list[Value]
    rules: list[EffectRule]
    # Whether it may also be something whose effects are not known.
    is_unknown: bool


def callables(ev: Evaluator, value: Value, depth: int = 0) -> Results:
    """The value, or the functions that it wraps, as `promisify(exec)` and `f.bind(x)` do."""
    inner: Results = []
    if depth > _MAX_WRAPPERS:
        return []
    if isinstance(value, Partial):
        return callables(ev, value.function, depth + 1)
    if isinstance(value, ModuleValue):
        inner = [r for r in ev.get(value, ir.DEFAULT_EXPORT) if r[0] is not value]
    elif isinstance(value, Instance):
        inner = ev.get(value, "__call__")
    elif isinstance(value, Member) and value.key in ("bind", "call", "apply"):
        inner = [(value.owner, DIRECT)] if isinstance(value.owner, Closure) else []
    elif isinstance(value, External):
        if isinstance(value.callee, Member | Symbol) and _last(value.callee) == "bind":
            inner = [(_owner(value.callee), DIRECT)]
        else:
            passed = [r for item in value.args.positional.items for r in ev.values(*item)]
            inner = [r for r in passed if isinstance(r[0], Closure | Partial) or _is_named(r[0])]
    found = [r for item, choices in inner for r in joined(callables(ev, item, depth + 1), choices)]
    return found or [(value, DIRECT)]


def _last(value: Member | Symbol) -> Value:
    return value.key if isinstance(value, Member) else "".join(value.names[-1:])


def _owner(value: Member | Symbol) -> Value:
    return value.owner if isinstance(value, Member) else Symbol(value.module, value.names[:-1])


def _is_named(value: Value) -> bool:
    """A library's function or method, rather than what one returned."""
    return isinstance(value, Symbol | Member) and value.origin is not None


def _may_be_path(value: Value) -> bool:
    """A path object is kept as text. One that is known by its type comes from `pathlib`."""
    origin = origin_of(value)
    return (
        origin.module in ("", "pathlib") if origin else isinstance(value, str | Member | External)
    )


class Resolver:
    def __init__(self, project: Project, keep: Keep) -> None:
        self._project, self._ev, self._rules = project, project.ev, project.effects
        # Drops the values that belong to another tool of the same loop or helper.
        self._keep = keep

    def callees(self, written: ir.Expr, frame: Frame, is_argument: bool) -> Callees:
        """`is_argument`: the receiver is made from a tool's argument, so it is plain data."""
        found = Callees([], [], [], [], False)
        name = ir.last_name(written)
        if not isinstance(written, ir.Get) or name is None:
            values = self._keep(self._ev.values(written, frame))
            known = [self._add(found, value) for value in values]
            return found._replace(is_unknown=not all(known) and not is_argument)
        owners = self._keep(self._ev.values(written.owner, frame))
        if all(map(self._is_unknown, owners)):
            owners = [*self._project.declared_as(written.owner, frame)] or owners
        is_unknown = not owners
        for owner in owners:
            values = [] if isinstance(owner, str) else self._keep(self._ev.get(owner, name))
            known = [self._add(found, value) for value in values if not is_absent(value)]
            is_unknown |= not all(known)
            is_unknown |= self._is_unknown(owner) or (isinstance(owner, Instance) and not known)
        if not found.functions and not found.rules and any(map(_may_be_path, owners)):
            found.rules.extend(r for r in self._rules.by_word.get(name, ()) if name in r.methods)
        if not is_unknown or found.rules or found.functions:
            return found
        guess = self.guessed(name, frame, is_argument)
        # A method of a library that holds the repository's objects is most likely its own.
        return (
            guess._replace(is_unknown=False)
            if all(map(origin_of, owners)) and found.libraries and not self._is_foreign(found)
            else guess
        )

    def _is_foreign(self, found: Callees) -> bool:
        origins = filter(None, map(origin_of, found.libraries))
        return not all(self._rules.known.hold(origin.dotted) for origin in origins)

    def _is_unknown(self, value: Value) -> bool:
        if origin := origin_of(value):
            is_held = not isinstance(value, Symbol) and self._rules.holders.hold(origin.dotted)
            return is_held or origin.names[:1] == ("this",)
        return is_hole(value) or is_absent(value) or isinstance(value, Member | External)

    def _add(self, found: Callees, callee: Value) -> bool:
        """False if nothing is known of what it does."""
        is_known = True
        for value in self._keep(callables(self._ev, callee)):
            if isinstance(value, Closure):
                found.functions.append(value)
            elif isinstance(value, ClassValue):
                found.classes.append(value)
            elif origin := origin_of(value):
                found.libraries.append(value)
                rules = self._rules_for(value, origin)
                found.rules.extend(rules)
                is_known &= (
                    bool(rules) or not origin.module or self._rules.known.hold(origin.dotted)
                )
            elif isinstance(value, Member):
                is_known &= not self._is_unknown(value.owner)
            else:
                is_known &= is_absent(value)
        return is_known

    def _rules_for(self, value: Value, origin: Symbol) -> list[EffectRule]:
        names = tuple(name for name in origin.names if name != CALLED)
        # What a function returned is called like the module: `axios.create()(url)`.
        is_result = isinstance(value, External)
        if rules := self._rules.named(origin.module, () if is_result else names):
            return rules
        last = names[-1] if names else ""
        is_method = isinstance(value, Member | External) or CALLED in origin.names
        if not origin.module or not (is_method or last[:1].islower()) or last in self._rules.quiet:
            return []
        makers = [made.name or "" for made in call_chain(value)] or names[:-1]
        return self._rules.of_client(origin.dotted, makers if is_method else ())

    def guessed(self, name: str, frame: Frame, is_argument: bool) -> Callees:
        """For an object of no known type: the methods of that name, the repository's first."""
        found = Callees([], [], [], [], False)
        if name in self._rules.common:
            return found
        methods = self._project.methods_named(name)
        if len(methods) > _MAX_NAMESAKES:
            return found._replace(is_unknown=True)
        found.functions.extend(m for m in methods if m.scope is not frame.scope)
        if not is_argument and not found.functions:
            found.rules.extend(self._imported_rules(name, frame))
        return found._replace(is_unknown=not (found.functions or found.rules or is_argument))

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
