"""What a name stands for: its bindings, the stores made to it, imports and built-ins."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from mcpscan.evaluate import branches, collections, documents
from mcpscan.evaluate.changes import with_changes
from mcpscan.evaluate.choices import DIRECT, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    Change,
    ClassValue,
    Frame,
    ModuleValue,
    Results,
    Super,
    Symbol,
    named,
    only,
)
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.text import ROOT, hole, literal

# Forgetting that a later binding replaces one only makes the earlier value seem possible.
_MAX_REPLACING = 24
_DECLARATIONS = (ir.Import, ir.Function, ir.Class)


def variable(ev: Evaluator, node: ir.Name, frame: Frame) -> Results:
    name, at, guard = node.id, node.at, node.guard
    frame.scope.module.needs(name)
    home: Frame | None = frame
    passed: list[tuple[Frame, int, ir.Guard | None]] = []
    while home is not None:
        scope = home.scope
        bindings = scope.bindings.get(name)
        is_member = (
            bindings and scope.kind == "class" and not isinstance(bindings[0].value, ir.Receiver)
        )
        is_member = is_member and name not in scope.static_fields
        if bindings and (not is_member or (home is frame and ev.language.members_visible_in_class)):
            reaching = _reaching(bindings, at, guard, from_inside=home is not frame)
            if reaching:
                if name == ir.SUPER:
                    return _super(ev, reaching[0], home)
                if _is_rebound(ev, node, reaching[0], frame.scope.module):
                    return only(hole(f"variable {name}"))
                return named(name, _bound(ev, name, reaching, [*passed, (home, at, guard)]))
        passed.append((home, at, guard))
        at, guard, home = scope.at, scope.guard, home.parent
    module = frame.scope.module
    return named(name, ev.once(("unbound", module, name), lambda: _unbound(ev, name, module)))


def _is_rebound(ev: Evaluator, node: ir.Name, binding: ir.Binding, module: Module) -> bool:
    return (
        isinstance(binding.value, ir.Import)
        and ev.index.is_library(binding.value.module)
        and module.is_rebound(node.id, node.at)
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
        if branches.rules_out(enclosing, guards):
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
    is_changed = isinstance(reaching[0].value, ir.Function) and name in home.scope.stores
    if len(reaching) == 1 and isinstance(reaching[0].value, _DECLARATIONS) and not is_changed:
        return ev.values(reaching[0].value, home)
    is_receiver = isinstance(reaching[0].value, ir.Receiver)
    writers = [] if is_receiver else ev.modules.variable_writers(home.scope, name)
    options = _options(ev, reaching, home, guard)
    changes = []
    for writer, word in writers:
        if writer.module is home.scope.module:
            for binding in writer.outer_writes.get(name, ()):
                options += _options(ev, [binding], ev.open_frame(writer, frames[0][0]), None)
            if all(writer is not frame.scope for frame, _, _ in frames):
                frame = ev.open_frame(writer, home)
                changes += [Change(s, s.path, frame, False) for s in writer.stores.get(name, ())]
            continue
        for change in _changes_from_afar(ev, writer, word, home.scope.module):
            if change.path or change.store.kind != "set":
                changes.append(change)
            else:
                options.append((ev.values(*collections.changed_value(change)), [DIRECT]))
    results = branches.any_of(ev, options)
    for frame, at, guard in reversed(frames):
        since = reaching[0].at if frame is home else 0
        changes += _changes(name, frame, since, at if frame is frames[0][0] else ir.END, guard)
    return [(with_changes(v, changes), w) for v, w in results] if changes else results


def _changes_from_afar(
    ev: Evaluator, writer: ir.Scope, word: str, home: Module
) -> Iterator[Change]:
    """What a scope of another file does to a variable of `home` that it knows as `word`."""
    frame, unit = ev.open_frame(writer), ev.index.unit_of(home.path)
    if word[0] != ".":
        if _comes_from(ev, writer, word, home):
            yield from (Change(s, s.path, frame, False) for s in writer.stores.get(word, ()))
            for binding in writer.outer_writes.get(word, ()) if unit != home.path else ():
                store = ir.Store((), "set", binding.value, binding.at, binding.guard)
                yield Change(store, (), frame, False)
        return
    for name, stores in list(writer.stores.items()):
        own = [s for s in stores if s.path and ir.constant_key(s.path[0]) == word[1:]]
        is_import = own and isinstance(_declaration(writer, name), ir.Import)
        sources = ev.values(ir.Name(name, own[0].at, None), frame) if is_import else []
        if any(isinstance(source, ModuleValue) and source.unit == unit for source, _ in sources):
            yield from (Change(store, store.path[1:], frame, False) for store in own)


def _declaration(scope: ir.Scope, name: str) -> ir.Expr | None:
    """What a name is first bound to. For one that is taken out of a module, that module."""
    bindings = next((s.bindings[name] for s in scope.outwards() if name in s.bindings), None)
    value = ir.lowered(bindings[0].value) if bindings else None
    return ir.lowered(value.owner) if isinstance(value, ir.Get) else value


def _comes_from(ev: Evaluator, scope: ir.Scope, name: str, home: Module) -> bool:
    """Whether a file has the name from `home`, and not from another module that defines one."""
    declared = _declaration(scope, name)
    if not isinstance(declared, ir.Import):
        return declared is None
    source = ev.index.resolve(declared.module, scope.module.path)
    if source is None or source.unit == ev.index.unit_of(home.path):
        return source is not None
    return any(
        isinstance(_declaration(module.scope.filled(), declared.name or name), ir.Import | None)
        for module in ev.modules.each(ev.index.files_of(source.unit))
    )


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
        excluded = branches.rules_out(enclosing, guards)
        # What is added later is still seen through whatever was handed the object.
        if not excluded and since <= store.at <= (at if store.kind == "set" else until):
            is_certain = all(g.key in enclosing for g in guards)
            changes.append(Change(store, store.path, frame, is_certain, since))
    return changes


def _options(
    ev: Evaluator, reaching: list[ir.Binding], frame: Frame, guard: ir.Guard | None
) -> list[branches.Option]:
    enclosing = {g.key: g.taken for g in branches.chain(guard)}
    options = []
    for index, binding in enumerate(reaching):
        guards = _surviving(binding, reaching[index + 1 :][:_MAX_REPLACING], enclosing)
        if guards is None:
            continue
        routes = branches.routes_into(ev, guards if len(reaching) > 1 else (), frame)
        results = ev.values(binding.value, frame) if routes else []
        if binding.shown_at is not None:
            results = joined(results, through(frame.scope.module.place(binding.shown_at)))
        options.append((results, routes))
    return options


def _surviving(
    binding: ir.Binding, later: list[ir.Binding], enclosing: dict[object, bool]
) -> list[ir.Guard] | None:
    """The branches in which a binding is made and not replaced. None if it always is."""
    guards = [g for g in branches.chain(binding.guard) if g.key not in enclosing]
    held = enclosing | {g.key: g.taken for g in guards}
    for other in later:
        needed = list(branches.chain(other.guard))
        if not needed or branches.rules_out(held, needed):
            continue
        undecided = [g for g in needed if g.key not in held]
        if not undecided:
            return None
        if len(undecided) == 1 and undecided[0].test is not None:
            guards.append(undecided[0].opposite())
            held[undecided[0].key] = not undecided[0].taken
    return guards


def _super(ev: Evaluator, binding: ir.Binding, method: Frame) -> Results:
    assert method.scope.owner is not None
    return [
        (Super(this, owner), via)
        for owner, _ in ev.values(method.scope.owner, method)
        if isinstance(owner, ClassValue)
        for this, via in ev.values(binding.value, method)
    ]


def _unbound(ev: Evaluator, name: str, module: Module) -> Results:
    if found := location(ev, name, module.path):
        return only(found)
    for sibling in ev.modules.declaring(ev.index.siblings(module.path), name):
        if defined := defined_in(ev, sibling, name):
            return defined
    # A function may make a global variable.
    for writer in map(module.scope_at, module.offsets(name) if module.declares_globals else ()):
        if bindings := writer.outer_writes.get(name):
            return branches.any_of(ev, _options(ev, bindings, ev.open_frame(writer), None))
    is_builtin = ev.language.function(name) or name in ev.language.builtins.types
    starred = [] if is_builtin else _from_stars(ev, module, module.scope.star_imports, name)
    return starred or only(Symbol("", (name,)))


def location(ev: Evaluator, dotted: str, path: str) -> str | None:
    """What a name such as `__file__` stands for in that file."""
    kind, here = ev.language.builtins.locations.get(dotted), f"{ROOT}/{literal(path)}"
    return posixpath.dirname(here) if kind == "folder" else here if kind else None


def _from_stars(ev: Evaluator, module: Module, starred: list[str], name: str) -> Results:
    """A name that no file defines is taken to come from one of the libraries."""
    sources = [module_named(ev, written, module) for written in starred]
    for source in sources:
        if isinstance(source, ModuleValue) and (found := _exported(ev, source, name)):
            return found
    libraries = [s for s in sources if isinstance(s, Symbol) and ev.index.is_library(s.module)]
    return [result for library in libraries for result in only(library.then(name))]


def defined_in(ev: Evaluator, module: Module, name: str) -> Results:
    """What an importer gets for a name. Nothing, if the module does not define it."""

    def compute() -> Results:
        module.needs(name)
        frame, scope = ev.open_frame(module.scope), module.scope
        bindings = scope.bindings.get(name, ())
        shares_unit = ev.index.unit_of(module.path) != module.path
        if shares_unit and bindings and isinstance(bindings[0].value, ir.Import):
            # Where several files make a unit, each one's imports are its own.
            return []
        if reaching := _reaching(bindings, ir.END, None, from_inside=False):
            return named(name, _bound(ev, name, reaching, [(frame, ir.END, None)]))
        return _from_stars(ev, module, scope.star_exports, name) or _from_stars(
            ev, module, [] if shares_unit else scope.star_imports, name
        )

    return ev.once((module, name), compute)


def _exported(ev: Evaluator, source: ModuleValue, name: str) -> Results:
    modules = ev.modules.declaring(source.local.files or ev.index.files_of(source.unit), name)
    return next((found for module in modules if (found := defined_in(ev, module, name))), [])


def module_member(ev: Evaluator, source: ModuleValue, name: str) -> Results:
    if found := _exported(ev, source, name):
        return found
    if source.unit and (path := location(ev, name, source.unit)):
        return only(path)
    if inner := ev.index.imports.submodule(source.local, name):
        return only(ModuleValue(inner))
    if name == ir.DEFAULT_EXPORT:
        return only(source)
    whole = (
        _exported(ev, source, ir.DEFAULT_EXPORT)
        if source.unit in ev.index.files_of(source.unit)
        else []
    )
    found = [r for value, via in whole for r in joined(ev.get(value, name), via)]
    # A local folder shadows a library only for the names that it defines.
    return [r for r in found if r[0] is not MISSING] or only(Symbol(source.written, (name,)))


def module_named(ev: Evaluator, written: str, importer: Module) -> ModuleValue | Symbol:
    local = ev.index.resolve(written, importer.path)
    return ModuleValue(local) if local else Symbol(written)


def imported(ev: Evaluator, node: ir.Import, frame: Frame) -> Results:
    source = module_named(ev, node.module, frame.scope.module)
    whole = node.name in (None, ir.DEFAULT_EXPORT)
    if isinstance(source, ModuleValue) and source.unit and source.unit.endswith(".json"):
        content = documents.committed(ev, source.unit)
        return only(content) if whole else ev.get(content, node.name)
    if node.name is None or (whole and isinstance(source, Symbol)):
        return only(source)
    return ev.get(source, node.name)


def builtin(ev: Evaluator, node: ir.Builtin, frame: Frame) -> Results:
    return only(location(ev, node.name, frame.scope.module.path) or Symbol("", (node.name,)))
