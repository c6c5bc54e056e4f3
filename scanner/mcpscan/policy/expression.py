"""CEL conditions over the policy environment. The only module that knows the CEL library."""

import re
from collections.abc import Hashable
from functools import cache
from typing import Any

from mcpscan.identity.tokens import printable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.policy.environment import FIELDS, Facts
from mcpscan.policy.version_order import version_compares, version_in, with_version_comparisons

_STRING_OR_COMMENT = lazy_pattern(
    r'''[rR](?:""".*?"""|\'\'\'.*?\'\'\'|"[^"\n]*"|'[^'\n]*')'''
    r"""|(?P<quote>"{3}|'{3}|"|')(?:\\.|[^\\])*?(?P=quote)|//[^\n]*""",
    re.DOTALL,
)
_NAME = lazy_pattern(r"\b(\w+)(?=(?:\s*\.\s*(\w+))?)")
_PRESENCE_TEST = lazy_pattern(r"\bhas\s*\(\s*(\w+\.\w+)\s*\)")
_LOCATED_ERROR = lazy_pattern(r"<input>:(-?\d+):-?\d+: (.*)")
_MAX_ERROR = 200


class ExpressionError(Exception):
    """`line` counts from 1 at the expression's first line."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(printable(message)[:_MAX_ERROR])
        self.line = max(line, 1)


class Condition:
    """Compiled when first needed. Each distinct set of the values it reads is judged once."""

    def __init__(self, source: str) -> None:
        if "version" in source:
            source = with_version_comparisons(source, _STRING_OR_COMMENT.pattern)
        self._source = source
        self._code = _STRING_OR_COMMENT.sub(" ", source)
        names = {name for pair in _NAME.findall(self._code) for name in (pair[0], ".".join(pair))}
        self.fields = tuple(sorted(names & FIELDS.keys()))
        self._program: Any = None
        self._verdicts: dict[tuple[Hashable, ...], bool] = {}

    def compile(self) -> None:
        for name in _PRESENCE_TEST.findall(self._code):
            if name in FIELDS:
                raise ExpressionError(f'{name} is always present: compare it with "", [] or 0')
        try:
            program = _environment().compile(self._source)
        except (RuntimeError, ValueError, TypeError) as error:
            raise _located(str(error)) from None
        if program.return_type().name() not in ("BOOL", "DYN"):
            raise ExpressionError("the expression must be true or false")
        self._program = program

    def holds(self, facts: Facts) -> bool:
        values = tuple([facts[name] for name in self.fields])
        verdict = self._verdicts.get(values)
        if verdict is None:
            verdict = self._verdicts[values] = self._evaluate(values)
        return verdict

    def _evaluate(self, values: tuple[Hashable, ...]) -> bool:
        if self._program is None:
            self.compile()
        data = {
            name: _for_cel(name, value) for name, value in zip(self.fields, values, strict=True)
        }
        try:
            result = self._program.eval(data=data)
        except (RuntimeError, ValueError, TypeError) as error:
            raise _located(str(error)) from None
        verdict = result.value()
        if isinstance(verdict, bool):
            return verdict
        # The library returns an error as a value.
        failed = result.type().name() == "ERROR"
        raise _located(str(verdict) if failed else "the expression must be true or false")


def _for_cel(name: str, value: Any) -> object:
    kind = FIELDS[name]
    if kind == "map of lists":
        return {key: list(items) for key, items in value}
    return dict(value) if kind == "map" else list(value) if kind == "list" else value


def _located(error: str) -> ExpressionError:
    found = _LOCATED_ERROR.search(error)
    message = found[2] if found else error.partition("\n")[0]
    message = re.sub(r"^[A-Z_]+: | \(in container ''\)| \[[A-Z_]+\]$", "", message)
    return ExpressionError(message, int(found[1]) if found else 1)


@cache
def _environment() -> Any:
    from cel_expr_python import cel  # type: ignore[import-untyped]
    from cel_expr_python.ext import ext_strings  # type: ignore[import-untyped]

    text = cel.Type.STRING
    types = {
        "string": text,
        "bool": cel.Type.BOOL,
        # As a double, it could not be compared with `90`, only with `90.0`.
        "number": cel.Type.DYN,
        "list": cel.Type.List(text),
        "map": cel.Type.Map(text, cel.Type.DYN),
        "map of lists": cel.Type.Map(text, cel.Type.List(text)),
    }
    # A variable per field, rather than a map per group, makes a misspelt field a compile error.
    variables = {name: types[kind] for name, kind in FIELDS.items()}
    functions = [
        cel.FunctionDecl(name, [cel.Overload(name, cel.Type.BOOL, [text] * arity, impl=function)])
        for name, arity, function in (
            ("versionCompares", 4, version_compares),
            ("versionIn", 3, version_in),
        )
    ]
    extensions = [ext_strings.ExtStrings()]
    return cel.NewEnv(variables=variables, extensions=extensions, functions=functions)
