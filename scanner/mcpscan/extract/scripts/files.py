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
_SOURCE_LINE = re.compile(rb"(?m)(?:^|[;&|]|then)[ \t]*+(?:source|\.) [^\n]*")
_SIGN_BYTES = 200


class ScriptFile(NamedTuple):
    path: str
    kind: Kind
    text: str


def script_files(tree: Tree, extraction: Extraction) -> Iterator[ScriptFile]:
    rules = host_commands()
    telling: set[bytes] = set()
    sourcing: dict[str, bytes] = {}
    for path, kind, data in _files_with_shell_code(tree, extraction):
        lower = data.lower()
        near = b"\n".join(_near_mentions(lower)) if kind == "structured" else lower
        signs = rules.signs if kind == "structured" else rules.script_signs
        if any(word in near for word in rules.mentions) and signs.search(near):
            telling |= {path.rpartition("/")[2].encode("utf-8", "replace")}
            yield ScriptFile(path, kind, to_text(data))
        elif kind == "shell":
            sourcing[path] = data
    # A script may call the functions of one that it sources.
    for path, data in sourcing.items() if telling else ():
        if any(name in line for line in _SOURCE_LINE.findall(data) for name in telling):
            yield ScriptFile(path, "shell", to_text(data))


def _near_mentions(text: bytes) -> Iterator[bytes]:
    """Each sign holds a mention, and searching all of a large recording for signs is slow."""
    for word in host_commands().mentions:
        end = 0
        while (at := text.find(word, max(0, end - _SIGN_BYTES))) >= 0:
            end = at + 3 * _SIGN_BYTES
            yield text[max(0, at - _SIGN_BYTES) : end]


def _files_with_shell_code(tree: Tree, extraction: Extraction) -> Iterator[tuple[str, Kind, bytes]]:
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
        if kind or _SHELL_LINE.match(data):
            yield path, kind or "shell", data


def _kind_by_name(path: str) -> Kind | None:
    rules, name = host_commands(), path.rpartition("/")[2]
    if rules.structured_files.match(name):
        return "structured"
    if rules.shell_files.match(name) or name in rules.host_files:
        return "shell"
    if is_dockerfile(path):
        return "dockerfile"
    return "make" if rules.make_files.match(name) else None
