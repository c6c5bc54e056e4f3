"""Picks the files whose shell code may configure a server."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mcpscan.documents.dockerfile import is_dockerfile
from mcpscan.documents.limits import MAX_BYTES
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.extraction import Extraction
from mcpscan.rulebook.host_commands import host_commands
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text, widened

Kind = Literal["shell", "dockerfile", "make", "structured"]

_SHELL_LINE = re.compile(rb"(?:\xef\xbb\xbf)?#![^\n]*\b(?:ba|z|da|a|k)?sh\b")


class ScriptFile(NamedTuple):
    path: str
    kind: Kind
    text: str


def script_files(tree: Tree, extraction: Extraction) -> Iterator[ScriptFile]:
    rules = host_commands()
    for path in tree.paths:
        kind = _kind_by_name(path)
        if kind is None and "." in path.rpartition("/")[2]:
            continue
        try:
            data = widened(tree.read(path, MAX_BYTES))
        except Unreadable as error:
            # The reader of configs reports its own files, and one with no suffix may be anything.
            if kind not in (None, "structured"):
                extraction.diagnostics.append(error.at(path))
            continue
        if kind is None and not _SHELL_LINE.match(data):
            continue
        lower = data.lower()
        # A script may get the telling words from one that it sources, so any mention will do.
        is_mentioned = any(word in lower for word in rules.mentions)
        if is_mentioned and (kind != "structured" or rules.signs.search(lower)):
            yield ScriptFile(path, kind or "shell", to_text(data))


def _kind_by_name(path: str) -> Kind | None:
    rules, name = host_commands(), path.rpartition("/")[2]
    if rules.structured_files.match(name):
        return "structured"
    if rules.shell_files.match(name) or name in rules.host_files:
        return "shell"
    if is_dockerfile(path):
        return "dockerfile"
    return "make" if rules.make_files.match(name) else None
