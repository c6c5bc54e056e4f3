"""What a function's code says, whoever calls it: its calls, and where its variables come from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mcpscan.evaluate.branches import chain
from mcpscan.extract.servers.project import is_made_up
from mcpscan.languages import ir
from mcpscan.rulebook.effects import EffectRules


class Sources(NamedTuple):
    """The expressions that a variable gets its content from, at one use of it."""

    bound: list[ir.Expr]
    # What calls may put in a variable that starts empty, as `decode(data, &x)` does.
    filled_from: list[ir.Expr] | None
    # What goes into the file that it names, as in `write(path, data)` or `open(path).write(data)`.
    written: list[ir.Expr]


class Body:
    def __init__(self, scope: ir.Scope, rules: EffectRules) -> None:
        self.scope, self._rules = scope.whole(), rules
        # A comprehension is a call that the lowering makes up.
        made_up = (child.passed_to for child in scope.children if child.passed_to)
        self.calls = list(dict.fromkeys((*scope.calls, *made_up)))
        # Those that may be given a function to run.
        self.handing_over = set(filter(self._may_hand_over, self.calls))
        # Those that lead nowhere in any run. The walk adds to them as it finds that out.
        self.idle: set[ir.Call] = set()
        self._sources: dict[tuple[ir.Name, bool], Sources] = {}

    @property
    def is_idle(self) -> bool:
        return len(self.idle) == len(self.calls)

    def sources(self, use: ir.Name, is_captured: bool) -> Sources:
        """`is_captured`: the use is in an inner function, which may run at any time."""
        key = use, is_captured
        if key not in self._sources:
            bindings = self.scope.bindings[use.id]
            bound = [b.value for b in (bindings if is_captured else _reaching(bindings, use))]
            is_empty = bound and all(map(_is_empty, bound))
            self._sources[key] = Sources(
                bound, self._filled_from(use) if is_empty else None, self._written(use)
            )
        return self._sources[key]

    def _may_hand_over(self, call: ir.Call) -> bool:
        name = ir.last_name(call.callee)
        schedules = name in self._rules.schedulers or is_made_up(name)
        for expr in (*call.args, *(pair.value for pair in call.keywords)):
            if isinstance(expr, ir.Name | ir.Get):
                if schedules or names_function(self.scope, expr):
                    return True
            elif any(functions_in(expr, in_maps=True)):
                return True
        return False

    def _filled_from(self, use: ir.Name) -> list[ir.Expr]:
        return [
            operand
            for call, operands in self._taking.get(use.id, ())
            if call.at < use.at and use not in operands
            for operand in operands
            if not (isinstance(operand, ir.Name) and operand.id == use.id)
        ]

    @cached_property
    def _taking(self) -> dict[str, list[tuple[ir.Call, list[ir.Expr]]]]:
        """By variable, the calls that have it among their operands."""
        found: dict[str, list[tuple[ir.Call, list[ir.Expr]]]] = {}
        for call in self.calls:
            receiver = [call.callee.owner] if isinstance(call.callee, ir.Get) else []
            operands = [*call.args, *receiver]
            for name in {operand.id for operand in operands if isinstance(operand, ir.Name)}:
                found.setdefault(name, []).append((call, operands))
        return found

    def _written(self, use: ir.Name) -> list[ir.Expr]:
        return [
            _operands(call)[1]
            for call in self._writes.get(use.id, ())
            if call.at < use.at and use not in _operands(call)
        ]

    @cached_property
    def _writes(self) -> dict[str, list[ir.Call]]:
        """By variable, the calls that write to the file that it holds or names."""
        found: dict[str, list[ir.Call]] = {}
        for call in self.calls:
            if ir.last_name(call.callee) in self._rules.writers and len(_operands(call)) > 1:
                for name in self._names_in(_operands(call)[0]):
                    found.setdefault(name, []).append(call)
        return found

    def _names_in(self, file: ir.Expr) -> set[str]:
        """A variable that holds a file, and the one with the path that it was opened by."""
        names = {file.id} if isinstance(file, ir.Name) else set()
        for binding in (b for name in list(names) for b in self.scope.bindings.get(name, ())):
            made = ir.lowered(
                binding.value.value if isinstance(binding.value, ir.Enter) else binding.value
            )
            if isinstance(made, ir.Call) and isinstance(binding.value, ir.Enter):
                names.update(arg.id for arg in made.args[:1] if isinstance(arg, ir.Name))
        return names


def functions_in(expr: ir.Expr, in_maps: bool) -> Iterator[ir.Function]:
    if isinstance(expr, ir.Function):
        yield expr
    elif in_maps and isinstance(expr, ir.MapOf | ir.ListOf):
        parts = expr.items if isinstance(expr, ir.ListOf) else [pair.value for pair in expr.pairs]
        for part in parts:
            yield from functions_in(part, in_maps)


def names_function(scope: ir.Scope, expr: ir.Expr) -> bool:
    """Whether it is the name of a function of this file."""
    if not isinstance(expr, ir.Name):
        return False
    bindings = next((s.bindings[expr.id] for s in scope.outwards() if expr.id in s.bindings), [])
    return any(isinstance(ir.lowered(binding.value), ir.Function) for binding in bindings)


def _operands(write: ir.Call) -> Sequence[ir.Expr]:
    """The file and then the data, whether the file is a receiver or an argument."""
    if len(write.args) == 1 and isinstance(write.callee, ir.Get):
        return [write.callee.owner, *write.args]
    return write.args


def _is_empty(value: ir.Expr) -> bool:
    value = ir.lowered(value)
    if isinstance(value, ir.Call):
        return not value.args and not value.keywords
    return isinstance(value, ir.Const) and value.value is None


def _reaching(bindings: list[ir.Binding], use: ir.Name) -> list[ir.Binding]:
    """The last binding that is always made before the use, and the conditional ones after it."""
    if len(bindings) == 1 and bindings[0].guard in (None, use.guard):
        return bindings if bindings[0].at <= use.at <= bindings[0].until else []
    enclosing = {guard.key: guard.taken for guard in chain(use.guard)}
    found: list[ir.Binding] = []
    for binding in (b for b in bindings if b.at <= use.at <= b.until):
        held = [enclosing.get(guard.key) in (None, guard.taken) for guard in chain(binding.guard)]
        if all(guard.key in enclosing for guard in chain(binding.guard)) and all(held):
            found = [binding]
        elif all(held):
            found.append(binding)
    return found
