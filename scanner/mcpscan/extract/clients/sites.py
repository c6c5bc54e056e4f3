"""Finds the calls and literals that a rule may match."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from mcpscan.evaluate import callers, classes, escapes, running, variables
from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.questions import Questions
from mcpscan.evaluate.values import External, Instance, Results, Symbol, is_opaque
from mcpscan.index.modules import Spelling
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.records import Place


class Site(NamedTuple):
    """A call, or a class that extends one of a library's."""

    node: ir.Call | ir.Class
    place: Place


def place_of(node: ir.Call | ir.MapOf) -> Place:
    return node.scope.module.place(node.at)


def sites_of(ev: Evaluator, questions: Questions, spellings: Iterable[Spelling]) -> list[Site]:
    """Where a library's names are called or extended, also under an alias or through a table."""
    found: dict[ir.Call | ir.Class, Site] = {}

    def search(home: Module, word: str) -> None:
        for module, name in _with_aliases(ev, home, word):
            for call in (*module.calls_named(name), *_indirect_calls(ev, module, name)):
                found.setdefault(call, Site(call, place_of(call)))
            for node in module.classes_extending(name):
                found.setdefault(node, Site(node, module.place(node.scope.at)))

    for home, word in spellings:
        questions.ask(home.place(next(iter(home.offsets(word)), 0)), partial(search, home, word))
    return list(found.values())


def _with_aliases(ev: Evaluator, module: Module, word: str) -> Iterator[Spelling]:
    """With the files that import it from this one."""
    for name in (word, *module.aliases_of(word)):
        yield module, name
        if _passes_on(ev, module, name):
            yield from ev.modules.spellings(module, name)


def _passes_on(ev: Evaluator, module: Module, name: str) -> bool:
    """Whether another file gets a library's name from this one."""
    values = (ir.lowered(b.value) for b in module.scope.filled().bindings.get(name, ()))
    return (
        any(isinstance(value, ir.Import | ir.Name | ir.Get) for value in values)
        and bool(ev.index.users_of(module.path, name))
        and any(isinstance(value, Symbol) for value, _ in variables.defined_in(ev, module, name))
    )


def _indirect_calls(ev: Evaluator, module: Module, name: str) -> Iterator[ir.Call]:
    taken = [
        (node, scope)
        for node, scope in escapes.reads(ev, [(module, name)], called=False)
        if escapes.is_taken(ev, node, scope)
        and any(isinstance(v, Symbol) for v, _ in ev.values(node, running.summary_frame(ev, scope)))
    ]
    return (a.call for a in escapes.arrivals(ev, taken) if a.argument is None and not a.is_method)


def library_calls(ev: Evaluator, site: Site) -> list[tuple[External, Choices]]:
    """The calls of a library that a site makes."""
    node = site.node
    if isinstance(node, ir.Call):
        frame = ev.open_frame(node.scope)
        if not any(is_opaque(callee) for callee, _ in ev.values(node.callee, frame)):
            return []
        made = ev.values(node, frame)
        return [(v, via) for v, via in made if isinstance(v, External) and v.call is node]
    owner = classes.class_of(ev, node)
    bases = (base for base in classes.ancestry(ev, owner) if isinstance(base, Symbol))
    if not any(ev.index.is_library(base.module) for base in bases):
        return []
    instances: Results = callers.instances_of(ev, owner) or [
        (Instance(owner, None, None, None), DIRECT)
    ]
    return [
        (made, both)
        for instance, via in instances
        if isinstance(instance, Instance)
        for made, both in joined(running.library_part(ev, instance), via)
        if isinstance(made, External)
    ]
