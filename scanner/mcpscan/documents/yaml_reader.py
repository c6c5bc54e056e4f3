"""YAML, built from the parser's events.

The parser keeps no call stack, unlike PyYAML's composer, so depth cannot crash it. Tags are
ignored, keys are always text, and `on`, `no` and `1.10` stay as written.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from mcpscan.documents.limits import (
    MAX_BYTES,
    MAX_DEPTH,
    MAX_NODES,
    too_deep,
    too_many_nodes,
)
from mcpscan.documents.lined import BlockText, LinedDict, LinedList, clean_text, plain_number
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# The parser refuses these, or counts them as line ends where no editor does.
_UNPRINTABLE = lazy_pattern(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]"
)
_TAB_INDENT = lazy_pattern(r"^ *+\t[ \t]*+", re.MULTILINE)


class _Anchored(NamedTuple):
    value: object
    nodes: int
    characters: int
    height: int


def read_yaml(text: str, first_line: int) -> list[object]:
    text = _UNPRINTABLE.sub("\ufffd", text)
    try:
        return _read(text, first_line)
    except Unreadable as error:
        if error.code != "syntax-error" or not _TAB_INDENT.search(text):
            raise
    return _read(_TAB_INDENT.sub(lambda indent: indent[0].expandtabs(4), text), first_line)


def _read(text: str, first_line: int) -> list[object]:
    try:
        return _Builder(iter(_LOADER(text).get_event, None), first_line).documents()
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = min(mark.line, text.rstrip("\n").count("\n")) + first_line if mark else None
        # libyaml looks ahead, so its own depth limit can come before ours.
        is_deep = "nesting depth" in (getattr(error, "problem", None) or "")
    # Raised out here so that the parser's error, which quotes the file, is not its context.
    raise too_deep(line) if is_deep else Unreadable("syntax-error", "not valid YAML", line)


class _Builder:
    def __init__(self, events: Iterator[Any], first_line: int) -> None:
        self._events = events
        self._first_line = first_line
        self._anchors: dict[str, _Anchored] = {}
        self._nodes = self._characters = self._deepest = 0

    def documents(self) -> list[object]:
        found = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        return [document for document in found if document is not None]

    def _line(self, event: Any) -> int:
        line: int = event.start_mark.line + self._first_line
        return line

    def _node(self, event: Any, depth: int) -> object:
        if event.anchor is None:
            return self._value(event, depth)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        nodes, characters, deepest = self._nodes, self._characters, self._deepest
        self._deepest = depth
        value = self._value(event, depth)
        self._anchors[event.anchor] = _Anchored(
            value, self._nodes - nodes, self._characters - characters, self._deepest - depth
        )
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> object:
        anchored = self._anchors.get(event.anchor)
        if anchored is None:
            message = "not valid YAML: an alias is undefined or holds itself"
            raise Unreadable("syntax-error", message, self._line(event))
        self._spend(event, anchored.nodes, anchored.characters, depth + anchored.height)
        return anchored.value

    def _spend(self, event: Any, nodes: int, characters: int, depth: int) -> None:
        self._nodes += nodes
        self._characters += characters
        if depth > self._deepest:
            self._deepest = depth
        if self._nodes > MAX_NODES:
            raise too_many_nodes(self._line(event))
        if self._characters > MAX_BYTES:
            raise Unreadable("limit", "aliases expand past the file size limit", self._line(event))
        if depth > MAX_DEPTH:
            raise too_deep(self._line(event))

    def _value(self, event: Any, depth: int) -> object:
        if isinstance(event, yaml.ScalarEvent):
            self._spend(event, 1, len(event.value), depth)
            return self._scalar(event)
        self._spend(event, 1, 0, depth + 1)
        if isinstance(event, yaml.MappingStartEvent):
            return self._map(self._line(event), depth + 1)
        items = LinedList(self._line(event))
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.put(self._node(event, depth + 1), self._line(event))
        return items

    def _scalar(self, event: Any) -> object:
        text = clean_text(event.value)
        if event.style in ("|", ">"):
            block = BlockText(text)
            block.line = self._line(event) + 1
            return block
        if event.style or event.tag == "tag:yaml.org,2002:str":
            return text
        if text in _WORDS:
            return _WORDS[text]
        return plain_number(text) if text[-1].isdigit() else text

    def _map(self, line: int, depth: int) -> LinedDict:
        found = LinedDict(line)
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if type(event) is yaml.ScalarEvent and event.anchor is None and event.value != "<<":
                # Nearly every key is plain text, and needs no value made of it.
                self._spend(event, 1, len(event.value), depth)
                value = self._node(next(self._events), depth)
                found.put(clean_text(event.value), value, self._line(event))
                continue
            key = self._node(event, depth)
            value = self._node(next(self._events), depth)
            if not isinstance(event, yaml.ScalarEvent):
                # A template's `{{ name }}` is a map whose key is a map.
                if isinstance(key, str):
                    found.put(key, value, self._line(event))
            elif key == "<<" and not event.style:
                _merge(found, value)
            else:
                found.put(clean_text(event.value), value, self._line(event))
        return found


def _merge(found: LinedDict, merged: object) -> None:
    """The map's own keys win, wherever they stand; then the first source."""
    for source in merged if isinstance(merged, list) else [merged]:
        if isinstance(source, LinedDict):
            for key, value in source.items():
                if key not in found:
                    found.put(key, value, source.key_lines[key])
