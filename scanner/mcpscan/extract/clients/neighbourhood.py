"""Where an agent or a tool call can be that has to do with the connections found."""

from collections.abc import Iterable

from mcpscan.evaluate.importers import ImportGraph
from mcpscan.languages import ir
from mcpscan.languages.module import Module, Span
from mcpscan.tree.layout import is_test

_HOPS_DOWN = 2
# Test files run to hundreds of agents that have nothing to do with the one server in them.
_LARGE_TEST_BYTES = 16 * 1024


def files_near(imports: ImportGraph, homes: Iterable[str]) -> list[str]:
    """The files that a connection can be passed to: importers, and what those import."""
    tests = sorted(path for path in homes if is_test(path))
    code = sorted(path for path in homes if not is_test(path))
    above = [*code, *imports.reach(code, imports.importers_of)]
    below = imports.reach(above, imports.imported_by, hops=_HOPS_DOWN)
    helpers = [path for path in tests if not is_test(path.rpartition("/")[2])]
    beside = [other for path in helpers for other in imports.importers_of(path)]
    return sorted({*above, *below, *tests, *beside})


def spans_near(module: Module, sites: Iterable[int]) -> list[Span] | None:
    """In a large test file, the functions that make a connection or name one that does.

    None stands for the whole file.
    """
    if len(module.source) < _LARGE_TEST_BYTES or not is_test(module.path):
        return None
    scopes = list(dict.fromkeys(_sharing(module.scope_at(at)) for at in sites))
    for scope in scopes:
        if scope.kind == "module":
            return None
        for at in module.offsets(scope.name) if scope.name else ():
            user = _sharing(module.scope_at(at))
            if user.kind != "module" and user not in scopes:
                scopes.append(user)
    return [(scope.at, scope.end) for scope in scopes]


def _sharing(scope: ir.Scope) -> ir.Scope:
    """A set-up function shares what it makes with those round it."""
    is_set_up = scope.outer_writes or (scope.owner and scope.stores.keys() & {"self", "this"})
    is_inline = scope.name is None and scope.returns
    return _sharing(scope.parent) if scope.parent and (is_set_up or is_inline) else scope
