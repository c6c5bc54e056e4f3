"""Calls that run a function through a method of it, and calls that only keep one for later."""

from __future__ import annotations

from mcpscan.evaluate.values import Arguments, Seq, origin_of
from mcpscan.extract.servers import contents
from mcpscan.extract.servers.callees import Callees
from mcpscan.extract.servers.steering import CallContents
from mcpscan.languages import ir
from mcpscan.rulebook.effects import EffectRules
from mcpscan.rulebook.server_rules import ServerRules


def invoked(
    rules: EffectRules, call: ir.Call, callees: Callees, args: Arguments, passed: CallContents
) -> tuple[Arguments, CallContents]:
    """What the function gets, which in `f.apply(this, [a, b])` is `a` and `b`."""
    name = ir.last_name(call.callee) if isinstance(call.callee, ir.Get) else None
    place = rules.invokers.get(name or "")
    if not (place and callees.functions) or any(
        function.scope.name == name for function in callees.functions
    ):
        return args, passed
    start = int(place.rstrip("."))
    items, given, rest = args.positional.items[start:], passed.positional[start:], passed.rest
    if given and items and not place.endswith("..."):
        items = [(ir.Spread(items[0][0]), items[0][1])]
        listed = given[0]
        given, rest = (listed.items, rest) if isinstance(listed, contents.Items) else ((), listed)
    return Arguments(Seq(items), args.keywords), passed._replace(positional=given, rest=rest)


def registers_tool(rules: ServerRules, name: str | None, callees: Callees) -> bool:
    """A tool that adds another tool does not run that one's handler."""
    if name not in rules.tool_words:
        return False
    origins = filter(None, map(origin_of, callees.libraries))
    is_of_sdk = any(rules.server_packages.hold(origin.dotted) for origin in origins)
    return not callees.is_own and any(
        name in rule.methods or (is_of_sdk and name in rule.words) for rule in rules.tools
    )
