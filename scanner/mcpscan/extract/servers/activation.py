"""One call of a function, and what each of its expressions holds of the tool's arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from mcpscan.evaluate.branches import chain
from mcpscan.evaluate.values import Frame
from mcpscan.extract.servers import contents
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
        given: Mapping[ir.Expr | None, Content],
        outer: Activation | None,
        rules: EffectRules,
        call: Callable[[Activation, ir.Call], Content],
        getter: Callable[[Content, str], Content],
    ) -> None:
        self.frame, self.scope, self.outer = frame, frame.scope, outer
        # By parameter, and under None the receiver's.
        self._given, self._rules, self._call, self._getter = given, rules, call, getter
        self.is_marked: bool = bool(given) or (outer is not None and outer.is_marked)
        self._known: dict[ir.Expr, Content] = {}

    @cached_property
    def calls(self) -> list[ir.Call]:
        scope = self.scope.whole()
        # A comprehension is a call that the lowering makes up.
        made_up = (child.passed_to for child in scope.children if child.passed_to)
        return list(dict.fromkeys((*scope.calls, *made_up)))

    def content(self, expr: ir.Expr) -> Content:
        """A call is walked the first time that it is asked about."""
        expr = ir.lowered(expr)
        if isinstance(expr, ir.Const):
            return OTHER if expr.value is None else contents.literal(str(expr.value))
        if not self.is_marked and not isinstance(expr, ir.Call):
            return OTHER
        if expr not in self._known:
            # A loop can make a value depend on itself.
            self._known[expr] = OTHER
            self._known[expr] = self._computed(expr)
        return self._known[expr]

    def returned(self) -> Content:
        if not self.is_marked:
            return OTHER
        if self.scope.name == ir.CONSTRUCTOR:
            names = (n for n, found in self.scope.bindings.items() if _is_receiver(found[0].value))
            return either(self._stored(name, self._given.get(None, OTHER)) for name in names)
        return either(self.content(w.value) for w in (*self.scope.returns, *self.scope.yields))

    def passed(self, call: ir.Call) -> CallContents:
        callee = call.callee
        receiver = self.content(callee.owner) if isinstance(callee, ir.Get) else OTHER
        named = self._fields(call.keywords)
        spreads = [self.content(arg) for arg in call.args if isinstance(arg, ir.Spread)]
        rest = either(c for c in (named[1], *spreads) if isinstance(c, str))
        return CallContents(receiver, tuple(self._items(call.args)), tuple(named[0].items()), rest)

    def parameter_named(self, expr: ir.Expr) -> ir.Parameter | None:
        bindings = self.scope.bindings.get(expr.id, ()) if isinstance(expr, ir.Name) else ()
        value = bindings[0].value if bindings else None
        return value if isinstance(value, ir.Parameter) else None

    def _computed(self, expr: ir.Expr) -> Content:
        match expr:
            case ir.Call():
                return self._call(self, expr)
            case ir.Name():
                return self._variable(expr)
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
                return contents.items_of(list(self._items(expr.items)), expr.are_results)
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

    def _items(self, written: Sequence[ir.Expr]) -> Iterator[Content]:
        for item in written:
            content = self.content(item)
            yield from contents.spread(content) if isinstance(item, ir.Spread) else [content]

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
        bindings = home.scope.bindings[name.id]
        reaching = _reaching(bindings, name) if home is self else bindings
        content = either(home.content(binding.value) for binding in reaching)
        if reaching and all(_is_empty(binding.value) for binding in reaching):
            content = either([content, home._filled_in(name)])
        if not is_marked(content) and home._was_written_to(name):
            content = contents.WRITTEN
        content = home._stored(name.id, content)
        return content if home is self else self._stored(name.id, content)

    def _stored(self, name: str, content: Content) -> Content:
        for store in self.scope.stores.get(name, ()):
            value, path = self.content(store.value), [ir.constant_key(key) for key in store.path]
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

    def _was_written_to(self, name: ir.Name) -> bool:
        """As `path` is in `write(path, argument)`, and in `open(path).write(argument)`."""
        return any(
            call.at < name.at
            and name.id in self._names_in(_operands(call)[0])
            and name not in _operands(call)
            and ARGUMENT in contents.text_of(self.content(_operands(call)[1]))
            for call in self._writes
        )

    @cached_property
    def _writes(self) -> list[ir.Call]:
        named = (c for c in self.calls if ir.last_name(c.callee) in self._rules.writers)
        return [call for call in named if len(_operands(call)) > 1]

    def _names_in(self, file: ir.Expr) -> set[str]:
        """A variable that holds a file, and the one with the path that it was opened by."""
        names = {file.id} if isinstance(file, ir.Name) else set()
        for binding in (b for name in list(names) for b in self.scope.bindings.get(name, ())):
            made = ir.lowered(
                binding.value.value if isinstance(binding.value, ir.Enter) else binding.value
            )
            if isinstance(made, ir.Call) and isinstance(binding.value, ir.Enter):
                names.update(arg.id for arg in made.args[:1] if isinstance(arg, ir.Name))
        return names

    def _filled_in(self, name: ir.Name) -> Content:
        """What the calls that take an empty variable may put in it, as `decode(data, &x)` does."""
        found: list[Content] = []
        for call in (call for call in self.calls if call.at < name.at):
            operands = [
                *call.args,
                *([call.callee.owner] if isinstance(call.callee, ir.Get) else []),
            ]
            others = [op for op in operands if not (isinstance(op, ir.Name) and op.id == name.id)]
            if len(others) < len(operands) and name not in operands:
                found += filter(is_marked, map(self.content, others))
        return contents.concatenated(found) or OTHER


def _operands(write: ir.Call) -> Sequence[ir.Expr]:
    """The file and then the data, whether the file is a receiver or an argument."""
    if len(write.args) == 1 and isinstance(write.callee, ir.Get):
        return [write.callee.owner, *write.args]
    return write.args


def _is_receiver(value: ir.Expr) -> bool:
    return isinstance(value, ir.Receiver)


def _is_empty(value: ir.Expr) -> bool:
    value = ir.lowered(value)
    if isinstance(value, ir.Call):
        return not value.args and not value.keywords
    return isinstance(value, ir.Const) and value.value is None


def _constant(scope: ir.Scope, name: str) -> Content:
    bindings = next((s.bindings[name] for s in scope.outwards() if name in s.bindings), [])
    value = ir.lowered(bindings[0].value) if len(bindings) == 1 else None
    is_text = isinstance(value, ir.Const) and isinstance(value.value, str)
    return contents.literal(str(value.value)) if is_text else OTHER  # type: ignore[union-attr]


def _reaching(bindings: list[ir.Binding], use: ir.Name) -> list[ir.Binding]:
    """The last binding that is always made before the use, and the conditional ones after it."""
    if len(bindings) == 1 and bindings[0].guard in (None, use.guard):
        return bindings if bindings[0].at <= use.at <= bindings[0].until else []
    enclosing = {guard.key: guard.taken for guard in chain(use.guard)}
    found: list[ir.Binding] = []
    for binding in (b for b in bindings if b.at <= use.at <= b.until):
        held = [enclosing.get(guard.key) in (None, guard.taken) for guard in chain(binding.guard)]
        if all(guard.key in enclosing for guard in chain(binding.guard)) and all(held):
            found = [binding]
        elif all(held):
            found.append(binding)
    return found
