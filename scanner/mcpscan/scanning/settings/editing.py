"""Adds tables to a repository's settings, and leaves the rest of the file as it was written."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import AoT

from mcpscan.scanning.settings.repository import OWN_FILE
from mcpscan.tree.decoding import to_text, widened


class NewTable(NamedTuple):
    # The array of tables that it joins.
    key: str
    values: Mapping[str, Any]
    comment: str


def with_tables(content: bytes, name: str, tables: Iterable[NewTable]) -> bytes:
    document = tomlkit.parse(to_text(content))
    settings: Any = document
    if name != OWN_FILE:
        settings = settings["tool"]["mcpscan"]
    appended = []
    for key, values, comment in tables:
        if key in settings and not isinstance(settings[key], AoT):
            inline = tomlkit.inline_table()
            inline.update(values)
            settings[key].append(inline)
        else:
            header = key if name == OWN_FILE else f"tool.mcpscan.{key}"
            above = comment and f"# {comment}\n"
            appended.append(f"{above}[[{header}]]\n{tomlkit.dumps(values)}")
    parts = [tomlkit.dumps(document).removesuffix("\n") + "\n"] * bool(content.strip())
    text = "\n".join([*parts, *appended])
    return (text.replace("\n", "\r\n") if b"\r\n" in widened(content) else text).encode()
