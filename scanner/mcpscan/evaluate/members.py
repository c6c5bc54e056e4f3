"""Attributes and subscripts of every kind of value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mcpscan.evaluate import (
    branches,
    callers,
    calls,
    collections,
    environment,
    paths,
    shared_state,
    variables,
)
from mcpscan.evaluate.values import (
    MISSING,
    UNKNOWN_TEXT,
    Change,
    ClassValue,
    Closure,
    External,
    Frame,
    Instance,
    Map,
    Member,
    ModuleValue,
    Object,
    Results,
    Seq,
    Super,
    Symbol,
    Unwritten,
    Value,
    arguments,
    is_absent,
    is_hole,
    is_opaque,
    joined,
    later,
    only,
    text_of,
)
from mcpscan.evaluate.ways import DIRECT, SOFT, through
from mcpscan.languages import ir
from mcpscan.model.text import has_hole, hole

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator

_MAX_ANCESTORS = 32
_MAX_ABSTRACT_BYTES = 800


def attribute(ev: Evaluator, node: ir.Get, frame: Frame) -> Results:
    found: Results = []
    keys = ev.values(node.key, frame)
    for owner, way in ev.values(node.owner, frame):
        for key, both in joined(keys, way):
            results = get(ev, owner, key, node.subscript)
            if isinstance(key, str) and is_opaque(owner):
                results = shared_state.read(ev, node.owner, frame, key) or results
            results = joined(results, both)
            found += variables.named(key, results) if isinstance(key, str) else results
    return found


def get(ev: Evaluator, owner: Value, key: Value, subscript: bool = False) -> Results:
    ev.step()
    if not isinstance(key, str | int) or (isinstance(key, str) and has_hole(key)):
        return _any_member(ev, owner)
    results = _own(ev, owner, key, subscript)
    if isinstance(owner, Object) and owner.changes and not isinstance(owner, Seq):
        return _changed(ev, results, key, owner.changes)
    return results


def _any_member(ev: Evaluator, owner: Value) -> Results:
    if isinstance(owner, Map):
        listed = collections.entries(ev, owner)
        found = [r for entry, way in listed for r in joined(ev.values(*entry.value), way)]
        return collections.forked(found, id(owner.pairs)) or only(UNKNOWN_TEXT)
    if isinstance(owner, Seq):
        found = collections.element_values(ev, owner)
        return collections.forked(found, id(owner)) or only(UNKNOWN_TEXT)
    return only(environment.any_member(owner) or collections.part_of(owner))


def _own(ev: Evaluator, owner: Value, key: str | int, subscript: bool) -> Results:
    if isinstance(owner, Map):
        return _map_value(ev, owner, key)
    if isinstance(owner, Seq):
        return (
            collections.item_at(ev, owner, key)
            if isinstance(key, int)
            else only(Member(owner, key))
        )
    if isinstance(owner, str):
        return only(paths.attribute(owner, key))
    if isinstance(key, str):
        if isinstance(owner, Symbol):
            return only(environment.member(owner, key, subscript))
        if isinstance(owner, ModuleValue):
            return variables.module_member(ev, owner, key)
        if isinstance(owner, Instance):
            return _instance_attribute(ev, owner.unchanged, key)
        if isinstance(owner, ClassValue):
            return _inherited(ev, ancestry(ev, owner), owner, key)
        if isinstance(owner, Super):
            return _inherited(ev, _ancestry_after(ev, owner), owner.this, key)
        if isinstance(owner, External):
            given = [r for r in _map_value(ev, owner.args.keywords, key) if not is_absent(r[0])]
            if found := given or environment.option_default(ev, owner, key):
                return found
    elif isinstance(owner, Instance) and 0 <= key < len(names := field_names(ev, owner.of)):
        return get(ev, owner, names[key])
    elif isinstance(owner, External) and key == 0 and environment.parser_of(owner):
        return only(owner)
    return only(Member(owner, key, subscript) if isinstance(owner, Object) else MISSING)


def _map_value(ev: Evaluator, source: Map, key: str | int) -> Results:
    """Later pairs win. A spread or a computed key may or may not supply the value."""
    found: Results = []
    pending = [DIRECT]
    otherwise: Value = MISSING
    for pair in reversed(source.pairs):
        if isinstance(pair.key, ir.Const):
            if pair.key.value == key or (source.path and _spelt_alike(pair.key.value, key)):
                results = ev.values(pair.value, source.frame)
                if place := source.place(source.at):
                    results = joined(results, through(place))
                return found + [result for way in pending for result in joined(results, way)]
        elif pair.key is not None:
            for written, way in ev.values(pair.key, source.frame):
                if written == key or is_opaque(written):
                    found += joined(ev.values(pair.value, source.frame), way)
        else:
            inner = _from_spread(ev, source, ev.values(pair.value, source.frame), key)
            outcomes, pending = [r for way in pending for r in joined(inner, way)], []
            for value, way in outcomes:
                if value is MISSING or isinstance(value, Unwritten):
                    otherwise = otherwise if value is MISSING else value
                    pending.append(way)
                else:
                    found.append((value, way))
            if not (pending := branches.distinct(pending)):
                return found
    is_computed = any(not isinstance(pair.key, ir.Const | None) for pair in source.pairs)
    if found and (is_computed or otherwise is not MISSING):
        return found
    return found + [(otherwise, way) for way in pending]


def _from_spread(ev: Evaluator, outer: object, spread: Results, key: str | int) -> Results:
    def read(source: Value) -> Results:
        found = get(ev, source, key)
        return [
            (
                Unwritten(text_of(v))
                if is_opaque(source) and (is_hole(v) or isinstance(v, Member))
                else v,
                way,
            )
            for v, way in found
        ]

    return collections.read_spread(ev, (outer, key), spread, read) or only(MISSING)


def _spelt_alike(written: object, key: object) -> bool:
    """A config's `server_url` fills a field called `ServerURL`."""
    return str(written).replace("_", "").lower() == str(key).replace("_", "").lower()


def _changed(ev: Evaluator, results: Results, key: str | int, changes: Sequence[Change]) -> Results:
    options: list[branches.Option] = [(results, [DIRECT])]
    deeper: list[Change] = []
    for change in changes:
        if not change.path:
            if change.store.kind == "merge":
                merges = ev.values(*collections.changed_value(change))
                given = _from_spread(ev, change.store.value, merges, key)
                if given := [r for r in given if not is_absent(r[0])]:
                    replaces = change.certain and not any(is_opaque(v) for v, _ in given)
                    options = [*([] if replaces else options), (given, [DIRECT])]
            continue
        keys = ev.values(change.path[0], change.frame)
        ways = [way for written, way in keys if written == key or is_opaque(written)]
        if not ways:
            continue
        if len(change.path) > 1 or change.store.kind != "set":
            deeper.append(change._replace(path=change.path[1:]))
            continue
        stored = ev.values(*collections.changed_value(change))
        place = change.frame.scope.module.place(change.store.at)
        if change.certain and stored and len(keys) == 1 and keys[0][0] == key:
            options, deeper = [], []
        options.append((joined(stored, through(place)), ways))
    results = branches.any_of(ev, options)
    return [(collections.with_changes(v, deeper), way) for v, way in results] if deeper else results


def class_value(ev: Evaluator, node: ir.Class, frame: Frame) -> Results:
    assert node.scope.parent is not None
    return only(ClassValue(node, ev.open_frame(node.scope.parent, frame)))


def ancestry(ev: Evaluator, start: ClassValue) -> list[Value]:
    """The class and its bases, nearest first. A library's base is a Symbol."""

    def compute() -> Results:
        found: Results = only(start)
        for base in start.node.bases:
            for value, _ in ev.values(base, start.parent):
                inherited = ancestry(ev, value) if isinstance(value, ClassValue) else [value]
                found += [(a, DIRECT) for a in inherited if isinstance(a, ClassValue | Symbol)]
        return found[:_MAX_ANCESTORS]

    return [value for value, _ in ev.once((start.node, start.parent), compute)]


def _ancestry_after(ev: Evaluator, above: Super) -> list[Value]:
    return ancestry(ev, above.after)[1:]


def field_names(ev: Evaluator, of: ClassValue) -> list[str]:
    classes = [a for a in reversed(ancestry(ev, of)) if isinstance(a, ClassValue)]
    for ancestor in classes:
        ancestor.node.scope.filled()
    return list(dict.fromkeys(name for ancestor in classes for name in ancestor.node.fields))


def declared(ev: Evaluator, owner: ClassValue, this: Value, name: str) -> Results:
    """A method or a field's default that the class itself declares."""
    scope = owner.node.scope.filled()
    if scope.module.language == "go":
        for module in [scope.module, *ev.files.siblings_naming(scope.module.path, name)]:
            for binding in module.scope.filled().bindings.get(f"{scope.name}.{name}", ()):
                assert isinstance(binding.value, ir.Function)
                return only(Closure(binding.value.scope, ev.open_frame(module.scope), this))
    if name not in scope.bindings or name == "this":
        return []
    binding = scope.bindings[name][-1]
    frames = this.frames if isinstance(this, Instance) else {}
    frame = frames.setdefault(scope, Frame(scope, owner.parent, this=this))
    if not isinstance(binding.value, ir.Function):
        place = scope.module.place(binding.shown_at or binding.at)
        return joined(joined(ev.values(binding.value, frame), through(place)), SOFT)
    style = binding.value.scope.style
    if style == "class_method" and isinstance(this, Instance):
        this = this.of
    method = Closure(binding.value.scope, frame, this)
    if style != "property":
        return only(method)
    return ev.unless_inside(method.scope, lambda: calls.run(ev, method, arguments(), None))


def _inherited(ev: Evaluator, ancestors: list[Value], this: Value, name: str) -> Results:
    for ancestor in ancestors:
        if isinstance(ancestor, ClassValue) and (found := declared(ev, ancestor, this, name)):
            return found
    bases = [ancestor for ancestor in ancestors if isinstance(ancestor, Symbol)]
    base = next((b for b in bases if ev.imports.is_library(b.module)), bases[0] if bases else None)
    if base is None:
        return only(MISSING)
    if name == ir.CONSTRUCTOR:
        return only(base)
    member = Member(this, name)
    member.origin = base.then(name)
    return only(member)


def _instance_attribute(ev: Evaluator, instance: Instance, name: str) -> Results:
    if name not in instance.attributes:
        instance.attributes[name] = later(lambda: _read_attribute(ev, instance, name))
    return ev.values(*instance.attributes[name])


def _read_attribute(ev: Evaluator, instance: Instance, name: str) -> Results:
    ancestors = ancestry(ev, instance.of)
    results = _inherited(ev, ancestors, instance, name)
    method = next((v.scope for v, _ in results if isinstance(v, Closure) and v.scope.owner), None)
    if method and (instance.call or not _is_abstract(method)):
        return results
    owners = [ancestor for ancestor in reversed(ancestors) if isinstance(ancestor, ClassValue)]
    changes = [] if method else [c for owner in owners for c in _stores(ev, owner, instance, name)]
    if instance.call is None and _varies(ev, instance, name, results, changes):
        made = callers.instances_of(ev, instance.of)
        if found := [r for one, way in made for r in joined(get(ev, one, name), way)]:
            return found
    given = _constructor_field(ev, instance, name)
    if any(not is_absent(value) for value, _ in given):
        results = [r for v, w in given for r in (joined(results, w) if v is MISSING else [(v, w)])]
    if changes:
        changes.sort(key=lambda change: change.frame.scope.name != ir.CONSTRUCTOR)
        if all(isinstance(value, Member) for value, _ in results):
            results = only(MISSING)
        results = _changed(ev, results, name, changes)
    if instance.args is None and all(is_absent(value) for value, _ in results):
        return only(hole(f"attribute {name}"))
    # Code that we did not find may set what looks unset.
    return [
        (value, way if isinstance(value, str) and value else way.softened())
        for value, way in results
    ]


def _is_abstract(method: ir.Scope) -> bool:
    is_short = method.end - method.at < _MAX_ABSTRACT_BYTES
    return is_short and not (method.filled().returns or method.yields or method.deferred[1:])


def _varies(
    ev: Evaluator, instance: Instance, name: str, declared: Results, changes: list[Change]
) -> bool:
    """Whether an attribute of "any instance" has to be read off each one that is made."""
    if name in field_names(ev, instance.of):
        return not changes or calls.constructor_of(ev, instance) is None
    return not changes and not all(isinstance(value, Member) for value, _ in declared)


def _constructor_field(ev: Evaluator, instance: Instance, name: str) -> Results:
    """The argument for a field of a class that has no constructor of its own."""
    if instance.args is None or calls.constructor_of(ev, instance):
        return []
    given = get(ev, instance.args.keywords, name)
    fields = field_names(ev, instance.of)
    if instance.args.positional.items and name in fields and all(v is MISSING for v, _ in given):
        return collections.item_at(ev, instance.args.positional, fields.index(name))
    return given


def _stores(ev: Evaluator, owner: ClassValue, instance: Instance, name: str) -> list[Change]:
    """What the class's methods store in an attribute of their receiver."""
    scope, changes = owner.node.scope, []
    if (scope, name) not in ev.files.writers:
        places = [scope]
        if scope.module.language == "go":
            others = ev.files.siblings_naming(scope.module.path, scope.name or "")
            places = [module.scope for module in (scope.module, *others)]
        found = [s for place in places for s in place.module.scopes_writing(f".{name}", place)]
        # TypeScript's `constructor(private url)` stores with no assignment to search for.
        first = [
            b.value.scope
            for b in scope.filled().bindings.get(ir.CONSTRUCTOR, ())
            if isinstance(b.value, ir.Function)
        ]
        ev.files.writers[scope, name] = list(dict.fromkeys([*first, *found]))
    for writer in ev.files.writers[scope, name]:
        method: ir.Scope | None = writer
        while method is not None and method.owner is None:
            method = method.parent
        if method is None or not _belongs(method, owner.node):
            continue
        for variable, stores in writer.filled().stores.items():
            bindings = method.filled().bindings.get(variable)
            if not bindings or not isinstance(bindings[0].value, ir.Receiver):
                continue
            for store in stores:
                if (
                    store.path
                    and isinstance(store.path[0], ir.Const)
                    and store.path[0].value == name
                ):
                    frame = ev.open_frame(writer, calls.method_frame(ev, instance, owner, method))
                    certain = writer.name == ir.CONSTRUCTOR and store.guard is None
                    changes.append(Change(store, store.path, frame, certain))
    return changes


def _belongs(method: ir.Scope, owner: ir.Class) -> bool:
    named = method.owner
    return named is owner or (isinstance(named, ir.Name) and named.id == owner.scope.name)
