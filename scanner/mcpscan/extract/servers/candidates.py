"""Which of the methods that share a name, such as an interface's, a call can mean."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from mcpscan.evaluate.arguments import counts_agree
from mcpscan.evaluate.values import Closure
from mcpscan.languages import ir

_MOCK_FILE = re.compile(r"(?:^|[/_.-])mocks?(?:[/_.-])")


def narrowed(functions: list[Closure], call: ir.Call, counts_arguments: bool) -> list[Closure]:
    """A test that would leave no method is not applied."""
    if len(functions) < 2:
        return functions
    tests: list[Callable[[ir.Scope], bool]] = [lambda s: not _MOCK_FILE.search(s.module.path)]
    if counts_arguments:
        first_type = _type_of(call.args[0], call.scope) if call.args else ""
        tests += (partial(counts_agree, call), partial(_takes_first, first_type))
        # All implementations of a method have one signature.
        tests.append(lambda scope: not _is_variadic(scope))
    for test in tests:
        if len(functions) > 1:
            functions = [function for function in functions if test(function.scope)] or functions
    return functions


def _is_variadic(function: ir.Scope) -> bool:
    return any(parameter.rest for parameter in function.filled().parameters)


def _type_of(argument: ir.Expr, caller: ir.Scope) -> str:
    """Empty unless it is one of the caller's own parameters."""
    name = argument.id if isinstance(argument, ir.Name) else None
    return next((p.written_type for p in caller.parameters if p.name == name), "")


def _takes_first(written_type: str, function: ir.Scope) -> bool:
    first = function.parameters[0].written_type if function.parameters else ""
    return not written_type or first == written_type
