"""What an expression can be. Text is a plain `str`, possibly with holes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self, TypeAlias, TypeVar, cast

from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.languages.imports import LocalModule
from mcpscan.languages.ir import Call, Class, Expr, Pair, Scope, Spread, Store, When
from mcpscan.model.records import Place
from mcpscan.model.text import PLACEHOLDER, WITHHELD, fill_holes, has_hole, hole, names_credential

CALLED = "()"


class Frame:
    """One run of a scope. With no `args` it is *open*: it stands for every call of it."""

    __slots__ = ("args", "caller", "parent", "scope", "site", "this")

    def __init__(
        self,
        scope: Scope,
        parent: Frame | None,
        args: Arguments | None = None,
        this: Value = None,
        caller: Frame | None = None,
        site: Call | None = None,
    ) -> None:
        self.scope, self.parent, self.args, self.this = scope, parent, args, this
        self.caller, self.site = caller, site


class Computed(Expr):
    """Lets a function stand where an expression does, to be run once and on demand."""

    __slots__ = ("compute",)

    def __init__(self, compute: Callable[[], Results]) -> None:
        self.compute = compute


class Repeated(When):
    """A list's item that a loop adds. It stands for one item for each turn of the loop."""

    __slots__ = ("since",)

    def __init__(self, value: Expr, since: int) -> None:
        """`since` is where the list was put in its variable, as in a Change."""
        super().__init__(None, value)
        self.since = since


class Secret(str):
    """A literal from a variable named like a credential. It may be a key, but never text."""

    __slots__ = ()

    def withheld(self) -> str:
        return hole("a placeholder") if PLACEHOLDER.search(self[:200]) else WITHHELD


class Unwritten(str):
    """A hole for a key that a map does not write, but that an unknown spread may supply."""

    __slots__ = ()


class Missing:
    """What a map or a list has where it has nothing."""


class Change(NamedTuple):
    """A store, with the part of its path that is still to be followed."""

    store: Store
    path: tuple[Expr, ...]
    frame: Frame
    certain: bool
    # Where the object was put in its variable. A loop round that place makes a new one each turn.
    since: int = 0

    @property
    def event(self) -> tuple[int, Frame]:
        """The same statement in another call of its function is another change."""
        return id(self.store), self.frame


class _Likeness:
    """Keeps its hash, since it holds those of the objects that its own is made of."""

    __slots__ = ("_hash", "_traits")

    def __init__(self, traits: Hashable) -> None:
        self._traits, self._hash = traits, hash(traits)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Likeness) and self._traits == other._traits


class Object:
    changes: tuple[Change, ...] = ()
    # The library name that this came from, if any.
    origin: Symbol | None = None

    _likeness: _Likeness | None = None

    def likeness(self) -> Hashable:
        """Objects with the same one cannot be told apart."""
        if type(self)._traits is Object._traits:
            return self
        if self._likeness is None:
            self._likeness = _Likeness(self._traits())
        return self._likeness

    def _traits(self) -> Hashable:
        return self

    def changed(self, changes: Iterable[Change]) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _likeness=None)
        known = {change.event for change in changes}
        twin.changes = (*(c for c in self.changes if c.event not in known), *changes)
        return twin


class Seq(Object):
    """An item may be a Spread, and may have several values if a loop appended it."""

    def __init__(self, items: Sequence[Lazy], kind: str = "list") -> None:
        self.items, self.kind = items, kind

    def _traits(self) -> Hashable:
        return self.kind, *self.items


class Map(Object):
    """A map from a config file has a `path`, and its pairs' positions are lines."""

    # For a map that only merges others: their likenesses.
    parts: tuple[Hashable, ...] = ()

    def __init__(self, pairs: Sequence[Pair], frame: Frame, at: int = -1, path: str = "") -> None:
        self.pairs, self.frame, self.at, self.path = pairs, frame, at, path

    def _traits(self) -> Hashable:
        return self.parts or (id(self.pairs) if self.pairs else 0, self.frame), *_events(self)

    def place(self, at: int) -> Place | None:
        if at < 0:
            return None
        return Place(self.path, at) if self.path else self.frame.scope.module.place(at)


class Arguments(NamedTuple):
    positional: Seq
    keywords: Map


class Closure(Object):
    def __init__(self, scope: Scope, parent: Frame, this: Value = None) -> None:
        self.scope, self.parent, self.this = scope, parent, this

    def _traits(self) -> Hashable:
        return self.scope, self.parent, self.this


class Partial(Object):
    def __init__(self, function: Value, args: Arguments, call: Call, frame: Frame) -> None:
        self.function, self.args, self.call, self.frame = function, args, call, frame


class ClassValue(Object):
    def __init__(self, node: Class, parent: Frame) -> None:
        self.node, self.parent = node, parent


class Instance(Object):
    """With no `args` it stands for each instance that the repository makes of the class."""

    def __init__(
        self, of: ClassValue, args: Arguments | None, call: Call | None, frame: Frame | None
    ) -> None:
        self.of, self.args, self.call, self.frame = of, args, call, frame
        self.frames: dict[Scope, Frame] = {}
        self.attributes: dict[object, Lazy] = {}
        self.unchanged = self

    def _traits(self) -> Hashable:
        return self.unchanged, *_events(self)

    def may_be(self, other: Value) -> bool:
        """Two differ if they are made at different places, or by different calls of a factory."""
        if not (isinstance(other, Instance) and self.call and other.call):
            return True
        one, two = (made.frame.site if made.frame else None for made in (self, other))
        return self.call is other.call and (one is two or one is None or two is None)

    @property
    def is_summary(self) -> bool:
        """Whether it is known only by its class."""
        return self.args is UNKNOWN_ARGUMENTS


class Super(Object):
    def __init__(self, this: Value, after: ClassValue) -> None:
        self.this, self.after = this, after


class ModuleValue(Object):
    """A module of the repository."""

    def __init__(self, local: LocalModule) -> None:
        self.written, self.unit, self.local = local.written, local.unit, local


class Symbol(Object):
    """A name in a library, or with no module a built-in. `names` may end in CALLED."""

    def __init__(self, module: str, names: tuple[str, ...] = ()) -> None:
        self.module, self.names, self.origin = module, names, self
        self.dotted = ".".join((module, *names) if module else names)

    def then(self, name: str) -> Symbol:
        names = self.names[:-1] if self.names[-1:] == (CALLED,) else self.names
        return Symbol(self.module, (*names[-12:], name))


class Member(Object):
    """An attribute or an element of something that can't be looked into."""

    def __init__(self, owner: Value, key: Value = None, subscript: bool = False) -> None:
        self.owner, self.key, self.subscript = owner, key, subscript
        origin = origin_of(owner)
        self.origin = origin.then(key) if origin and isinstance(key, str) else origin

    def _traits(self) -> Hashable:
        return (
            likeness_of(self.owner),
            self.key,
            self.origin and self.origin.dotted,
            *_events(self),
        )


class External(Object):
    """The result of calling code that is not in the repository."""

    def __init__(self, callee: Value, args: Arguments, call: Call, frame: Frame) -> None:
        self.callee, self.args, self.call, self.frame = callee, args, call, frame
        origin = origin_of(callee)
        self.origin = origin and Symbol(origin.module, (*origin.names, CALLED))
        self.name = origin.names[-1] if origin and origin.names else None

    def _traits(self) -> Hashable:
        return self.call, self.frame, id(self.args), likeness_of(self.callee), *_events(self)


class FileText(Object):
    """An open file, or its content. `reader` is the source file that names it."""

    def __init__(self, path: str, reader: str) -> None:
        self.path, self.reader = path, reader

    def _traits(self) -> Hashable:
        return self.path, self.reader


Value: TypeAlias = "str | int | Missing | Object | None"
Results: TypeAlias = "list[tuple[Value, Choices]]"
Lazy: TypeAlias = "tuple[Expr, Frame]"
T = TypeVar("T")

MISSING = Missing()
# For expressions that name no variable.
NO_FRAME = cast(Frame, None)
NO_KEYWORDS = Map((), NO_FRAME)
UNKNOWN_TEXT = hole("a computed value")
NOT_FOLLOWED = hole("a value that could not be followed")


def likeness_of(value: Value) -> Hashable:
    return value.likeness() if isinstance(value, Object) else (type(value).__name__, value)


def _events(value: Object) -> list[Hashable]:
    return [(*change.event, len(change.path), change.certain) for change in value.changes]


def origin_of(value: Value) -> Symbol | None:
    return value.origin if isinstance(value, Object) else None


def call_chain(value: Value) -> Iterator[External]:
    """The library calls that a value is the result of, or a part of, last first."""
    while isinstance(value, Member | External):
        if isinstance(value, External):
            yield value
        value = value.owner if isinstance(value, Member) else value.callee


def only(value: Value) -> Results:
    return [(value, DIRECT)]


def for_each(
    results: Results, compute: Callable[[Value], list[tuple[T, Choices]]]
) -> list[tuple[T, Choices]]:
    """What `compute` gives for each result. It runs once for a value that has many routes."""
    if len(results) == 1:
        return joined(compute(results[0][0]), results[0][1])
    known: dict[Hashable, list[tuple[T, Choices]]] = {}
    found: list[tuple[T, Choices]] = []
    for value, via in results:
        if (key := likeness_of(value)) not in known:
            known[key] = compute(value)
        found += joined(known[key], via)
    return found


def later(compute: Callable[[], Results]) -> Lazy:
    return Computed(compute), NO_FRAME


def ready(value: Value, via: Choices = DIRECT) -> Lazy:
    return later(lambda: [(value, via)])


def arguments(*positional: Lazy) -> Arguments:
    return Arguments(Seq(positional), NO_KEYWORDS)


def arguments_of(node: Call, frame: Frame) -> Arguments:
    keywords = Map(node.keywords, frame) if node.keywords else NO_KEYWORDS
    return Arguments(Seq([(arg, frame) for arg in node.args]), keywords)


def unknown_arguments(unknown: str) -> Arguments:
    spread, _ = ready(unknown)
    return Arguments(Seq([(Spread(spread), NO_FRAME)]), Map([Pair(None, spread, -1)], NO_FRAME))


UNKNOWN_ARGUMENTS = unknown_arguments(hole("an argument"))


@lru_cache(maxsize=4096)
def _holds_credential(name: str) -> bool:
    return name not in ("key", "pwd") and names_credential(name)


def named(name: str, results: Results) -> Results:
    """Text that is read from a variable named like a credential becomes a Secret."""
    if not _holds_credential(name):
        return results
    return [
        (Secret(v) if isinstance(v, str) and v and not is_hole(v) and "://" not in v else v, via)
        for v, via in results
    ]


def is_absent(value: Value) -> bool:
    return value is None or value is MISSING


def is_hole(value: Value) -> bool:
    """Whether this is text of which nothing is known."""
    return isinstance(value, str) and _is_all_holes(value)


@lru_cache(maxsize=4096)
def _is_all_holes(text: str) -> bool:
    return has_hole(text) and not fill_holes(text, "")


def is_opaque(value: Value) -> bool:
    return isinstance(value, External | Member | Symbol | FileText) or is_hole(value)


def text_of(value: Value) -> str:
    """The value as text, with a hole that says why where it is not known."""
    while isinstance(value, Member | External) and value.origin is None:
        value = value.owner if isinstance(value, Member) else value.callee
        if isinstance(value, str) and not is_hole(value):
            return UNKNOWN_TEXT
    if isinstance(value, str):
        return value.withheld() if isinstance(value, Secret) else value
    if isinstance(value, int):
        return str(value)
    while isinstance(value, Member) and isinstance(value.owner, Member | External):
        value = value.owner
    if isinstance(value, Member) and isinstance(value.owner, str):
        return text_of(value.owner) if is_hole(value.owner) else UNKNOWN_TEXT
    if origin := origin_of(value):
        return hole(
            "the value of " + "".join(f".{n}" if n != CALLED else n for n in origin.names[-3:])[1:]
        )
    if isinstance(value, FileText):
        return hole("the content of a file")
    return hole("a value that is never set") if is_absent(value) else UNKNOWN_TEXT
