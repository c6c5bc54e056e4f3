"""The `org.*` tags that the user's settings attach to identities."""

import re
from typing import Annotated, Any

from mcpscan.documents.validation import check, section, wanted
from mcpscan.identity.seal import seal_name
from mcpscan.model.errors import McpscanError
from mcpscan.model.inventory import TAG_PREFIX, Tool
from mcpscan.policy.patterns import check_pattern, matches

_KEY = re.compile(r"[A-Za-z][\w.-]{0,63}", re.ASCII)
_Value = Annotated[str | bool | float, wanted("text, a number, true or false")]
# To TOML, `org.owner = …` is a table within the table.
_TAGS = section({"tags": dict[str, dict[str, _Value | dict[str, _Value]]]})


class Tags:
    def __init__(self, written: Any, source: str) -> None:
        check({"tags": written}, _TAGS, "the file", source)
        self._tables: list[tuple[str, dict[str, str | bool]]] = []
        for number, (pattern, table) in enumerate(written.items(), 1):
            where = f"{source}: tags, table {number}"
            if not pattern.startswith("brew:"):
                check_pattern(pattern, where)
            self._tables.append((pattern, _checked(table, where)))

    def on(self, tool: Tool) -> Tool:
        """Of two tables with the same key, the later wins."""
        for pattern, tags in self._tables:
            if tool.identity and matches(pattern, tool.identity):
                tool = tool.noting(tags)
        return tool


def _checked(table: dict[str, object], where: str) -> dict[str, str | bool]:
    tags: dict[str, str | bool] = {}
    for key, value in table.items():
        if key == "org" and isinstance(value, dict):
            tags |= _checked(value, where)
        elif isinstance(value, dict) or not _KEY.fullmatch(key) or seal_name(key) != key:
            raise McpscanError(f"{where}: a key is a word of letters, digits and . _ -")
        else:
            shown = value if isinstance(value, bool) else seal_name(str(value))
            tags[TAG_PREFIX + key.removeprefix(TAG_PREFIX)] = shown
    return tags
