"""What a program takes from outside: environment variables and command-line options."""

from __future__ import annotations

import re

from mcpscan.evaluate import operators
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import SOFT, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    Arguments,
    External,
    Frame,
    Lazy,
    Map,
    Results,
    Symbol,
    Value,
    arguments,
    arguments_of,
    call_chain,
    is_absent,
    named,
    only,
    origin_of,
    ready,
)
from mcpscan.languages import ir
from mcpscan.model.text import has_hole, hole, variable_hole
from mcpscan.rulebook.helpers import OptionParser, Schema, helpers

_FLAG = re.compile(r"-{0,2}([\w-]+)")
_OPERAND = re.compile(r"<[^>]+>|\[[^]]+]")


def variable(name: Value) -> str:
    if isinstance(name, str) and not has_hole(name):
        return variable_hole(name)
    return hole("an environment variable")


def lookup(ev: Evaluator, names: Results, default: Lazy) -> Results:
    found: Results = []
    for name, via in names:
        results = joined(operators.fallback(ev, only(variable(name)), default), via)
        found += named(name, results) if isinstance(name, str) else results
    return found


def member(ev: Evaluator, owner: Symbol, key: str, subscript: bool) -> Value:
    builtins = ev.language.builtins
    if owner.dotted in builtins.environments and (subscript or builtins.environments[owner.dotted]):
        return variable(key)
    inner = Symbol("", (key,)) if owner.dotted in builtins.global_objects else owner.then(key)
    return builtins.constants.get(inner.dotted, inner)


def any_member(ev: Evaluator, owner: Value) -> str | None:
    is_environment = isinstance(owner, Symbol) and owner.dotted in ev.language.builtins.environments
    return variable(None) if is_environment else None


def parser_of(parsed: External) -> OptionParser | None:
    """The kind of parser that gave the value, if it is a command line's options."""
    origin = parsed.origin
    for parser in helpers().option_parsers:
        if origin and origin.module == parser.package and origin.names[-2:-1] in parser.parsed_by:
            return parser
    return None


def option_default(ev: Evaluator, parsed: External, name: str) -> Results:
    """An attribute of parsed options: the default that the parser declares for it."""
    origin = parsed.origin
    if origin and origin.module in helpers().schemas:
        return _schema_default(ev, helpers().schemas[origin.module], parsed, name)
    if parser := parser_of(parsed):
        modules = [made.call.scope.module for made in call_chain(parsed)]
        nodes = [
            n
            for m in dict.fromkeys(modules)
            for word in parser.declared_by
            for n in m.calls_named(word)
        ]
        found = [
            r
            for n in nodes
            for r in _declared(ev, parser, n, ev.open_frame(n.scope, parsed.frame), name)
        ]
        return found or only(hole(f"command-line option {name}"))
    return []


def _schema_default(ev: Evaluator, schema: Schema, parsed: External, name: str) -> Results:
    if name == schema.result_at:
        return only(parsed)
    tables = _argument_of(ev, parsed, schema.fields_by, schema.fields_at)
    tables += [r for t, _ in tables for key in schema.sections for r in ev.get(t, key)]
    unset = hole(f"command-line option {name}") if schema.are_options else variable(name)
    for table, _ in tables:
        for field, _ in ev.get(table, name) if isinstance(table, Map) else ():
            if isinstance(field, External | Map):
                return joined(_field_default(ev, schema, field), SOFT) or only(unset)
    return []


def _field_default(ev: Evaluator, schema: Schema, field: External | Map) -> Results:
    if isinstance(field, External) and (found := _argument_of(ev, field, schema.default_by)):
        return found
    return [
        result
        for options, via in (
            only(field) if isinstance(field, Map) else given(ev, field.args, 0, "")
        )
        if isinstance(options, Map)
        for result in joined(ev.get(options, schema.default_by), via)
        if not is_absent(result[0])
    ]


def _argument_of(ev: Evaluator, value: External, method: str, index: int = 0) -> Results:
    """Of the call of that name in a chain of calls."""
    made = next((made for made in call_chain(value) if made.name == method), None)
    if made is None:
        return []
    here = through(made.call.scope.module.place(made.call.at))
    return joined(given(ev, made.args, index, ""), here)


def handler_arguments(ev: Evaluator, node: ir.Call, frame: Frame) -> Arguments | None:
    """What a parser of options gives to the callback of this call, if it is such a call."""
    if not any(
        ir.last_name(node.callee) == p.handled_by for p in helpers().option_parsers if p.handled_by
    ):
        return None
    for parsed, _ in ev.values(node, frame):
        if isinstance(parsed, External) and (parser := parser_of(parsed)):
            usage = [
                text
                for made in call_chain(parsed)
                if made.name in parser.operands_by
                for text, _ in given(ev, made.args, 0, "")[:1]
                if isinstance(text, str)
            ]
            operands = _OPERAND.findall(" ".join(usage))
            return arguments(
                *[ready(hole("a command-line argument"))] * len(operands), ready(parsed)
            )
    return None


def decorated_default(ev: Evaluator, frame: Frame, name: str) -> Results:
    """A parameter that a decorator fills from a command-line option."""
    for decorator in frame.scope.decorators:
        node = ir.lowered(decorator)
        if not isinstance(node, ir.Call) or frame.parent is None:
            continue
        origins = [origin_of(value) for value, _ in ev.values(node.callee, frame.parent)]
        for parser in helpers().option_parsers:
            applies = any(origin and origin.module == parser.package for origin in origins)
            if applies and (found := _declared(ev, parser, node, frame.parent, name)):
                return found
    return []


def _declared(
    ev: Evaluator, parser: OptionParser, node: ir.Call, frame: Frame, name: str
) -> Results:
    args = arguments_of(node, frame)
    spellings: list[Value] = [arg.value for arg in node.args if isinstance(arg, ir.Const)]
    spellings += [value for value, _ in ev.get(args.keywords, "dest")]
    if parser.default_at is not None:
        spellings = spellings[:1]
    flags = {
        folded(flag) for text in spellings if isinstance(text, str) for flag in _FLAG.findall(text)
    }
    if folded(name) not in flags:
        return []
    defaults = given(ev, args, parser.default_at, "default")
    if parser.default_at is not None:
        defaults = [
            result
            for value, via in defaults
            for result in joined(
                ev.get(value, "default") if isinstance(value, Map) else only(value), via
            )
        ]
    known = [(value, via) for value, via in defaults if not is_absent(value) and value != ""]
    here = through(frame.scope.module.place(node.at))
    return joined(joined(known or only(hole(f"command-line option {name}")), here), SOFT)


def folded(name: str) -> str:
    return name.replace("-", "").replace("_", "").lower()
