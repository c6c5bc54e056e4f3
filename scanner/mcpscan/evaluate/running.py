"""Runs the repository's own functions, and gives frames to its constructors and methods."""

from mcpscan.evaluate import branches, classes, collections, summaries
from mcpscan.evaluate.choices import DIRECT, SOFT, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_CALL_DEPTH
from mcpscan.evaluate.values import (
    CALLED,
    NOT_FOLLOWED,
    UNKNOWN_ARGUMENTS,
    Arguments,
    ClassValue,
    Closure,
    External,
    Frame,
    Instance,
    Member,
    Results,
    Seq,
    Symbol,
    Value,
    arguments,
    arguments_of,
    is_absent,
    is_hole,
    only,
)
from mcpscan.languages import ir
from mcpscan.model.text import hole


def run(
    ev: Evaluator,
    function: Closure,
    args: Arguments,
    caller: Frame | None,
    site: ir.Call | None = None,
) -> Results:
    scope, depth, repeats, outer = function.scope.filled(), 0, 0, caller
    if not (scope.yields or scope.returns):
        return only(None)
    if (summary := summaries.rebuilt(ev, scope, args)) is not None:
        return summary
    while outer is not None:
        depth, repeats, outer = depth + 1, repeats + (outer.scope is scope), outer.caller
    if repeats > 1:
        return only(hole("a recursive call"))
    if depth > MAX_CALL_DEPTH:
        ev.cut(f"the limit of {MAX_CALL_DEPTH} nested calls")
        return only(NOT_FOLLOWED)
    frame = frame_of_call(ev, function, args, caller, site)
    if scope.yields:
        return only(Seq([(value, frame) for value in scope.yields], "generator"))
    if len(scope.returns) == 1 and scope.passed_to is None:
        return ev.values(scope.returns[0].value, frame)
    return branches.any_of(ev, [branches.option(ev, value, frame) for value in scope.returns])


def frame_of_call(
    ev: Evaluator,
    function: Closure,
    args: Arguments,
    caller: Frame | None,
    site: ir.Call | None = None,
) -> Frame:
    """A call whose arguments are all constants is worked out once, whatever frame it is in."""
    scope = function.scope.filled()

    def fresh() -> Frame:
        return Frame(scope, function.parent, args, function.this, caller, site)

    written = [expr for expr, _ in args.positional.items] + [p.value for p in args.keywords.pairs]
    if not all(isinstance(expr, ir.Const) for expr in written):
        return fresh()
    constants = tuple(getattr(expr, "value", None) for expr in written)
    keywords = tuple(ir.constant_key(pair.key) for pair in args.keywords.pairs)
    return ev.shared_frame(
        (scope, function.parent, function.this, site, constants, keywords), fresh
    )


def summary_frame(ev: Evaluator, scope: ir.Scope) -> Frame:
    """A run of a scope that seeks no callers: it says what holds whoever calls it.

    A parameter is its default, or some object of its declared type, or unknown.
    """
    if scope.parent is None:
        return ev.open_frame(scope)
    outer = scope.parent

    def make() -> Frame:
        parent = summary_frame(ev, outer)
        owner = classes.owner_of(ev, scope)
        this = owner if owner is None or scope.style == "class_method" else some_instance(ev, owner)
        return Frame(scope.filled(), parent, UNKNOWN_ARGUMENTS, this)

    return ev.shared_frame(("summary", scope), make)


def some_instance(ev: Evaluator, of: ClassValue) -> Value:
    """One whose constructor was given unknown arguments, so that no search is made for others."""
    made = ev.once(("some", of.node), lambda: only(Instance(of, UNKNOWN_ARGUMENTS, None, None)))
    return made[0][0]


def of_type(ev: Evaluator, declared: ir.Expr | None, frame: Frame, unknown: str) -> Results:
    """Some object of a declared type. Nothing, if the type says nothing."""
    found: Results = []
    for kind, via in ev.values(declared, frame) if declared else ():
        if isinstance(kind, ClassValue) and not kind.node.converts:
            found.append((some_instance(ev, kind), via))
        elif isinstance(kind, Symbol) and kind.module and kind.module != "typing":
            made = Member(unknown)
            made.origin = Symbol(kind.module, (*kind.names, CALLED))
            found.append((made, via))
    return found


def declared(ev: Evaluator, owner: ClassValue, this: Value, name: str) -> Results:
    """A method or a field's default that the class itself declares."""
    scope, binding = owner.node.scope, classes.own_member(ev, owner, name)
    if binding is None:
        return []
    if name in scope.static_fields:
        variable = ir.Name(name, scope.end, None)
        return ev.once((scope, name), lambda: ev.values(variable, ev.open_frame(scope)))
    value = binding.value
    if isinstance(value, ir.Function) and value.scope.parent is not scope:
        return only(Closure(value.scope, ev.open_frame(value.scope.module.scope), this))
    frame = ev.shared_frame(
        (scope, owner.parent, this), lambda: Frame(scope, owner.parent, this=this)
    )
    if not isinstance(value, ir.Function):
        place = scope.module.place(binding.shown_at or binding.at)
        return joined(joined(ev.values(value, frame), through(place)), SOFT)
    if value.scope.style == "class_method" and isinstance(this, Instance):
        this = this.of
    method = Closure(value.scope, frame, this)
    if value.scope.overloads:
        return [(Closure(other, frame, this), DIRECT) for other in value.scope.overloads]
    if value.scope.style != "property":
        return only(method)
    return ev.unless_inside(method.scope, lambda: run(ev, method, arguments(), None))


def enter(ev: Evaluator, node: ir.Enter, frame: Frame) -> Results:
    return [r for v, via in ev.values(node.value, frame) for r in joined(entered(ev, v), via)]


def entered(ev: Evaluator, value: Value) -> Results:
    if isinstance(value, Seq) and value.kind == "generator":
        found = collections.element_values(ev, value)
        return [(v, via) for v, via in found if not is_absent(v) and not is_hole(v)] or found
    if isinstance(value, Instance):
        for name in ev.language.builtins.entering:
            for method, _ in ev.get(value, name):
                if isinstance(method, Closure):
                    return run(ev, method, arguments(), value.frame)
    return only(value)


def constructor_of(ev: Evaluator, instance: Instance) -> Closure | None:
    for ancestor in classes.own_ancestry(ev, instance.of):
        if ir.CONSTRUCTOR in ancestor.node.scope.filled().bindings:
            return _overload(declared(ev, ancestor, instance, ir.CONSTRUCTOR), instance.args)
    return None


def _overload(methods: Results, args: Arguments | None) -> Closure | None:
    """The first that takes the arguments. A keyword may be a field, so it counts if it has to."""
    closures = [method for method, _ in methods if isinstance(method, Closure)]
    positional = len(args.positional.items) if args else 0
    counts = (positional, positional + len(args.keywords.pairs) if args else 0)
    fitting = (method for count in counts for method in closures if method.scope.takes(count))
    return next(fitting, closures[0] if closures else None)


def super_calls(constructor: ir.Scope) -> list[ir.Call]:
    """Where a constructor calls that of its base."""
    calls = [c for c in constructor.whole().calls if ir.last_name(c.callee) == ir.CONSTRUCTOR]
    return sorted(calls, key=lambda call: call.at)


def construct(ev: Evaluator, instance: Instance) -> Frame | None:
    """Gives each constructor that an instance runs its frame. Returns the last one's."""
    method, args, frame = constructor_of(ev, instance), instance.args, None
    seen: set[ir.Scope] = set()
    while method is not None and method.scope not in seen:
        scope = method.scope.filled()
        seen.add(scope)
        fresh = Frame(scope, method.parent, args, instance, instance.frame)
        frame, method = instance.frames.setdefault(scope, fresh), None
        for node in super_calls(scope)[:1] if instance.of.node.bases or scope.overloads else ():
            args = arguments_of(node, frame)
            others = [
                r for r in ev.values(node.callee, frame) if getattr(r[0], "scope", None) not in seen
            ]
            method = _overload(others, args)
    return frame


def method_frame(ev: Evaluator, instance: Instance, owner: ClassValue, method: ir.Scope) -> Frame:
    """The frame of any call of a method on this instance."""
    if method.name == ir.CONSTRUCTOR and method not in instance.frames:
        construct(ev, instance)
    if method not in instance.frames:
        assert method.parent is not None
        parent = ev.open_frame(method.parent, owner.parent)
        args = UNKNOWN_ARGUMENTS if instance.is_summary else None
        instance.frames[method] = Frame(method.filled(), parent, args, instance)
    return instance.frames[method]


def library_part(ev: Evaluator, instance: Instance) -> Results:
    """For an instance of a subclass of a library's class: the call that sets that class up."""

    def compute() -> Results:
        bases = [a for a in classes.ancestry(ev, instance.of) if isinstance(a, Symbol)]
        bases = [base for base in bases if ev.index.is_library(base.module)]
        last = construct(ev, instance) if bases else None
        if last is not None:
            return [r for node in super_calls(last.scope) for r in ev.values(node, last)]
        if not bases or not (instance.args and instance.call and instance.frame):
            return []
        return only(External(bases[0], instance.args, instance.call, instance.frame))

    instance = instance.unchanged
    return ev.once(instance, compute)
