"""A web framework's state object: what one handler stores under a key, another reads."""

from __future__ import annotations

import re

from mcpscan.evaluate import branches
from mcpscan.evaluate.choices import DIRECT, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import Frame, Results
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.rulebook.helpers import helpers


def read(ev: Evaluator, owner: ir.Expr, frame: Frame, key: str) -> Results:
    """Nothing, unless `owner` is written as a state object is."""
    holder = ir.last_name(owner)
    if holder is None or holder not in helpers().state_holders:
        return []
    reader = frame.scope.module
    return ev.once(("state", reader, holder, key), lambda: _stored(ev, reader, holder, key))


def _stored(ev: Evaluator, reader: Module, holder: str, key: str) -> Results:
    holding = ev.modules.reach(reader).program_holding(holder)
    written = re.compile(
        rb"%b\W+(?:set\W+)?%b\b" % (holder.encode(), re.escape(key.encode("utf-8", "replace")))
    )
    paths = [path for path in holding if ev.index.sources.ask(path, written.search)]
    options: list[branches.Option] = []
    for module in dict.fromkeys((reader, *ev.modules.each(paths))):
        for scope in dict.fromkeys(map(module.scope_at, module.offsets(holder))):
            for variable, stores in list(scope.stores.items()):
                for store in stores:
                    path = [variable, *(getattr(step, "value", None) for step in store.path)]
                    if store.kind == "set" and path[-2:] == [holder, key]:
                        values = ev.values(store.value, ev.open_frame(scope))
                        options.append((joined(values, through(module.place(store.at))), [DIRECT]))
    return [(value, via.softened()) for value, via in branches.any_of(ev, options)]
