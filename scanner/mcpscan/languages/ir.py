"""The one small IR that every language lowers to. It holds every literal: never log or cache it.

Positions (`at`) are byte offsets. Expressions and bodies are lowered when first asked for.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from mcpscan.model.text import hole

if TYPE_CHECKING:
    from mcpscan.languages.module import Module

END = 1 << 62
_MAX_GUARD_DEPTH = 64
# No program can spell these names.
DEFAULT_EXPORT = "<default>"
SUPER = "<super>"
CONSTRUCTOR = "<constructor>"
# The one regular expression whose meaning is kept: it is how code trims a base URL.
FINAL_SLASHES = hole("a pattern for final slashes")

StoreKind = Literal["set", "append", "prepend", "extend", "merge"]


class Expr:
    __slots__ = ()


class Const(Expr):
    __slots__ = ("value",)

    def __init__(self, value: str | int | bool | None) -> None:
        self.value = value


class Unknown(Expr):
    __slots__ = ("reason",)

    def __init__(self, reason: str = "a computed value") -> None:
        self.reason = reason


class Builtin(Expr):
    """A name that the lowering itself calls for, which no program can shadow.

    "<name>" is that operation of evaluate/intrinsics.py.
    """

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


class Name(Expr):
    __slots__ = ("at", "guard", "id")

    def __init__(self, id: str, at: int, guard: Guard | None) -> None:
        self.id, self.at, self.guard = id, at, guard


class Get(Expr):
    """An attribute or a subscript."""

    __slots__ = ("key", "owner", "subscript")

    def __init__(self, owner: Expr, key: Expr, subscript: bool = False) -> None:
        self.owner, self.key, self.subscript = owner, key, subscript


class Result(Expr):
    """One of the several results of a call."""

    __slots__ = ("index", "value")

    def __init__(self, value: Expr, index: int) -> None:
        self.value, self.index = value, index


class Spread(Expr):
    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.value = value


class ListOf(Expr):
    __slots__ = ("are_results", "items")

    def __init__(self, items: Sequence[Expr], are_results: bool = False) -> None:
        self.items, self.are_results = items, are_results


class Pair(NamedTuple):
    """A map's entry or a keyword argument. With no key, the value is spread."""

    key: Expr | None
    value: Expr
    at: int


class MapOf(Expr):
    __slots__ = ("at", "guard", "pairs", "scope")

    def __init__(self, pairs: Sequence[Pair], at: int, scope: Scope, guard: Guard | None) -> None:
        self.pairs, self.at, self.scope, self.guard = pairs, at, scope, guard


class Call(Expr):
    """Also `new` and a Go struct literal. `target` is the variable that takes the result."""

    __slots__ = ("args", "at", "callee", "guard", "keywords", "scope", "target")

    def __init__(
        self,
        callee: Expr,
        args: Sequence[Expr],
        keywords: Sequence[Pair],
        at: int,
        scope: Scope,
        guard: Guard | None,
    ) -> None:
        self.callee, self.args, self.keywords = callee, args, keywords
        self.at, self.scope, self.guard = at, scope, guard
        self.target: Expr | None = None


class Concat(Expr):
    __slots__ = ("parts",)

    def __init__(self, parts: Sequence[Expr]) -> None:
        self.parts = parts


class Operation(Expr):
    """`operator` is one of + / % | == in and or. `a != b` is `not (a == b)`."""

    __slots__ = ("left", "operator", "right")

    def __init__(self, operator: str, left: Expr, right: Expr) -> None:
        self.operator, self.left, self.right = operator, left, right


class Not(Expr):
    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.value = value


class Guard:
    """The branch that code stands in. Guards with one `key` test the same thing.

    Loops and exception handlers have no test.
    """

    __slots__ = ("depth", "key", "outer", "taken", "test")

    def __init__(self, test: Expr | None, key: Hashable, taken: bool, outer: Guard | None) -> None:
        # Forgetting a test only makes a branch seem possible, and keeps long chains linear.
        # A case that was entered says more than one that was passed over, so it is kept longer.
        if outer and outer.depth >= _MAX_GUARD_DEPTH * (2 if outer.taken else 1):
            outer = outer.outer
        self.test, self.key = test, key
        self.taken: bool = taken
        self.outer: Guard | None = outer
        self.depth: int = outer.depth + 1 if outer else 1

    def opposite(self) -> Guard:
        return Guard(self.test, self.key, not self.taken, self.outer)


class When(Expr):
    """A value that is there only in some branch."""

    __slots__ = ("guard", "value")

    def __init__(self, guard: Guard | None, value: Expr) -> None:
        self.guard, self.value = guard, value


class Either(Expr):
    __slots__ = ("options",)

    def __init__(self, options: Sequence[When]) -> None:
        self.options = options


class Each(Expr):
    """Any one element of a collection. `at` is where its loop starts."""

    __slots__ = ("at", "collection")

    def __init__(self, collection: Expr, at: int = END) -> None:
        self.collection, self.at = collection, at


class Enter(Expr):
    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.value = value


class Import(Expr):
    """A module, or one name in it. A relative Python module keeps its leading dots."""

    __slots__ = ("module", "name")

    def __init__(self, module: str, name: str | None = None) -> None:
        self.module, self.name = module, name


class Parameter(Expr):
    __slots__ = (
        "declared_type",
        "decorators",
        "default",
        "index",
        "name",
        "rest",
        "takes_text",
        "written_type",
    )

    def __init__(
        self,
        name: str,
        index: int | None,
        default: Expr | None = None,
        rest: Literal["list", "map"] | None = None,
    ) -> None:
        self.name, self.index, self.default, self.rest = name, index, default, rest
        self.declared_type: Expr | None = None
        self.takes_text = False
        self.written_type = ""
        self.decorators: Sequence[Expr] = ()


class Receiver(Expr):
    """`self`, `this`, or a Go method's receiver."""

    __slots__ = ()


class Injected(Expr):
    """What a framework gives for a declared type. `name` picks one of several providers."""

    __slots__ = ("declared_type", "name", "otherwise", "type_name")

    def __init__(self, declared_type: Expr, type_name: str, name: str | None = None) -> None:
        self.declared_type, self.type_name, self.name = declared_type, type_name, name
        # What the framework makes itself, if the program provides nothing.
        self.otherwise: Expr | None = None


class Provider(NamedTuple):
    """A value that a program gives a framework to inject. With no `type_names`, as what it is."""

    type_names: tuple[str, ...]
    name: str | None
    value: Expr
    scope: Scope


class Arity(NamedTuple):
    least: int
    most: int


class Function(Expr):
    __slots__ = ("scope",)

    def __init__(self, scope: Scope) -> None:
        self.scope = scope


class Class(Expr):
    """`fields` are in the order that a constructor without a body takes them."""

    __slots__ = (
        "bases",
        "converts",
        "field_keys",
        "field_tags",
        "field_types",
        "fields",
        "required_methods",
        "scope",
    )

    def __init__(self, scope: Scope, bases: Sequence[Expr]) -> None:
        self.scope, self.bases = scope, bases
        self.fields: list[str] = []
        self.field_types: dict[str, Expr] = {}
        # The key that a field has in JSON or YAML, where the class states one.
        self.field_keys: dict[str, str] = {}
        # What a field's tags say, under the meanings that rules/program_settings.yaml gives them.
        self.field_tags: dict[str, dict[str, str]] = {}
        # Whether it is another name for a type, so that calling it only converts a value.
        self.converts = False
        # For an interface that any class with these methods implements.
        self.required_methods: list[str] = []


class Deferred(Expr):
    __slots__ = ("_lower", "_lowered", "at", "end")

    def __init__(self, lower: Callable[[], Expr], at: int, end: int) -> None:
        self._lower, self.at, self.end = lower, at, end
        self._lowered: Expr | None = None

    def lowered(self) -> Expr:
        if self._lowered is None:
            self._lowered = self._lower()
        return self._lowered


class Binding(NamedTuple):
    """In force from `at` to `until`. `shown_at` is where a trace points, if anywhere."""

    value: Expr
    at: int
    until: int
    guard: Guard | None
    shown_at: int | None


class Store(NamedTuple):
    """A change to the object in a variable, or to the one that `path` leads to from it."""

    path: tuple[Expr, ...]
    kind: StoreKind
    value: Expr
    at: int
    guard: Guard | None


class Scope:
    """A module, a class or a function. Call `filled()` before reading its body."""

    def __init__(
        self,
        kind: Literal["module", "class", "function"],
        module: Module,
        parent: Scope | None,
        at: int,
        end: int,
    ) -> None:
        self.kind, self.module, self.parent, self.at, self.end = kind, module, parent, at, end
        self.name: str | None = None
        self.guard: Guard | None = None
        # For a class and its methods: what evaluates to the class.
        self.owner: Expr | None = None
        self.style: Literal["plain", "property", "class_method", "static"] = "plain"
        self.decorators: Sequence[Expr] = ()
        self.passed_to: Call | None = None
        # Whether it is an `async` function that a compiler wrote as a generator.
        self.awaits_by_yielding = False
        # The methods of its class that have its name, if there are several, and how they differ.
        self.overloads: Sequence[Scope] = ()
        self.arity = Arity(0, END)
        # A class's fields that are variables of the class itself.
        self.static_fields: set[str] = set()
        self.fill: Callable[[], object] | None = None

        self.parameters: list[Parameter] = []
        self.bindings: dict[str, list[Binding]] = {}
        self.outer_writes: dict[str, list[Binding]] = {}
        self.stores: dict[str, list[Store]] = {}
        # The text of each variable's declared type, where it has one.
        self.written_types: dict[str, str] = {}
        self.returns: list[When] = []
        self.yields: list[When] = []
        # Modules whose names are all visible here, and those whose names are only exported.
        self.star_imports: list[str] = []
        self.star_exports: list[str] = []
        # What has been lowered so far. `whole()` completes them.
        self.calls: list[Call] = []
        self.maps: list[MapOf] = []
        self.deferred: list[Deferred] = []
        self.children: list[Scope] = []

    def filled(self) -> Scope:
        if self.fill is not None:
            fill, self.fill = self.fill, None
            fill()
        return self

    def whole(self) -> Scope:
        """With every expression lowered, but for the bodies of the scopes inside it."""
        for deferred in self.filled().deferred:
            deferred.lowered()
        return self

    def takes(self, arguments: int) -> bool:
        """False only where a call with that many arguments is meant for another overload."""
        return not self.overloads or self.arity.least <= arguments <= self.arity.most

    def outwards(self) -> Iterator[Scope]:
        """This scope, and each one round it."""
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


def lowered(expr: Expr) -> Expr:
    return expr.lowered() if isinstance(expr, Deferred) else expr


def last_name(expr: Expr | None) -> str | None:
    """The `c` of `c` or `a.b.c`."""
    if isinstance(expr, Get):
        return constant_key(expr.key)
    if isinstance(expr, Import):
        return expr.name
    return expr.id if isinstance(expr, Name) else None


def constant_key(key: Expr | None) -> str | None:
    return key.value if isinstance(key, Const) and isinstance(key.value, str) else None
