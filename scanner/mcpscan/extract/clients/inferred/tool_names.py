"""Lists of tools that are named `mcp__server__tool`, kept apart from the servers' own rows."""

import re
from collections.abc import Iterator

from mcpscan.evaluate.core import Evaluator
from mcpscan.extract.clients.inferred.holders import names_round
from mcpscan.languages.module import Module

_QUOTED = re.compile(rb"""mcp__(?<=["']mcp__)[\w-]+__[\w-]+["']""")
_NAME = re.compile(r"mcp__([\w-]+?)__([\w-]+)")
_GRANTS = re.compile("allow|enabled|tools", re.IGNORECASE)
_WITHHOLDS = re.compile("disallow|disable|den(?:y|ied)|block|exclude|forbid", re.IGNORECASE)


def name_offsets(data: bytes) -> list[int]:
    return [match.start() for match in _QUOTED.finditer(data)]


def listed_tools(ev: Evaluator, module: Module) -> Iterator[tuple[str, str]]:
    """Each server's name with a tool of it."""
    for scope in dict.fromkeys(map(module.scope_at, name_offsets(module.source))):
        uses = ev.uses(scope)
        for text in uses.texts:
            named = _NAME.fullmatch(str(text.value))
            if named and any(use.keys[-1:] == (0,) or use.name for use in uses.of[text]):
                names = " ".join([*names_round(ev, text, scope), scope.name or ""])
                if _GRANTS.search(names) and not _WITHHOLDS.search(names):
                    yield named[1], named[2]
