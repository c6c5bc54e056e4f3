"""What a framework hands to code that only declares it: objects by their type, and settings."""

from __future__ import annotations

import re
from functools import partial

from mcpscan.evaluate import classes, collections, documents, running
from mcpscan.evaluate.choices import DIRECT, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    NO_KEYWORDS,
    Arguments,
    ClassValue,
    Frame,
    Instance,
    Map,
    Results,
    Seq,
    Value,
    is_absent,
    is_hole,
    is_opaque,
    later,
    named,
    only,
    origin_of,
    text_of,
)
from mcpscan.languages import ir
from mcpscan.model.records import Place
from mcpscan.model.text import has_hole, hole, variable_hole, variables_in

_UNKNOWN_SETTING = hole("a setting")
_SEPARATOR = re.compile(r"[.-]")


def injected(ev: Evaluator, node: ir.Injected, frame: Frame) -> Results:
    """What the program provides for the type, else any object of it."""
    kinds = [kind for kind, _ in ev.values(node.declared_type, frame)]
    if found := _provided(ev, node, kinds, frame):
        return found
    if node.otherwise is not None:
        return ev.values(node.otherwise, frame)
    unknown = hole(f"an injected {node.type_name}")
    own = [r for kind in kinds if isinstance(kind, ClassValue) for r in any_instance(ev, kind)]
    return own or running.of_type(ev, node.declared_type, frame, unknown) or only(unknown)


def any_instance(ev: Evaluator, owner: ClassValue) -> Results:
    return ev.once(("any", owner.node), lambda: only(Instance(owner, None, None, None)))


def _provided(ev: Evaluator, node: ir.Injected, kinds: list[Value], frame: Frame) -> Results:
    index = ev.index
    paths = ev.modules.reach(frame.scope.module).program_holding(node.type_name)
    paths = [path for path in paths if index.sources.ask(path, index.imports.may_provide)]
    providers = [
        provider
        for module in ev.modules.each(paths)
        for provider in list(module.providers())
        if node.type_name in provider.type_names or not provider.type_names
    ]
    chosen = [provider for provider in providers if provider.name and provider.name == node.name]
    found: Results = []
    for provider in chosen or providers:
        ev.step()
        found += [
            (value, via)
            for value, via in ev.values(provider.value, ev.open_frame(provider.scope))
            if not is_absent(value) and (provider.type_names or _is_a(ev, value, node, kinds))
        ]
    return found


def _is_a(ev: Evaluator, value: Value, node: ir.Injected, kinds: list[Value]) -> bool:
    if isinstance(value, Instance):
        return any(ancestor in kinds for ancestor in classes.own_ancestry(ev, value.of))
    origin = origin_of(value)
    # A library's interface and its factory are named after the class: `IClient`, `ClientFactory`.
    return (
        origin is not None
        and origin.names[:1] != ()
        and (node.type_name.removeprefix("I") in origin.names[0])
    )


def setting(ev: Evaluator, name: Value, section: Value, reader: str) -> Results:
    """A setting of the application that the file `reader` is part of, or of a section of them."""
    if not isinstance(name, str) or has_hole(name):
        return ev.get(section, name) if isinstance(section, Map | Seq) else only(_UNKNOWN_SETTING)
    if isinstance(section, Map | Seq | Instance):
        found = only(section)
        for key in name.split(":") if name else ():
            found = [r for value, via in found for r in joined(ev.get(value, key), via)]
        return named(name, found)
    # The environment overrides a setting, under a name like its own.
    variable = _SEPARATOR.sub("_", name).replace(":", "__")
    if is_hole(section) and (unset := variables_in(text_of(section))):
        return only(variable_hole(f"{unset[0]}__{variable}" if name else unset[0]))
    if section == _UNKNOWN_SETTING:
        return only(section)
    found = [
        (documents.lifted(value, place.path), through(place).softened())
        for value, place in _stated(ev, name, reader)
    ]
    return named(name, found) or [(variable_hole(variable), DIRECT)]


def _stated(ev: Evaluator, name: str, reader: str) -> list[tuple[object, Place]]:
    """A library has no settings of its own, and reads those of the applications that use it."""
    settings = ev.index.codebase.settings
    if own := settings(name, reader):
        return own
    users = ev.index.projects.dependents(ev.tree.project_of(reader))
    files = (ev.index.projects.files[project][0] for project in users)
    return [found for path in files if not ev.index.is_test(path) for found in settings(name, path)]


def bound_settings(ev: Evaluator, kind: Value, source: Value, call: ir.Call, frame: Frame) -> Value:
    """An object of a class, with its fields from a document. Those that it lacks keep defaults."""
    if not isinstance(kind, ClassValue):
        return _UNKNOWN_SETTING if source is MISSING else source
    if not isinstance(source, Map):
        plain = Instance(kind, Arguments(Seq([]), NO_KEYWORDS), call, frame)
        unknown = source if is_hole(source) else _UNKNOWN_SETTING
        names = classes.field_names(ev, kind)
        fields = {name: later(partial(_default_or, ev, plain, name, unknown)) for name in names}
        source = collections.map_of(ev, fields)
    return Instance(kind, Arguments(Seq([]), source), call, frame)


def _default_or(ev: Evaluator, plain: Instance, name: str, unknown: Value) -> Results:
    """An empty default only waits for the document, which is not known."""
    stated = [
        (value, via)
        for value, via in ev.get(plain, name)
        if not is_absent(value) and value != "" and not is_opaque(value)
        if not isinstance(value, Seq | Map) or collections.elements(ev, value)
    ]
    unset = variables_in(text_of(unknown))
    return stated or only(variable_hole(f"{unset[0]}__{name}") if unset else unknown)
