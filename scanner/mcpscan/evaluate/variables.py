"""What a name stands for: its bindings, the stores made to it, imports and built-ins."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from mcpscan.evaluate import branches, collections, documents, members
from mcpscan.evaluate.values import (
    MISSING,
    Change,
    ClassValue,
    Frame,
    ModuleValue,
    Results,
    Secret,
    Super,
    Symbol,
    is_hole,
    joined,
    only,
    ready,
)
from mcpscan.evaluate.ways import through
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.text import ROOT, hole, literal, names_credential

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator

_DECLARATIONS = (ir.Import, ir.Function, ir.Class)
_BUILTINS = frozenset({"str", "list", "dict", "open", "int", "tuple", "isinstance"})


@lru_cache(maxsize=4096)
def _holds_credential(name: str) -> bool:
    return name not in ("key", "pwd") and names_credential(name)


def named(name: str, results: Results) -> Results:
    if not _holds_credential(name):
        return results
    return [
        (Secret(v) if isinstance(v, str) and v and not is_hole(v) and "://" not in v else v, way)
        for v, way in results
    ]


def variable(ev: Evaluator, node: ir.Name, frame: Frame) -> Results:
    name, at, guard = node.id, node.at, node.guard
    home: Frame | None = frame
    passed: list[tuple[Frame, int, ir.Guard | None]] = []
    while home is not None:
        scope = home.scope
        bindings = scope.bindings.get(name)
        hidden = scope.kind == "class" and name != "this"
        if bindings and not (hidden and (home is not frame or scope.module.language != "python")):
            reaching = _reaching(bindings, at, guard, from_inside=home is not frame)
            if reaching:
                if name == ir.SUPER:
                    return _super(ev, reaching[0], home)
                if _is_rebound(ev, node, reaching[0], frame.scope.module):
                    return only(hole(f"variable {name}"))
                return named(name, _bound(ev, name, reaching, [*passed, (home, at, guard)]))
        passed.append((home, at, guard))
        at, guard, home = scope.at, scope.guard, home.parent
    return named(name, _unbound(ev, name, frame.scope.module))


def _is_rebound(ev: Evaluator, node: ir.Name, binding: ir.Binding, module: Module) -> bool:
    return (
        module.language == "python"
        and isinstance(binding.value, ir.Import)
        and ev.imports.is_library(binding.value.module)
        and ev.files.is_shadowed(module, node.id, node.at)
    )


def _reaching(
    bindings: Sequence[ir.Binding], at: int, guard: ir.Guard | None, from_inside: bool
) -> list[ir.Binding]:
    """The last binding that encloses the use, and the later conditional ones.

    A function may run at any time, so it also sees those that follow it.
    """
    if len(bindings) == 1:
        first = bindings[0]
        return [first] if at <= first.until and (from_inside or first.at <= at) else []
    enclosing = {g.key: g.taken for g in branches.chain(guard)}
    found: list[ir.Binding] = []
    for binding in bindings:
        if at > binding.until or (binding.at > at and not from_inside):
            continue
        guards = list(branches.chain(binding.guard))
        if any(enclosing.get(g.key, g.taken) != g.taken for g in guards):
            continue
        if binding.at > at:
            if not found or not _is_real(found[-1]) or binding.guard is not None:
                found.append(binding)
        elif all(g.key in enclosing for g in guards):
            found = [binding]
        else:
            found.append(binding)
    return found


def _is_real(binding: ir.Binding) -> bool:
    value = ir.lowered(binding.value)
    return not (isinstance(value, ir.Const) and not value.value)


def _bound(
    ev: Evaluator,
    name: str,
    reaching: list[ir.Binding],
    frames: list[tuple[Frame, int, ir.Guard | None]],
) -> Results:
    """`frames` lead from the use out to the variable's own, with the use's position in each."""
    home, _, guard = frames[-1]
    if len(reaching) == 1 and isinstance(reaching[0].value, _DECLARATIONS):
        return ev.values(reaching[0].value, home)
    writers = _writers(ev, name, home) if name != "this" else []
    options = _options(ev, reaching, home, guard)
    for writer in writers:
        for binding in writer.outer_writes.get(name, ()):
            options += _options(ev, [binding], ev.open_frame(writer, frames[0][0]), None)
    results = branches.any_of(ev, options)

    changes = []
    for writer in writers:
        if all(writer is not frame.scope for frame, _, _ in frames):
            frame = ev.open_frame(writer, home)
            changes += [Change(s, s.path, frame, False) for s in writer.stores.get(name, ())]
    for frame, at, guard in reversed(frames):
        since = reaching[0].at if frame is home else 0
        changes += _changes(name, frame, since, at if frame is frames[0][0] else ir.END, guard)
    return [(collections.with_changes(v, changes), w) for v, w in results] if changes else results


def _changes(name: str, frame: Frame, since: int, at: int, guard: ir.Guard | None) -> list[Change]:
    stores = frame.scope.stores.get(name)
    if not stores:
        return []
    enclosing = {g.key: g.taken for g in branches.chain(guard)}
    later = (b.at for b in frame.scope.bindings.get(name, ()) if b.at > at and b.at > since)
    until = min(later, default=ir.END)
    changes = []
    for store in stores:
        guards = list(branches.chain(store.guard))
        excluded = any(enclosing.get(g.key, g.taken) != g.taken for g in guards)
        # What is added later is still seen through whatever was handed the object.
        if not excluded and since <= store.at <= (at if store.kind == "set" else until):
            changes.append(
                Change(store, store.path, frame, all(g.key in enclosing for g in guards))
            )
    return changes


def _options(
    ev: Evaluator, reaching: list[ir.Binding], frame: Frame, guard: ir.Guard | None
) -> list[branches.Option]:
    enclosing = {g.key: g.taken for g in branches.chain(guard)}
    options = []
    for index, binding in enumerate(reaching):
        guards = _surviving(binding, reaching[index + 1 :][:24], enclosing)
        if guards is None:
            continue
        ways = branches.ways_into(ev, guards if len(reaching) > 1 else (), frame)
        results = ev.values(binding.value, frame) if ways else []
        if binding.shown_at is not None:
            results = joined(results, through(frame.scope.module.place(binding.shown_at)))
        options.append((results, ways))
    return options


def _surviving(
    binding: ir.Binding, later: list[ir.Binding], enclosing: dict[object, bool]
) -> list[ir.Guard] | None:
    """The branches in which a binding is made and not replaced. None if it always is."""
    guards = [g for g in branches.chain(binding.guard) if g.key not in enclosing]
    held = enclosing | {g.key: g.taken for g in guards}
    for other in later:
        needed = list(branches.chain(other.guard))
        if not needed or any(held.get(g.key, g.taken) != g.taken for g in needed):
            continue
        undecided = [g for g in needed if g.key not in held]
        if not undecided:
            return None
        if len(undecided) == 1 and undecided[0].test is not None:
            guards.append(undecided[0].opposite())
            held[undecided[0].key] = not undecided[0].taken
    return guards


def _writers(ev: Evaluator, name: str, home: Frame) -> list[ir.Scope]:
    """The functions, other than its own, that assign to or change a variable."""
    owner = home.scope
    if owner.kind == "function" and not owner.children and owner.module.language == "python":
        return []
    if (owner, name) not in ev.files.writers:
        found = owner.module.scopes_writing(name, owner)
        if owner.kind == "module" and owner.module.language == "go":
            for sibling in ev.files.siblings_naming(owner.module.path, name):
                if name not in sibling.scope.filled().bindings:
                    found += sibling.scopes_writing(name, sibling.scope)
        ev.files.writers[owner, name] = [s for s in found if _reaches(s, name, owner)]
    return ev.files.writers[owner, name]


def _reaches(scope: ir.Scope, name: str, owner: ir.Scope) -> bool:
    if scope is owner or not (scope.outer_writes.get(name) or name in scope.stores):
        return False
    inner: ir.Scope | None = scope
    while inner is not None and inner is not owner:
        if name in inner.bindings and inner.kind != "class":
            return False
        inner = inner.parent
    return True


def _super(ev: Evaluator, binding: ir.Binding, method: Frame) -> Results:
    assert method.scope.owner is not None
    return [
        (Super(this, owner), way)
        for owner, _ in ev.values(method.scope.owner, method)
        if isinstance(owner, ClassValue)
        for this, way in ev.values(binding.value, method)
    ]


def _unbound(ev: Evaluator, name: str, module: Module) -> Results:
    here = f"{ROOT}/{literal(module.path)}"
    if name in ("__file__", "__filename", "__dirname"):
        return only(posixpath.dirname(here) if name == "__dirname" else here)
    if module.language == "go":
        for sibling in ev.files.siblings_naming(module.path, name, declared=True):
            if found := defined_in(ev, sibling, name):
                return found
    elif module.language == "python":
        for writer in map(module.scope_at, module.offsets("global")):
            if bindings := writer.outer_writes.get(name):
                return branches.any_of(ev, _options(ev, bindings, ev.open_frame(writer), None))
    if module.language != "javascript" and name not in _BUILTINS:
        found = _from_stars(ev, module, name, guess=True)
        if found:
            return found
    return only(Symbol("", (name,)))


def _from_stars(ev: Evaluator, module: Module, name: str, guess: bool) -> Results:
    sources = [module_named(ev, written, module) for written in module.scope.star_imports]
    for source in sources:
        if isinstance(source, ModuleValue) and (found := _exported(ev, source, name)):
            return found
    libraries = [s for s in sources if isinstance(s, Symbol) and ev.imports.is_library(s.module)]
    return [result for library in libraries if guess for result in only(library.then(name))]


def defined_in(ev: Evaluator, module: Module, name: str) -> Results:
    """What an importer gets for a name. Nothing, if the module does not define it."""

    def compute() -> Results:
        frame = ev.open_frame(module.scope)
        bindings = module.scope.bindings.get(name, ())
        if module.language == "go" and bindings and isinstance(bindings[0].value, ir.Import):
            return []
        if reaching := _reaching(bindings, ir.END, None, from_inside=False):
            return named(name, _bound(ev, name, reaching, [(frame, ir.END, None)]))
        return _from_stars(ev, module, name, guess=module.language == "javascript")

    return ev.once((module, name), compute)


def _exported(ev: Evaluator, source: ModuleValue, name: str) -> Results:
    if source.language == "go":
        modules = ev.files.siblings_naming(f"{source.folder}/".lstrip("/"), name, declared=True)
    elif source.path and ev.files.may_define(source.path, name):
        modules = ev.files.modules([source.path])
    else:
        modules = []
    return next((found for m in modules if (found := defined_in(ev, m, name))), [])


def module_member(ev: Evaluator, source: ModuleValue, name: str) -> Results:
    if found := _exported(ev, source, name):
        return found
    if name == "__file__" and source.path:
        return only(f"{ROOT}/{literal(source.path)}")
    if source.language == "python":
        if inner := ev.imports.submodule(source, name):
            return only(inner)
    elif source.language == "javascript":
        if name == ir.DEFAULT_EXPORT:
            return only(source)
        whole = _exported(ev, source, ir.DEFAULT_EXPORT)
        found = [r for value, way in whole for r in joined(members.get(ev, value, name), way)]
        if found := [(value, way) for value, way in found if value is not MISSING]:
            return found
    # A local folder shadows a library only for the names that it defines.
    return only(Symbol(source.written, (name,)))


def module_named(ev: Evaluator, written: str, importer: Module) -> ModuleValue | Symbol:
    local = ev.imports.resolve(written, importer.path)
    return local or Symbol(written.removeprefix("node:"))


def imported(ev: Evaluator, node: ir.Import, frame: Frame) -> Results:
    source = module_named(ev, node.module, frame.scope.module)
    whole = node.name in (None, ir.DEFAULT_EXPORT)
    if isinstance(source, ModuleValue) and source.path and source.path.endswith(".json"):
        content = documents.committed(ev, source.path)
        return only(content) if whole else members.get(ev, content, node.name)
    if node.name is None or (whole and isinstance(source, Symbol)):
        return only(source)
    return members.get(ev, source, node.name)


def builtin(ev: Evaluator, node: ir.Builtin, frame: Frame) -> Results:
    if node.name != "import.meta":
        return only(Symbol("", (node.name,)))
    here = f"{ROOT}/{literal(frame.scope.module.path)}"
    fields = {"url": here, "filename": here, "dirname": posixpath.dirname(here)}
    lazy = {name: ready(text) for name, text in fields.items()}
    return only(collections.map_of(ev, {**lazy, "env": ready(Symbol("process", ("env",)))}))
