"""The forms that compilers give to imports, exports and enums, read as what they stand for."""

from tree_sitter import Node

from mcpscan.languages.ir import (
    DEFAULT_EXPORT,
    Const,
    Expr,
    Get,
    Import,
    Name,
    Pair,
    Parameter,
    lowered,
)
from mcpscan.languages.lowering import Lowering, first_part, parts_of

# They wrap `require(…)`, so that `.default` means what it would after an `import`.
INTEROP = frozenset(
    {
        "__importDefault",
        "__importStar",
        "__toESM",
        "_interopRequireDefault",
        "_interopRequireWildcard",
    }
)
# They run the generator that an `async` function was compiled to.
AWAITERS = frozenset({"__awaiter", "__async"})
# `import("x")` becomes a call of this with a function that requires it.
DYNAMIC_IMPORT = "Promise.resolve().then"


def module_member(lowering: Lowering, owner: Expr, name: str) -> Expr | None:
    """`exports.name` reads this file's own export, and `module.default` another's default."""
    if isinstance(owner, Name) and owner.id == "exports" and not _is_local(lowering, owner.id):
        own = Import("./" + lowering.module.path.rpartition("/")[2])
        return Get(own, Const(DEFAULT_EXPORT if name == "default" else name))
    if isinstance(owner, Name) and name == "default":
        for binding in lowering.module.scope.bindings.get(owner.id, ()):
            if isinstance(source := lowered(binding.value), Import) and source.name is None:
                return Import(source.module, DEFAULT_EXPORT)
    return None


def _is_local(lowering: Lowering, name: str) -> bool:
    """A parameter of that name is still the module's, as in a bundler's wrapper."""
    bindings = (b for scope in lowering.scope.outwards() for b in scope.bindings.get(name, ()))
    return any(not isinstance(binding.value, Parameter) for binding in bindings)


def exported_getter(lowering: Lowering, args: list[Node]) -> tuple[str, Node] | None:
    """`Object.defineProperty(exports, "name", {get: function () { return value; }})`."""
    if len(args) != 3 or lowering.text(args[0]) != "exports":
        return None
    for pair in parts_of(args[2]):
        getter = (
            pair.child_by_field_name("value") if lowering.field_text(pair, "key") == "get" else None
        )
        for statement in parts_of(getter and getter.child_by_field_name("body")):
            if value := first_part(statement):
                return lowering.text(args[1])[1:-1], value
    return None


def enum_members(
    lowering: Lowering, function: Node, args: list[Node]
) -> tuple[str, list[Pair]] | None:
    """`(function (Kind) { Kind["A"] = "a"; })(Kind || (Kind = {}))`."""
    names = [lowering.text(part) for part in parts_of(function.child_by_field_name("parameters"))]
    if len(names) != 1 or len(args) != 1 or lowering.field_text(args[0], "operator") != "||":
        return None
    pairs = []
    for statement in parts_of(function.child_by_field_name("body")):
        assignment = first_part(statement)
        target = assignment and assignment.child_by_field_name("left")
        if not assignment or not target or lowering.field_text(target, "object") != names[0]:
            return None
        key = lowering.field(target, "index")
        if isinstance(key, Const):
            pairs.append(Pair(key, lowering.field(assignment, "right"), statement.start_byte))
    return names[0], pairs
