"""A web framework's state object: what one handler stores under a key, another reads."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mcpscan.evaluate import branches
from mcpscan.evaluate.values import Frame, Results, joined
from mcpscan.evaluate.ways import DIRECT, through
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.rulebook.helpers import helpers

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator


def read(ev: Evaluator, owner: ir.Expr, frame: Frame, key: str) -> Results:
    """Nothing, unless `owner` is written as a state object is."""
    holder = ir.last_name(owner)
    if holder is None or holder not in helpers().state_holders:
        return []
    reader = frame.scope.module
    return ev.once(("state", reader, holder, key), lambda: _stored(ev, reader, holder, key))


def _stored(ev: Evaluator, reader: Module, holder: str, key: str) -> Results:
    near = [*ev.imports.importers_of(reader.path), *ev.imports.imported_by(reader.path)]
    words = (holder.encode(), key.encode("utf-8", "replace"))
    paths = [p for p in near if all(word in ev.files.sources.searchable(p) for word in words)]
    options: list[branches.Option] = []
    for module in (reader, *ev.files.modules(paths)):
        for scope in dict.fromkeys(map(module.scope_at, module.offsets(holder))):
            for variable, stores in list(scope.stores.items()):
                for store in stores:
                    path = [variable, *(getattr(step, "value", None) for step in store.path)]
                    if store.kind == "set" and path[-2:] == [holder, key]:
                        values = ev.values(store.value, ev.open_frame(scope))
                        options.append((joined(values, through(module.place(store.at))), [DIRECT]))
    return [(value, way.softened()) for value, way in branches.any_of(ev, options)]
