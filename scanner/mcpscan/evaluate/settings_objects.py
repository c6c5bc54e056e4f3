"""The repository's own classes and structs, where a library fills their fields."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mcpscan.evaluate import classes, collections, documents, environment, named_settings
from mcpscan.evaluate.choices import SOFT, Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.named_settings import argument, known_values, set_values
from mcpscan.evaluate.values import (
    NO_FRAME,
    Arguments,
    Change,
    ClassValue,
    Closure,
    External,
    FileText,
    Frame,
    Instance,
    Lazy,
    Map,
    Results,
    Seq,
    Symbol,
    Value,
    arguments,
    arguments_of,
    later,
    only,
    text_of,
)
from mcpscan.languages import ir
from mcpscan.model.text import variables_in
from mcpscan.rulebook.program_settings import (
    StructLoader,
    program_settings,
    store_at,
    struct_loader,
)

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def with_variable(ev: Evaluator, of: ClassValue, name: str, declared: Results) -> Results:
    """A field of a settings class that has no default is the variable that sets it."""
    rule = program_settings().settings_classes
    bases = (base.dotted for base in classes.ancestry(ev, of) if isinstance(base, Symbol))
    if not any(base in rule.bases for base in bases) or name not in classes.field_names(ev, of):
        return declared
    if any(isinstance(value, str) and variables_in(value) for value, _ in declared):
        return declared
    defaults = known_values(declared)
    variable = _alias(ev, of, name) or _class_option(ev, of, rule.prefix) + name
    if inner := _field_class(ev, of, name):
        delimiter = _class_option(ev, of, rule.nested_delimiter)
        if inner.node.converts or not delimiter:
            return declared
        source = _Source(prefix=variable + delimiter, delimiter=delimiter)
        return _filled(ev, inner, defaults[0][0] if defaults else None, source)
    return declared if defaults else [(named_settings.variable(variable), SOFT)]


def _alias(ev: Evaluator, of: ClassValue, name: str) -> str | None:
    for owner in classes.own_ancestry(ev, of):
        if binding := classes.own_member(ev, owner, name):
            node = ir.lowered(binding.value)
            if not isinstance(node, ir.Call):
                return None
            args = arguments_of(node, ev.open_frame(owner.node.scope))
            keywords = program_settings().settings_classes.aliases
            # Of a choice of aliases, the first.
            found = argument(ev, args, [path for word in keywords for path in (f"{word}.0", word)])
            return text_of(found[0][0]) if found else None
    return None


def _class_option(ev: Evaluator, of: ClassValue, paths: list[str]) -> str:
    """A subclass's options add to those of its bases."""
    for owner in classes.own_ancestry(ev, of):
        for holder, _, key in (path.partition(".") for path in paths):
            for options, _ in ev.get(owner, holder):
                for value, _ in ev.get(options, key):
                    if isinstance(value, str):
                        return value
    return ""


class _Source(NamedTuple):
    """Where the fields of one struct come from."""

    # Gives the setting that is under these keys.
    lookup: Callable[[tuple[str, ...]], Results] | None = None
    keys: tuple[str, ...] = ()
    # What the names of its variables start with. None, if it has none.
    prefix: str | None = None
    # Where every field has a variable, what stands between a nested struct's name and a field's.
    delimiter: str = ""


def loaded(ev: Evaluator, result: Value, target: Lazy, kind: Lazy) -> Results:
    """A struct after the call that gave `result`. Nothing, if that call does not fill structs."""
    if isinstance(result, Map):
        source = _Source(partial(_in_document, ev, result))
    elif isinstance(result, External) and result.origin and result.name is not None:
        loader = struct_loader(result.origin.module, result.name)
        if loader is None:
            return []
        source = _source_of(ev, loader, result.args, result.frame)
    else:
        return []
    starts: list[tuple[ClassValue, Value, Choices]]
    starts = [(v.of, v, via) for v, via in ev.values(*target) if isinstance(v, Instance)]
    starts = starts or [(v, None, via) for v, via in ev.values(*kind) if isinstance(v, ClassValue)]
    return [
        found
        for of, before, via in starts
        # A document whose keys are spelt as the fields are can be read as it is.
        if not of.node.converts and (not isinstance(result, Map) or _renames_keys(ev, of))
        for found in joined(_filled(ev, of, before, source), via)
    ]


def _renames_keys(ev: Evaluator, of: ClassValue, outer: tuple[ClassValue, ...] = ()) -> bool:
    return of not in outer and any(
        environment.folded(classes.document_key(ev, of, name)) != environment.folded(name)
        or ((inner := _field_class(ev, of, name)) and _renames_keys(ev, inner, (*outer, of)))
        for name in classes.field_names(ev, of)
    )


def _source_of(ev: Evaluator, loader: StructLoader, args: Arguments, frame: Frame) -> _Source:
    if loader.from_store and (store := store_at(loader.package)):
        keys = tuple(text_of(key) for key, _ in argument(ev, args, loader.key)[:1])
        return _Source(lambda path: named_settings.read(ev, store, frame, ".".join(path)), keys)
    lookup, delimiter = None, "_" if loader.names_fields else ""
    for path, _ in argument(ev, args, loader.file)[:1]:
        document = documents.parsed(ev, FileText(text_of(path), frame.scope.module.path))
        lookup = partial(_in_document, ev, document)
    prefixes = (text_of(prefix) + delimiter for prefix, _ in argument(ev, args, loader.prefix))
    return _Source(lookup, (), next(prefixes, ""), delimiter)


def _in_document(ev: Evaluator, document: Value, keys: tuple[str, ...]) -> Results:
    return (
        named_settings.inside(ev, document, keys) if isinstance(document, Map) else only(document)
    )


def _filled(ev: Evaluator, of: ClassValue, before: Value, source: _Source) -> Results:
    start = before if isinstance(before, Instance) else Instance(of, arguments(), None, None)
    fields = {
        name: later(partial(_field, ev, start, name, source))
        for name in classes.field_names(ev, of)
    }
    args = Arguments(Seq([]), collections.map_of(ev, fields))
    return only(Instance(of, args, start.call, start.frame))


def _field(ev: Evaluator, before: Instance, name: str, source: _Source) -> Results:
    """What is committed, else the default, else the variable that sets it."""
    of, defaults = before.of, ev.get(before, name)
    keys = (*source.keys, classes.document_key(ev, of, name))
    tags = next(
        filter(None, (a.node.field_tags.get(name) for a in classes.own_ancestry(ev, of))), {}
    )
    variable = tags.get("variable", "")
    if source.delimiter and not variable:
        variable = _WORD_START.sub("_", name) if tags.get("split_words") == "true" else name
    if (inner := _field_class(ev, of, name)) and not inner.node.converts:
        own = variable + source.delimiter if source.delimiter else tags.get("prefix", "")
        prefix = None if source.prefix is None else source.prefix + own
        nested = source._replace(keys=keys, prefix=prefix)
        return [r for v, via in defaults for r in joined(_filled(ev, inner, v, nested), via)]
    found = set_values(source.lookup(keys)) if source.lookup else []
    if known := known_values(found) or known_values(defaults):
        return joined(known, SOFT)
    if variable and source.prefix is not None:
        spelt = named_settings.variable if source.delimiter else environment.variable
        return [(spelt(source.prefix + variable), SOFT)]
    return found or defaults


def _field_class(ev: Evaluator, of: ClassValue, name: str) -> ClassValue | None:
    for owner in classes.own_ancestry(ev, of):
        if declared := owner.node.field_types.get(name):
            kinds = ev.values(declared, owner.parent)
            return next((kind for kind, _ in kinds if isinstance(kind, ClassValue)), None)
    return None


def set_by_options(ev: Evaluator, options: Value) -> Results:
    """What a list of functional options stores in the object that each is called with."""
    changes: list[Change] = []
    # Each combination of the options that are given only sometimes would be too many to try.
    for item, via in collections.elements(ev, options) if isinstance(options, Seq) else ():
        made = ev.values(*item)
        is_given = len(made) == 1 and not via.picks
        changes += [change for option, _ in made for change in _stores_of(option, is_given)]
    return only(Map((), NO_FRAME).changed(changes))


def _stores_of(option: Value, is_given: bool) -> list[Change]:
    if not (isinstance(option, Closure) and option.scope.filled().parameters):
        return []
    scope = option.scope
    frame = Frame(scope, option.parent, arguments(), option.this)
    stores = scope.stores.get(scope.parameters[0].name, ())
    return [Change(store, store.path, frame, is_given and _replaces(store)) for store in stores]


def _replaces(store: ir.Store) -> bool:
    """A call may add to what earlier options stored."""
    return store.guard is None and not isinstance(ir.lowered(store.value), ir.Call)
