"""Settings that one call of a library declares, and another reads by name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from mcpscan.evaluate import collections, documents, environment, operators, running
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import DIRECT, SOFT, Choices, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    Arguments,
    Closure,
    External,
    Frame,
    Map,
    Member,
    Results,
    Seq,
    Symbol,
    Value,
    arguments,
    arguments_of,
    is_absent,
    is_hole,
    later,
    named,
    only,
    origin_of,
    text_of,
)
from mcpscan.languages.module import Module
from mcpscan.model.text import has_hole, hole
from mcpscan.rulebook.code_rules import listed
from mcpscan.rulebook.program_settings import ArgumentPaths, Declaration, SettingStore, store_at


def store_of(value: Value) -> SettingStore | None:
    origin = origin_of(value)
    return store_at(origin.module) if origin else None


def call(ev: Evaluator, callee: Symbol, args: Arguments, frame: Frame) -> Results | None:
    """None, unless the call reads a setting or stands for the one that it declares."""
    store, word = store_of(callee), "".join(callee.names[-1:])
    if store is None:
        return None
    if store.gives_value and (declaration := store.declared_by.get(word)):
        names = _texts(argument(ev, args, declaration.name))
        found = _default(ev, declaration, args) or _variables(ev, declaration, args)
        return joined(found, SOFT) or only(hole(" ".join([store.noun, *names[:1]])))
    if word not in store.read_by or len(args.positional.items) < store.name_parts:
        return None
    found = [
        result
        for parts, via in operators.rows_of(ev, Seq(args.positional.items[: store.name_parts]))
        for result in joined(read(ev, store, frame, ".".join(map(text_of, parts))), via)
    ]
    if not (fallbacks := argument(ev, args, store.fallback)):
        return found
    # Options may stand where a default does.
    defaults = [result for result in fallbacks if not isinstance(result[0], Map)]
    return operators.fallback(ev, found, later(lambda: defaults or only(MISSING)))


def attribute(ev: Evaluator, owner: Value, key: str, frame: Frame) -> Results:
    """Nothing, unless the owner has settings for attributes."""
    origin, store = origin_of(owner), store_of(owner)
    holds_settings = origin and store and origin.dotted in store.attributes_of
    return declared(ev, store, frame.scope.module, key) if store and holds_settings else []


def read(ev: Evaluator, store: SettingStore, frame: Frame, name: str) -> Results:
    """Its declared value, else a hole that names the variable which sets it, if one does."""
    if has_hole(name):
        return only(hole(f"a {store.noun}"))
    reader = frame.scope.module
    found = declared(ev, store, reader, name) or _set_by_variable(ev, store, reader, name)
    return named(name.rpartition(".")[2], found) or only(hole(f"{store.noun} {name}"))


def declared(ev: Evaluator, store: SettingStore, reader: Module, name: str) -> Results:
    def compute() -> Results:
        for word, declaration in store.declared_by.items():
            found = [
                result
                for args, via, keys in _declarations(ev, store, reader, word, name)
                for table, both in joined(_declared_by(ev, store, reader, declaration, args), via)
                for result in joined(inside(ev, table, keys), both)
            ]
            if found:
                return joined(found, SOFT)
        return []

    return ev.once(("setting", store, reader, name), compute)


def argument(ev: Evaluator, args: Arguments, paths: ArgumentPaths) -> Results:
    """What the first of the paths leads to. Nothing, if that is unset or empty."""
    for path in filter(None, listed(paths)):
        first, *keys = path.split(".")
        found = given(ev, args, int(first) if first.isdecimal() else None, first)
        for key in keys:
            found = [r for value, via in found for r in joined(_part(ev, value, key), via)]
        if found := set_values(found):
            return found
    return []


def set_values(results: Results) -> Results:
    return [(value, via) for value, via in results if not is_absent(value) and value != ""]


def _texts(results: Results) -> list[str]:
    return [value for value, _ in results if isinstance(value, str) and not has_hole(value)]


def _part(ev: Evaluator, value: Value, key: str) -> Results:
    if isinstance(value, External):
        return argument(ev, value.args, key)
    if not isinstance(value, Map | Seq):
        return []
    return ev.get(value, int(key) if key.isdecimal() else key)


def inside(ev: Evaluator, table: Value, keys: Iterable[str]) -> Results:
    found = only(table)
    for key in keys:
        found = [r for v, via in found if isinstance(v, Map) for r in joined(ev.get(v, key), via)]
    return set_values(found)


def _calls(
    ev: Evaluator, store: SettingStore, reader: Module, word: str, clue: str = ""
) -> Iterator[tuple[Arguments, Choices]]:
    """The program's calls of one of the store's functions, in files that spell `clue`."""
    if not word:
        return
    spelt = (clue or store.packages[0].rpartition("/")[2]).lower().encode("utf-8", "replace")
    holding = ev.modules.reach(reader).program_holding(word)
    paths = [path for path in holding if ev.index.sources.ask(path, lambda d: spelt in d.lower())]
    for module in dict.fromkeys((reader, *ev.modules.each(paths))):
        for node in module.calls_named(word):
            frame = ev.open_frame(node.scope)
            callees = ev.values(node.callee, running.summary_frame(ev, node.scope))
            if any(store_of(callee) is store for callee, _ in callees):
                yield arguments_of(node, frame), through(module.place(node.at))


def _declarations(
    ev: Evaluator, store: SettingStore, reader: Module, word: str, name: str
) -> Iterator[tuple[Arguments, Choices, list[str]]]:
    """Those of the setting or of a table above it, with the keys that lead from there to it."""
    keys, naming = name.split("."), store.declared_by[word].name
    for args, here in _calls(ev, store, reader, word, keys[0] if naming else ""):
        if not naming:
            yield args, here, keys
        for written, via in joined(argument(ev, args, naming), here):
            own = written.lower().split(".") if isinstance(written, str) else None
            if own and own == name.lower().split(".")[: len(own)]:
                yield args, via, keys[len(own) :]


def _declared_by(
    ev: Evaluator, store: SettingStore, reader: Module, declaration: Declaration, args: Arguments
) -> Results:
    folders = [
        text_of(folder)
        for folder_args, _ in _calls(ev, store, reader, declaration.folder_by)
        for folder, _ in argument(ev, folder_args, "0")
    ]
    paths = (
        documents.find_file(ev.tree, f"{folder}{text_of(name)}{suffix}", reader.path)
        for name, _ in argument(ev, args, declaration.file)
        for folder in [f"{folder}/" for folder in folders] or [""]
        for suffix in declaration.suffixes
    )
    if path := next(filter(None, paths), None):
        return only(documents.committed(ev, path, declaration.is_ini))
    return _default(ev, declaration, args)


def _default(ev: Evaluator, declaration: Declaration, args: Arguments) -> Results:
    """A function stands for what it returns. With no name, a list holds tables of settings."""
    found: Results = []
    for value, via in argument(ev, args, declaration.value):
        is_tables = isinstance(value, Seq) and not declaration.name
        for one, both in joined(
            collections.element_values(ev, value) if is_tables else only(value), via
        ):
            made = (
                running.run(ev, one, arguments(), None) if isinstance(one, Closure) else only(one)
            )
            found += joined(made, both)
    return found


def _variables(ev: Evaluator, declaration: Declaration, args: Arguments) -> Results:
    return [(environment.variable(v), via) for v, via in argument(ev, args, declaration.variable)]


def _set_by_variable(ev: Evaluator, store: SettingStore, reader: Module, name: str) -> Results:
    is_bound = store.variables == "always"
    for word, declaration in store.declared_by.items():
        declarations = _declarations(ev, store, reader, word, name) if declaration.variable else ()
        for args, via, keys in declarations:
            if not keys and (variables := _variables(ev, declaration, args)):
                return joined(variables, via)
            is_bound |= bool(store.variables) and not keys
    if not (is_bound or any(_calls(ev, store, reader, store.variables))):
        return []
    prefixes = [
        (f"{text_of(prefix)}_", via)
        for args, here in _calls(ev, store, reader, store.prefix_by)
        for prefix, via in joined(argument(ev, args, "0"), here)
    ]
    spelling = name.replace(".", "_").replace("-", "_")
    return [(variable(prefix + spelling), via) for prefix, via in prefixes or [("", DIRECT)]]


def variable(name: str) -> str:
    """Libraries that make a variable's name out of a setting's write it in upper case."""
    return environment.variable(name if has_hole(name) else name.upper())


def known_values(results: Results) -> Results:
    """A library's base class seems to have every attribute, so a Member counts as unknown."""
    return [(v, via) for v, via in set_values(results) if not (is_hole(v) or isinstance(v, Member))]
