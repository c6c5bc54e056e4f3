"""Matches a call's arguments with a function's parameters."""

from mcpscan.evaluate import collections
from mcpscan.evaluate.choices import joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import MISSING, Arguments, Results, is_opaque, only
from mcpscan.languages import ir


def given(ev: Evaluator, args: Arguments, index: int | None, name: str) -> Results:
    """The argument at a position or under a keyword, or MISSING."""
    found = only(MISSING)
    if index is not None and args.positional.items:
        found = collections.item_at(ev, args.positional, index)
    if not args.keywords.pairs or not any(v is MISSING or is_opaque(v) for v, _ in found):
        return found
    by_name = ev.get(args.keywords, name)
    if all(value is MISSING for value, _ in by_name):
        return found
    keep_opaque = all(is_opaque(value) for value, _ in by_name)
    return [
        result
        for value, via in found
        for result in (
            joined(by_name, via)
            if value is MISSING or (is_opaque(value) and not keep_opaque)
            else [(value, via)]
        )
    ]


def counts_agree(call: ir.Call, function: ir.Scope) -> bool:
    """For a language in which a call gives exactly as many arguments as there are parameters."""
    parameters = function.filled().parameters
    # A single argument may be a call with several results.
    may_be_several = len(call.args) == 1 and isinstance(ir.lowered(call.args[0]), ir.Call)
    return may_be_several or len(call.args) == len(parameters) or any(p.rest for p in parameters)
