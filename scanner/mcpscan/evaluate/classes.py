"""A class's bases, subclasses and fields."""

from mcpscan.evaluate.choices import DIRECT
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import ClassValue, Frame, Results, Symbol, Value, only
from mcpscan.languages import ir


def class_value(ev: Evaluator, node: ir.Class, frame: Frame) -> Results:
    assert node.scope.parent is not None
    parent = ev.open_frame(node.scope.parent, frame)
    return ev.once(("class", node, parent), lambda: only(ClassValue(node, parent)))


def class_of(ev: Evaluator, node: ir.Class) -> ClassValue:
    ((found, _),) = class_value(ev, node, ev.open_frame(node.scope))
    assert isinstance(found, ClassValue)
    return found


def owner_of(ev: Evaluator, method: ir.Scope) -> ClassValue | None:
    if isinstance(method.owner, ir.Class):
        return class_of(ev, method.owner)
    owners = ev.values(method.owner, ev.open_frame(method)) if method.owner else []
    return next((value for value, _ in owners if isinstance(value, ClassValue)), None)


def ancestry(ev: Evaluator, start: ClassValue) -> list[Value]:
    """The class and its bases, nearest first. A library's base is a Symbol."""

    def compute() -> Results:
        found: list[Value] = [start]
        for base in start.node.bases:
            for value, _ in ev.values(base, start.parent):
                found += ancestry(ev, value) if isinstance(value, ClassValue) else [value]
        return [(a, DIRECT) for a in dict.fromkeys(found) if isinstance(a, ClassValue | Symbol)]

    return [value for value, _ in ev.once(("ancestry", start.node, start.parent), compute)]


def own_ancestry(ev: Evaluator, start: ClassValue) -> list[ClassValue]:
    """Those that the repository defines."""
    return [ancestor for ancestor in ancestry(ev, start) if isinstance(ancestor, ClassValue)]


def subclasses(ev: Evaluator, base: ClassValue) -> list[ClassValue]:
    """At any depth."""

    def compute() -> Results:
        found = {base.node: base}
        pending = [base.node]
        for current in pending:
            for node in ev.modules.may_extend(current.scope):
                ev.step()
                subclass = class_of(ev, node)
                if node not in found and any(a.node is current for a in own_ancestry(ev, subclass)):
                    found[node] = subclass
                    pending.append(node)
        return [(found[node], DIRECT) for node in pending[1:]]

    return [v for v, _ in ev.once(("subclasses", base.node), compute) if isinstance(v, ClassValue)]


def implementations(ev: Evaluator, interface: ClassValue) -> list[ClassValue]:
    """Where no class states its interfaces: those that have all of the interface's methods."""

    def compute() -> Results:
        required = interface.node.required_methods
        reach = ev.modules.reach(interface.node.scope.module)
        rarest = max(required, key=len)
        methods = ev.modules.methods_named(reach.program_holding(rarest), rarest)
        found = dict.fromkeys(owner_of(ev, method) for method in methods)
        found.pop(interface, None)
        return [
            (owner, DIRECT)
            for owner in found
            if owner and all(has_method(ev, owner, name) for name in required)
        ]

    if not interface.node.required_methods or _is_extended(ev, interface):
        return []
    found = ev.once(("implementations", interface.node), compute)
    return [value for value, _ in found if isinstance(value, ClassValue)]


def _is_extended(ev: Evaluator, interface: ClassValue) -> bool:
    """If a program names the interface among a class's bases, the rest only look like it."""
    return not ev.language.detached_methods and any(
        not subclass.node.required_methods for subclass in subclasses(ev, interface)
    )


def has_method(ev: Evaluator, of: ClassValue, name: str) -> bool:
    return any(own_member(ev, ancestor, name) for ancestor in own_ancestry(ev, of))


def own_member(ev: Evaluator, owner: ClassValue, name: str) -> ir.Binding | None:
    """A method, or a field's default, that the class itself declares."""
    scope = owner.node.scope.filled()
    if bindings := scope.bindings.get(name):
        return None if isinstance(bindings[0].value, ir.Receiver) else bindings[-1]
    if ev.language.detached_methods and name not in owner.node.fields:
        others = ev.modules.declaring_method(ev.modules.siblings_naming(scope), name)
        for module in (scope.module, *others):
            for binding in module.scope.filled().bindings.get(f"{scope.name}.{name}", ()):
                return binding
    return None


def field_names(ev: Evaluator, of: ClassValue) -> list[str]:
    classes = own_ancestry(ev, of)[::-1]
    for ancestor in classes:
        ancestor.node.scope.filled()
    return list(dict.fromkeys(name for ancestor in classes for name in ancestor.node.fields))


def document_key(ev: Evaluator, of: ClassValue, field: str) -> str:
    """What a field is called in JSON or YAML."""
    stated = (ancestor.node.field_keys.get(field) for ancestor in own_ancestry(ev, of))
    return next(filter(None, stated), field)
