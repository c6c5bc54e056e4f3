"""Which of the methods that share a name, such as an interface's, a call can mean."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mcpscan.extract.servers.callees import Callees
from mcpscan.languages import ir
from mcpscan.rulebook.effects import EffectRules

_MOCK_FILE = re.compile(r"(?:^|[/_.-])mocks?(?:[/_.-])")


def narrowed(callees: Callees, call: ir.Call, rules: EffectRules) -> Callees:
    """A test that would leave no method is not applied."""
    if len(callees.functions) < 2:
        return callees
    tests: list[Callable[[ir.Scope], bool]] = [lambda s: not _MOCK_FILE.search(s.module.path)]
    if rules.exact_signatures and not any(isinstance(arg, ir.Spread) for arg in call.args):
        tests.append(lambda scope: _is_variadic(scope) or len(scope.parameters) == len(call.args))
        tests.append(partial(_takes_first, _type_of(call.args[0], call.scope) if call.args else ""))
        # All implementations of a method have one signature.
        tests.append(lambda scope: not _is_variadic(scope))
    functions = callees.functions
    for test in tests:
        functions = [f for f in functions if test(f.scope)] or functions
    return replace(callees, functions=functions)


def _is_variadic(function: ir.Scope) -> bool:
    return any(parameter.rest for parameter in function.filled().parameters)


def _type_of(argument: ir.Expr, caller: ir.Scope) -> str:
    """Empty unless it is one of the caller's own parameters."""
    name = argument.id if isinstance(argument, ir.Name) else None
    return next((p.written_type for p in caller.parameters if p.name == name), "")


def _takes_first(written_type: str, function: ir.Scope) -> bool:
    first = function.parameters[0].written_type if function.parameters else ""
    return not written_type or first == written_type
