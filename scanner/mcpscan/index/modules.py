"""The parsed files of a program, and who calls, extends or stores to what they define."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from mcpscan.index.program import ProgramIndex
from mcpscan.index.reach import Reach
from mcpscan.languages import ir
from mcpscan.languages.module import Module, has_member, write_offsets
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.tree.sources import has_word, word_offsets

# A module, and what it calls the thing that is sought.
Spelling = tuple[Module, str]


class Modules:
    """It keeps every module that it parses, so a large scan makes one for each batch of files."""

    def __init__(self, index: ProgramIndex) -> None:
        self.index, self.sources = index, index.sources
        # Of files other than source, such as a config that code loads.
        self.unread: list[Diagnostic] = []
        self._modules: dict[str, Module | Diagnostic] = {}
        self._base_lists: dict[bytes, bytes] = {}
        self._declaring: dict[str, dict[str, bool]] = {}
        self._siblings: dict[ir.Scope, list[str]] = {}
        self._members: dict[tuple[Reach, str], list[str]] = {}
        self._reaches: dict[tuple[str, bool], Reach] = {}
        self._variable_writers: dict[tuple[ir.Scope, str], list[tuple[ir.Scope, str]]] = {}
        self._attribute_writers: dict[tuple[ir.Scope, str], list[ir.Scope]] = {}

    def module(self, path: str) -> Module | None:
        if path not in self._modules:
            try:
                module = self.index.language.read(path, self.sources.content(path))
                self.index.imports.link(module)
                self._modules[path] = module
            except Unreadable as error:
                self._modules[path] = error.at(path)
        found = self._modules[path]
        return found if isinstance(found, Module) else None

    def each(self, paths: Iterable[str]) -> Iterator[Module]:
        return (module for path in paths if (module := self.module(path)))

    def parsed_bytes(self) -> int:
        return sum(len(m.source) for m in self._modules.values() if isinstance(m, Module))

    def is_parsed(self, path: str) -> bool:
        return path in self._modules

    def diagnostics(self) -> list[Diagnostic]:
        return self.unread + [
            diagnostic
            for found in self._modules.values()
            for diagnostic in (found.diagnostics if isinstance(found, Module) else [found])
        ]

    def reach(self, module: Module) -> Reach:
        key = self.index.unit_of(module.path), self.index.is_test(module.path)
        if key not in self._reaches:
            self._reaches[key] = Reach(self.index, [module.path])
        return self._reaches[key]

    def declaring(self, paths: Iterable[str], name: str) -> Iterator[Module]:
        """Those of the files that may have the name at their top level."""
        imports, word = self.index.imports, name.strip("<>")

        def may_declare(data: bytes) -> bool:
            return has_word(data, word) and imports.may_declare(data, word)

        is_open, ask = self.index.passes_everything_on, self.sources.ask
        return self._passing(name, paths, lambda path: is_open(path) or ask(path, may_declare))

    def declaring_method(self, paths: Iterable[str], name: str) -> Iterator[Module]:
        """Those of the files that may declare a method of that name."""
        may_start = self.index.imports.may_start_method

        def may_declare(data: bytes) -> bool:
            return any(may_start(data, at, name) for at in word_offsets(data, name))

        return self._passing(f".{name}", paths, lambda path: self.sources.ask(path, may_declare))

    def _passing(
        self, key: str, paths: Iterable[str], test: Callable[[str], bool]
    ) -> Iterator[Module]:
        known = self._declaring.setdefault(key, {})
        for path in paths:
            if path not in known:
                known[path] = test(path)
            if known[path] and (module := self.module(path)):
                yield module

    def methods_named(self, paths: Iterable[str], name: str) -> list[ir.Scope]:
        may_start = self.index.imports.may_start_method
        scopes = dict.fromkeys(
            module.scope_at(at)
            for module in self.declaring_method(paths, name)
            for at in module.offsets(name)
            if may_start(module.source, at, name)
        )
        return [s for s in scopes if s.name == name and s.kind == "function" and s.owner]

    def siblings_naming(self, scope: ir.Scope) -> list[str]:
        """The other files of a class's unit that hold its name."""
        if scope not in self._siblings:
            paths = self.index.siblings(scope.module.path)
            self._siblings[scope] = [p for p in paths if self.index.holds(p, scope.name or "")]
        return self._siblings[scope]

    def spellings(self, home: Module, name: str) -> Iterator[Spelling]:
        """Each place that may use a top-level name, under any alias."""
        names = [(home, name)]
        for exporter, word in names:
            for module in (exporter, *self.each(self.index.users_of(exporter.path, word))):
                yield module, word
                names += [(module, a) for a in module.aliases_of(word) if (module, a) not in names]
            if _is_default_export(exporter, word):
                imported = self._default_imports(exporter)
                names += [spelling for spelling in imported if spelling not in names]

    def users(self, scope: ir.Scope) -> Iterator[Spelling]:
        """Each place that may name a function, a method or a class."""
        home, name = scope.module, scope.name
        if name is None:
            return
        is_implicit = self.index.language.implicit_receivers
        if is_member(scope) or (is_implicit and scope.parent and scope.parent.kind == "class"):
            paths = self._naming_member(self.reach(home), name)
            others = (path for path in paths if path != home.path)
            yield from ((module, name) for module in (home, *self.each(others)))
        elif scope.parent is home.scope:
            yield from self.spellings(home, name)
        else:
            yield from ((home, word) for word in (name, *home.aliases_of(name)))

    def _naming_member(self, reach: Reach, name: str) -> list[str]:
        if (reach, name) not in self._members:
            paths = reach.program_holding(name)
            if not self.index.language.implicit_receivers:
                paths = [path for path in paths if self.sources.ask(path, has_member, name)]
            self._members[reach, name] = paths
        return self._members[reach, name]

    def reading_member(self, home: Module, name: str) -> Iterator[Module]:
        """Those of the file's dependents that may read an attribute of that name."""

        def may_read(data: bytes) -> bool:
            return has_member(data, name) or any(f"{q}{name}{q}".encode() in data for q in "\"'")

        paths, language = self.reach(home).dependents_holding(name), self.index.language
        if language.implicit_receivers or language.takes_objects_apart:
            return self.each(paths)
        return self.each(path for path in paths if self.sources.ask(path, may_read))

    def may_extend(self, base: ir.Scope) -> list[ir.Class]:
        """The classes that list, among their bases, something with the name of this one."""
        pattern, name = self.index.language.base_lists, base.name
        if pattern is None or name is None:
            return []

        def lists_bases(data: bytes) -> bool:
            """Under the class's own name, or in a file that may rename it."""
            if (lists := self._base_lists.get(data)) is None:
                lists = self._base_lists[data] = b" ".join(pattern.findall(data))
            is_renamed = f"{name} as ".encode() in data or f"= {name}\n".encode() in data
            return bool(lists) and (is_renamed or has_word(lists, name))

        home = base.module
        paths = [home.path, *self.index.users_of(home.path, name)]
        spellings = [
            (module, word)
            for module in self.each(path for path in paths if self.sources.ask(path, lists_bases))
            for word in (name, *module.aliases_of(name))
        ]
        spellings += self._default_imports(home) if _is_default_export(home, name) else ()
        return [found for module, word in spellings for found in module.classes_extending(word)]

    def variable_writers(self, owner: ir.Scope, name: str) -> list[tuple[ir.Scope, str]]:
        """The other scopes that may assign to or change a variable, and what each calls it.

        ".name" stands for an attribute of an imported module.
        """
        if (owner, name) not in self._variable_writers:
            home = owner.module
            found = [(s, name) for s in home.scopes_writing(name, owner) if _sees(s, name, owner)]
            if owner.kind == "module":
                found += self._writers_elsewhere(home, name)
            self._variable_writers[owner, name] = found
        return self._variable_writers[owner, name]

    def _writers_elsewhere(self, home: Module, name: str) -> Iterator[tuple[ir.Scope, str]]:
        def may_write(data: bytes) -> bool:
            return bool(write_offsets(data, name)) or f"{name} as ".encode() in data

        for path in self.index.users_of(home.path, name):
            if module := self.module(path) if self.sources.ask(path, may_write) else None:
                for word in (name, f".{name}", *module.aliases_of(name)):
                    for scope in module.scopes_writing(word, module.scope):
                        if word[0] == "." or _is_foreign(scope, word):
                            yield scope, word

    def attribute_writers(self, owner: ir.Scope, name: str) -> list[ir.Scope]:
        """The scopes of a class that may store to an attribute, its constructor first."""
        if (owner, name) not in self._attribute_writers:
            places = [owner]
            if self.index.language.detached_methods:
                paths = self.siblings_naming(owner)
                others = self.each(p for p in paths if self.sources.ask(p, _may_store, name))
                places = [module.scope for module in (owner.module, *others)]
            found = [s for place in places for s in place.module.scopes_writing(f".{name}", place)]
            # A constructor's parameter may declare a field, with no assignment to search for.
            constructors = owner.filled().bindings.get(ir.CONSTRUCTOR, ())
            first = [b.value.scope for b in constructors if isinstance(b.value, ir.Function)]
            self._attribute_writers[owner, name] = list(dict.fromkeys([*first, *found]))
        return self._attribute_writers[owner, name]

    def _default_imports(self, home: Module) -> Iterator[Spelling]:
        index = self.index
        for module in self.each(index.importers_of(home.path, index.is_test(home.path))):
            for word, bindings in list(module.scope.filled().bindings.items()):
                value = ir.lowered(bindings[0].value)
                if isinstance(value, ir.Import) and value.name in (None, ir.DEFAULT_EXPORT):
                    source = index.resolve(value.module, module.path)
                    if source and source.unit == home.path:
                        yield module, word


def _may_store(data: bytes, attribute: str) -> bool:
    return any(data[at - 1 : at] == b"." for at in write_offsets(data, attribute))


def is_member(scope: ir.Scope) -> bool:
    """Whether a function is reached through an object: a method, or a value of a map."""
    parent = scope.parent
    if scope.kind != "function" or parent is None:
        return False
    return scope.owner is not None or parent.kind == "class" or not _is_bound(scope, parent)


def _is_bound(scope: ir.Scope, parent: ir.Scope) -> bool:
    name = scope.name or ""
    return name in parent.bindings or name in parent.outer_writes


def _is_default_export(module: Module, name: str) -> bool:
    exported = (
        ir.lowered(b.value) for b in module.scope.filled().bindings.get(ir.DEFAULT_EXPORT, ())
    )
    return name == ir.DEFAULT_EXPORT or any(
        value.id == name
        if isinstance(value, ir.Name)
        else isinstance(value, ir.Function | ir.Class) and value.scope.name == name
        for value in exported
    )


def _sees(scope: ir.Scope, name: str, owner: ir.Scope) -> bool:
    """Whether a scope writes to the owner's variable, and not to one of its own."""
    if scope is owner or not (scope.outer_writes.get(name) or name in scope.stores):
        return False
    for inner in scope.outwards():
        if inner is owner:
            break
        if name in inner.bindings and inner.kind != "class":
            return False
    return True


def _is_foreign(scope: ir.Scope, name: str) -> bool:
    """Whether a name is imported, or comes from another file of the unit."""
    for outer in scope.outwards():
        if bindings := outer.bindings.get(name):
            value = ir.lowered(bindings[0].value)
            return isinstance(
                value.owner if isinstance(value, ir.Get) else value, ir.Import | ir.Deferred
            )
    return True
