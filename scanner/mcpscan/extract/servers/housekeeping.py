"""Tells a tool's own effects from the server's logging, settings and cached credentials."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from mcpscan.extract.servers.names import snake_case
from mcpscan.extract.servers.walk import Summary
from mcpscan.languages import ir
from mcpscan.model.definitions import Effect
from mcpscan.rulebook.effects import housekeeping


class _Chores(NamedTuple):
    """What is housekeeping in a function, and in all that it calls."""

    logs: bool = False
    # Kinds of effect.
    upkeep: frozenset[str] = frozenset()


def own_effects(tool: str, handlers: Iterable[Summary]) -> list[Effect]:
    own: list[Effect] = []
    upkeep: list[Effect] = []
    pending = [(handler, _Chores()) for handler in handlers]
    seen, word = set(pending), f"_{snake_case(tool)}_"
    for summary, chores in pending:
        for effect, call in summary.effects.items():
            if effect.steered:
                own.append(effect)
            elif not (chores.logs and effect.kind == "file_write"):
                is_upkeep = effect.kind in chores.upkeep or _reads_key(effect, call)
                (upkeep if is_upkeep else own).append(effect)
        fresh = {(callee, _inside(callee, chores, word)) for callee in summary.callees} - seen
        seen |= fresh
        pending += fresh
    return own or upkeep


def _reads_key(effect: Effect, call: ir.Call) -> bool:
    path = ir.last_name(call.args[0]) if call.args and effect.kind == "file_read" else None
    return housekeeping().key_files.fullmatch(snake_case(path or "")) is not None


def _inside(callee: Summary, outer: _Chores, tool_word: str) -> _Chores:
    function = callee.function
    if function is None:
        return outer
    if tool_word in f"_{snake_case(function.name or '')}_":
        # A dispatcher or a guard has reached the tool's own function.
        return _Chores()
    owner = function.owner
    owner_name = owner.scope.name if isinstance(owner, ir.Class) else ir.last_name(owner)
    named = _by_names(function.name or "", owner_name or "", function.module.path)
    upkeep = outer.upkeep if callee.has_argument and not named.logs else outer.upkeep | named.upkeep
    return _Chores(outer.logs or named.logs, upkeep)


@lru_cache(maxsize=4096)
def _by_names(function: str, owner: str, path: str) -> _Chores:
    patterns = housekeeping()
    names = [*map(snake_case, (function, owner, posixpath.basename(path).partition(".")[0]))]
    if patterns.log_functions.fullmatch(names[0]) or any(map(patterns.loggers.fullmatch, names)):
        return _Chores(True, frozenset({"file_read"}))
    kinds = (kind for kind, upkeep in patterns.upkeep.items() if any(map(upkeep.fullmatch, names)))
    return _Chores(False, frozenset(kinds))
