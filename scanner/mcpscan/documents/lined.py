"""Containers that remember where they were written. Lines count from 1."""

import re
from typing import Any

from mcpscan.model.text import literal

_LONE_SURROGATE = "[\ud800-\udfff]"


class LinedDict(dict[str, Any]):
    __slots__ = ("key_lines", "line")

    def __init__(self, line: int = 1) -> None:
        self.line = line
        self.key_lines: dict[str, int] = {}

    def put(self, key: str, value: object, line: int) -> None:
        self[key] = value
        self.key_lines[key] = line

    def with_dashed_keys(self) -> "LinedDict":
        """Settings may be spelt `fail_on` or `fail-on`."""
        dashed = LinedDict(self.line)
        for key, value in self.items():
            dashed.put(key.replace("_", "-"), value, self.key_lines[key])
        return dashed


class LinedList(list[Any]):
    __slots__ = ("item_lines", "line")

    def __init__(self, line: int = 1) -> None:
        self.line = line
        self.item_lines: list[int] = []

    def put(self, value: object, line: int) -> None:
        self.append(value)
        self.item_lines.append(line)


class BlockText(str):
    """A YAML `|` or `>` scalar, which may hold a document of its own from `line` on."""

    line: int


def clean_text(text: str) -> str:
    """Escapes can spell what no file can hold: half a surrogate pair, or a hole's marks."""
    return text if text.isascii() else re.sub(_LONE_SURROGATE, "\ufffd", literal(text))


def plain_number(written: str) -> int | float | str:
    """A number only if it reads back as written: version 1.10 and PIN 007 stay text."""
    if len(written) > 24:
        return written
    try:
        number = float(written) if "." in written else int(written)
    except ValueError:
        return written
    return number if str(number) == written else written
