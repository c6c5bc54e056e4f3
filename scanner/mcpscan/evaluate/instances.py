"""Attributes of the repository's own classes and of their instances."""

from mcpscan.evaluate import classes, collections, running, settings_objects, stores
from mcpscan.evaluate.choices import joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    NOT_FOLLOWED,
    Change,
    ClassValue,
    Closure,
    Instance,
    Member,
    Results,
    Symbol,
    Value,
    is_absent,
    is_hole,
    later,
    only,
)
from mcpscan.languages import ir
from mcpscan.model.text import hole


def inherited(ev: Evaluator, ancestors: list[Value], this: Value, name: str) -> Results:
    for ancestor in ancestors:
        if isinstance(ancestor, ClassValue) and (
            found := running.declared(ev, ancestor, this, name)
        ):
            return found
    bases = [ancestor for ancestor in ancestors if isinstance(ancestor, Symbol)]
    base = next((b for b in bases if ev.index.is_library(b.module)), bases[0] if bases else None)
    if base is None:
        return only(MISSING)
    if name == ir.CONSTRUCTOR:
        return only(base)
    member = Member(this, name)
    member.origin = base.then(name)
    return only(member)


def attribute(ev: Evaluator, instance: Instance, name: str) -> Results:
    if name not in instance.attributes:
        read = _of_some_instance if instance.is_summary else _read
        instance.attributes[name] = later(lambda: read(ev, instance, name))
    return ev.values(*instance.attributes[name])


def _read(ev: Evaluator, instance: Instance, name: str) -> Results:
    if ev.language.keywords_set_fields and instance.args and instance.args.keywords.pairs:
        given = ev.get(instance.args.keywords, name)
        if name in classes.field_names(ev, instance.of) and all(v is not MISSING for v, _ in given):
            return given
    results = inherited(ev, classes.ancestry(ev, instance.of), instance, name)
    is_method = _is_method(results)
    if is_method and (instance.args is not None or not _overriding(ev, instance.of, name)):
        return results
    changes = [] if is_method else _stored_by_methods(ev, instance, name)
    if instance.args is None and _varies(ev, instance, name, results, changes):
        found = [
            result
            for one, via in ev.instances_of(instance.of)
            for result in joined(ev.attempt(lambda o=one: ev.get(o, name), only(NOT_FOLLOWED)), via)  # type: ignore[misc]
        ]
        if found:
            return found
    results = settings_objects.with_variable(ev, instance.of, name, results)
    given = _constructor_field(ev, instance, name)
    if any(not is_absent(value) for value, _ in given):
        results = [r for v, w in given for r in (joined(results, w) if v is MISSING else [(v, w)])]
    if changes:
        if all(isinstance(value, Member) for value, _ in results):
            results = only(MISSING)
        results = stores.changed(ev, results, name, changes)
    if instance.args is None and all(is_absent(value) for value, _ in results):
        return only(hole(f"attribute {name}"))
    # Code that we did not find may set what looks unset.
    return [(v, via if isinstance(v, str) and v else via.softened()) for v, via in results]


def _of_some_instance(ev: Evaluator, instance: Instance, name: str) -> Results:
    """A method may be that of any subclass, and a field any object of its declared type."""
    of, unknown = instance.of, hole(f"attribute {name}")
    results = inherited(ev, classes.ancestry(ev, of), instance, name)
    is_data = name in classes.field_names(ev, of)
    if is_data and (typed := _of_declared_type(ev, of, name, unknown)):
        return typed
    changes = [] if _is_method(results) else _stored_by_methods(ev, instance, name)
    if not (is_data or changes) and (others := _overriding(ev, of, name)):
        found = [
            r
            for one in others
            for r in running.declared(ev, one, running.some_instance(ev, one), name)
        ]
        return [result for result in results if not is_absent(result[0])] + found
    if changes:
        unset = all(isinstance(value, Member) for value, _ in results)
        results = stores.changed(ev, only(MISSING) if unset else results, name, changes)
    known = [(v, via.softened()) for v, via in results if not is_absent(v) and not is_hole(v)]
    if not (is_data or known) and (typed := _of_declared_type(ev, of, name, unknown)):
        return typed
    return (known if not is_data or changes else []) or only(unknown)


def _of_declared_type(ev: Evaluator, of: ClassValue, field: str, unknown: str) -> Results:
    for ancestor in classes.own_ancestry(ev, of):
        declared = ancestor.node.field_types.get(field)
        if typed := running.of_type(ev, declared, ancestor.parent, unknown):
            return typed
    return []


def _is_method(results: Results) -> bool:
    return any(isinstance(value, Closure) and value.scope.owner for value, _ in results)


def _overriding(ev: Evaluator, of: ClassValue, name: str) -> list[ClassValue]:
    """The subclasses, or an interface's implementations, that declare a member themselves."""
    others = [*classes.subclasses(ev, of), *classes.implementations(ev, of)]
    return [other for other in others if classes.own_member(ev, other, name)]


def _varies(
    ev: Evaluator, instance: Instance, name: str, declared: Results, changes: list[Change]
) -> bool:
    """Whether an attribute of "any instance" has to be read off each one that is made."""
    if name in classes.field_names(ev, instance.of):
        return not changes or running.constructor_of(ev, instance) is None
    return not changes and not all(isinstance(value, Member) for value, _ in declared)


def _constructor_field(ev: Evaluator, instance: Instance, name: str) -> Results:
    """The argument for a field of a class that has no constructor of its own."""
    if instance.args is None or running.constructor_of(ev, instance):
        return []
    given, fields = ev.get(instance.args.keywords, name), classes.field_names(ev, instance.of)
    if all(value is MISSING for value, _ in given):
        if instance.args.positional.items and name in fields:
            given = collections.item_at(ev, instance.args.positional, fields.index(name))
        elif (key := classes.document_key(ev, instance.of, name)) != name:
            given = ev.get(instance.args.keywords, key)
    call = instance.call
    return joined(given, through(call.scope.module.place(call.at))) if call else given


def _stored_by_methods(ev: Evaluator, instance: Instance, name: str) -> list[Change]:
    """What the class's methods store in an attribute of their receiver, the constructors first."""
    owners = classes.own_ancestry(ev, instance.of)[::-1]
    changes = [change for owner in owners for change in _stored_by(ev, owner, instance, name)]
    return sorted(changes, key=lambda change: change.frame.scope.name != ir.CONSTRUCTOR)


def _stored_by(ev: Evaluator, owner: ClassValue, instance: Instance, name: str) -> list[Change]:
    changes = []
    for writer in ev.modules.attribute_writers(owner.node.scope, name):
        method = next((scope for scope in writer.outwards() if scope.owner is not None), None)
        if method is None or not _belongs(method, owner.node):
            continue
        for variable, written in writer.filled().stores.items():
            bindings = method.filled().bindings.get(variable)
            if not bindings or not isinstance(bindings[0].value, ir.Receiver):
                continue
            for store in written:
                if store.path and ir.constant_key(store.path[0]) == name:
                    frame = ev.open_frame(writer, running.method_frame(ev, instance, owner, method))
                    certain = writer.name == ir.CONSTRUCTOR and store.guard is None
                    if writer.name == ir.CONSTRUCTOR and writer.overloads:
                        # An object runs only some of its class's constructors.
                        if instance.args and not frame.args:
                            continue
                        certain = certain and instance.args is not None
                    changes.append(Change(store, store.path, frame, certain))
    return changes


def _belongs(method: ir.Scope, owner: ir.Class) -> bool:
    named = method.owner
    return named is owner or (isinstance(named, ir.Name) and named.id == owner.scope.name)
