"""A decorator is called with the function under it."""

from collections.abc import Iterator

from mcpscan.evaluate.core import Evaluator
from mcpscan.languages import ir
from mcpscan.languages.module import Module

_LONGEST_PREFIX = 200


def decorated_by(module: Module, word: str) -> dict[ir.Expr, ir.Scope]:
    """The decorators `@word` and `@word(…)` of a file, each with what it decorates."""
    found: dict[ir.Expr, ir.Scope] = {}
    for scope in dict.fromkeys(map(module.scope_at, _after_at_sign(module, word))):
        for inner in (scope, *scope.children):
            for written in map(ir.lowered, inner.decorators):
                if (
                    ir.last_name(written.callee if isinstance(written, ir.Call) else written)
                    == word
                ):
                    found[written] = inner
    return found


def decorations(ev: Evaluator, function: ir.Scope) -> Iterator[tuple[ir.Expr, ir.Scope]]:
    """Those with the name of a function, wherever that may be used."""
    for module, word in ev.modules.users(function):
        yield from decorated_by(module, word).items()


def _after_at_sign(module: Module, word: str) -> Iterator[int]:
    """Where the word may be part of a decorator, which starts with `@` or is in brackets."""
    for at in module.offsets(word):
        line = module.source[max(0, at - _LONGEST_PREFIX) : at].rpartition(b"\n")[2]
        if b"@" in line or line.lstrip().startswith(b"["):
            yield at
