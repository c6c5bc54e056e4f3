"""One call of a function, and what each of its expressions holds of the tool's arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from mcpscan.evaluate.values import Frame
from mcpscan.extract.servers import contents
from mcpscan.extract.servers.bodies import Body
from mcpscan.extract.servers.contents import ARGUMENT, OTHER, Content, either, is_marked
from mcpscan.extract.servers.steering import CallContents
from mcpscan.languages import ir
from mcpscan.rulebook.effects import EffectRules

_JOINING = {"+": "", "/": "/", "|": ""}


class Activation:
    """`outer` is the activation of the function round this one, if the walk came through it."""

    def __init__(
        self,
        frame: Frame,
        body: Body,
        given: Mapping[ir.Expr | None, Content],
        outer: Activation | None,
        rules: EffectRules,
        call: Callable[[Activation, ir.Call], Content],
        getter: Callable[[Content, str], Content],
    ) -> None:
        self.frame, self.scope, self.body, self.outer = frame, frame.scope, body, outer
        # By parameter, and under None the receiver's.
        self._given, self._rules, self._call, self._getter = given, rules, call, getter
        self.is_marked: bool = bool(given) or (outer is not None and outer.is_marked)
        self._known: dict[ir.Expr, Content] = {}
        # How many stores are being worked out, one for the sake of another: now, and when work on
        # each expression began.
        self._stores_open = 0
        self._begun: dict[ir.Expr, int] = {}

    def content(self, expr: ir.Expr) -> Content:
        """A call is walked the first time that it is asked about."""
        if isinstance(expr, ir.Deferred):
            expr = expr.lowered()
        if isinstance(expr, ir.Const):
            return OTHER if expr.value is None else contents.literal(str(expr.value))
        if not self.is_marked and not isinstance(expr, ir.Call):
            return OTHER
        content = self._known.get(expr)
        if content is None:
            # A loop or a store can make a value depend on itself.
            begun = self._begun.get(expr)
            if begun == self._stores_open or (begun is not None and expr in self.body.handing_over):
                return OTHER
            self._begun[expr] = self._stores_open
            content = self._known[expr] = self._computed(expr)
        return content

    def returned(self) -> Content:
        if not self.is_marked:
            return OTHER
        if self.scope.name == ir.CONSTRUCTOR:
            names = (n for n, found in self.scope.bindings.items() if _is_receiver(found[0].value))
            return either(self._stored(name, self._given.get(None, OTHER)) for name in names)
        return either(self.content(w.value) for w in (*self.scope.returns, *self.scope.yields))

    def receiver(self, call: ir.Call) -> Content:
        return self.content(call.callee.owner) if isinstance(call.callee, ir.Get) else OTHER

    def passed(self, call: ir.Call) -> CallContents:
        receiver = self.receiver(call)
        named, rest = self._fields(call.keywords)
        spreads = [self.content(arg) for arg in call.args if isinstance(arg, ir.Spread)]
        if spreads or rest != OTHER:
            rest = either(c for c in (rest, *spreads) if isinstance(c, str))
        return CallContents(receiver, tuple(self._items(call.args)), tuple(named.items()), rest)

    def parameter_named(self, expr: ir.Expr) -> ir.Parameter | None:
        bindings = self.scope.bindings.get(expr.id, ()) if isinstance(expr, ir.Name) else ()
        value = bindings[0].value if bindings else None
        return value if isinstance(value, ir.Parameter) else None

    def _computed(self, expr: ir.Expr) -> Content:
        match expr:
            case ir.Name():
                return self._variable(expr)
            case ir.Call():
                return self._call(self, expr)
            case ir.Parameter():
                return self._given.get(expr, OTHER)
            case ir.Receiver():
                return self._given.get(None, OTHER)
            case ir.Get(key=ir.Const(value=key)):
                if key in self._rules.interpreters:
                    return contents.INTERPRETER
                owner = self.content(expr.owner)
                if isinstance(key, str) and not expr.subscript and contents.lacks(owner, key):
                    return self._getter(owner, key)
                return contents.member(owner, key)
            case ir.Get(owner=whole) | ir.Each(collection=whole):
                return contents.member(self.content(whole), None)
            case ir.Result():
                whole_result = self.content(expr.value)
                if isinstance(whole_result, contents.Items) and whole_result.are_results:
                    return contents.member(whole_result, expr.index)
                return OTHER if expr.index else whole_result
            case ir.Spread(value=value) | ir.Enter(value=value) | ir.When(value=value):
                return self.content(value)
            case ir.Either():
                return either(map(self.content, expr.options))
            case ir.Concat():
                return contents.concatenated(map(self.content, expr.parts))
            case ir.ListOf():
                return contents.items_of(self._items(expr.items), expr.are_results)
            case ir.MapOf():
                return contents.fields_of(*self._fields(expr.pairs))
            case ir.Operation():
                return self._operation(expr)
        return OTHER

    def _operation(self, expr: ir.Operation) -> Content:
        if expr.operator in ("==", "in"):
            return OTHER
        left, right = self.content(expr.left), self.content(expr.right)
        if expr.operator == "%":
            return contents.formatted(left, contents.spread(right))
        if expr.operator not in _JOINING:
            return either([left, right] if expr.operator == "or" else [right])
        if isinstance(left, contents.Items) or isinstance(right, contents.Items):
            return contents.items_of([*contents.spread(left), *contents.spread(right)])
        return contents.concatenated([left, _JOINING[expr.operator], right])

    def _items(self, written: Sequence[ir.Expr]) -> list[Content]:
        items: list[Content] = []
        for item in written:
            content = self.content(item)
            items += contents.spread(content) if isinstance(item, ir.Spread) else [content]
        return items

    def _fields(self, pairs: Sequence[ir.Pair]) -> tuple[dict[str, Content], Content]:
        fields: dict[str, Content] = {}
        rest: Content = OTHER
        for pair in pairs:
            content = self.content(pair.value)
            if (key := ir.constant_key(pair.key)) is not None:
                fields[key] = content
            elif pair.key is None and isinstance(content, contents.Fields):
                fields |= content.fields
                rest = either([rest, content.rest])
            elif is_marked(content):
                rest = either([rest, content])
        return fields, rest

    def _variable(self, name: ir.Name) -> Content:
        home: Activation | None = self
        while home is not None and name.id not in home.scope.bindings:
            home = home.outer
        if home is None:
            return _constant(self.scope, name.id)
        bound, filled_from, written = home.body.sources(name, home is not self)
        content = either(map(home.content, bound))
        if filled_from is not None:
            filled = contents.concatenated(filter(is_marked, map(home.content, filled_from)))
            content = either([content, filled or OTHER])
        if (
            written
            and not is_marked(content)
            and any(ARGUMENT in contents.text_of(home.content(data)) for data in written)
        ):
            content = contents.WRITTEN
        content = home._stored(name.id, content)
        return content if home is self else self._stored(name.id, content)

    def _put(self, store: ir.Store) -> Content:
        """A cycle is cut at its store, so that what the variable held before is not lost.

        In `file = request.file; request.text = read(file)`, `read` gets the request's file,
        whichever expression is asked about first.
        """
        value = ir.lowered(store.value)
        if value in self._begun:
            return self._known.get(value, OTHER)
        self._stores_open += 1
        content = self.content(value)
        self._stores_open -= 1
        return content

    def _stored(self, name: str, content: Content) -> Content:
        for store in self.scope.stores.get(name, ()):
            value, path = self._put(store), [ir.constant_key(key) for key in store.path]
            if path or store.kind == "merge":
                content = (
                    contents.with_member(content, path, value) if is_marked(value) else content
                )
            elif store.kind == "prepend":
                content = contents.items_of([value, *contents.spread(content)])
            else:
                added = contents.spread(value) if store.kind == "extend" else [value]
                content = contents.items_of([*contents.spread(content), *added])
        return content


def _is_receiver(value: ir.Expr) -> bool:
    return isinstance(value, ir.Receiver)


def _constant(scope: ir.Scope, name: str) -> Content:
    bindings = next((s.bindings[name] for s in scope.outwards() if name in s.bindings), [])
    value = ir.lowered(bindings[0].value) if len(bindings) == 1 else None
    is_text = isinstance(value, ir.Const) and isinstance(value.value, str)
    return contents.literal(str(value.value)) if is_text else OTHER  # type: ignore[union-attr]
