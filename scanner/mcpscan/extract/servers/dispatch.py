"""Which branches a call of one tool takes, where code tests the tool's name."""

from __future__ import annotations

from collections.abc import Callable

from mcpscan.evaluate.choices import DIRECT, Choices
from mcpscan.evaluate.values import Results, Seq, Value
from mcpscan.extract.servers.activation import Activation
from mcpscan.extract.servers.contents import ARGUMENT, TOOL_NAME, text_of
from mcpscan.languages import ir
from mcpscan.rulebook.effects import EffectRules


class Branches:
    def __init__(
        self,
        activation: Activation,
        evaluate: Callable[[ir.Expr], Results],
        rules: EffectRules,
        is_dispatched: bool,
    ) -> None:
        """`is_dispatched`: the walk began at a handler that is told the tool's name."""
        self._is_dispatched = is_dispatched
        self._activation, self._evaluate, self._rules = activation, evaluate, rules
        self._known: dict[ir.Guard, list[Choices]] = {}

    def ways_into(self, guard: ir.Guard | None) -> list[Choices]:
        """Empty for a branch that this tool never takes. In a loop, the rounds that take it."""
        if guard is None:
            return [DIRECT]
        if guard not in self._known:
            # The test may call something that stands in this very branch.
            self._known[guard] = [DIRECT]
            ways = self.ways_into(guard.outer)
            if ways and guard.test is not None:
                ways = _both(self._ways(guard.test, guard.taken), ways)
            self._known[guard] = ways
        return self._known[guard]

    def _ways(self, test: ir.Expr, wanted: bool) -> list[Choices]:
        if isinstance(test, ir.Not):
            return self._ways(test.value, not wanted)
        if isinstance(test, ir.Operation) and test.operator in ("and", "or"):
            left, right = self._ways(test.left, wanted), self._ways(test.right, wanted)
            if wanted == (test.operator == "and"):
                return _both(left, right)
            return [DIRECT] if DIRECT in left or DIRECT in right else left + right
        is_about_name = self._is_dispatched and self._is_about_name(test)
        if not is_about_name and not self._compares_parameter(test):
            return [DIRECT]
        outcomes = self._evaluate(self._as_operation(test))
        # A constant may look like a default that could be replaced, but a name is compared with it.
        possible = [
            choices
            for value, choices in outcomes
            if value is not (not wanted) or (choices.soft and not is_about_name)
        ]
        return [DIRECT] if len(possible) == len(outcomes) else [c.picks_only() for c in possible]

    def _as_operation(self, test: ir.Expr) -> ir.Expr:
        """`names.includes(name)` and `slices.Contains(names, name)` mean `name in names`."""
        if not (isinstance(test, ir.Call) and isinstance(test.callee, ir.Get) and test.args):
            return test
        if ir.last_name(test.callee) not in self._rules.membership:
            return test
        *_, names, name = (test.callee.owner, *test.args)
        is_listed = all(_is_written_list(value) for value, _ in self._evaluate(names))
        return ir.Operation("in", name, names) if is_listed else test

    def _is_about_name(self, test: ir.Expr) -> bool:
        if isinstance(test, ir.Operation):
            return self._is_about_name(test.left) or self._is_about_name(test.right)
        if isinstance(test, ir.Call):
            owner = [test.callee.owner] if isinstance(test.callee, ir.Get) else []
            return any(map(self._is_about_name, [*owner, *test.args]))
        return text_of(self._activation.content(test)) == TOOL_NAME

    def _compares_parameter(self, test: ir.Expr) -> bool:
        """As in `action == "delete"`, where each tool passes its own action."""
        return (
            isinstance(test, ir.Operation)
            and test.operator == "=="
            and self._activation.parameter_named(test.left) is not None
            and not (isinstance(test.right, ir.Const) and not test.right.value)
            and ARGUMENT not in text_of(self._activation.content(test.left))
        )


def _is_written_list(value: Value) -> bool:
    """One that starts empty may be filled by code that was not found."""
    return isinstance(value, Seq) and bool(value.items)


def _both(ones: list[Choices], others: list[Choices]) -> list[Choices]:
    return [both for one in ones for other in others if (both := one.join(other))]
