"""JSON with comments and trailing commas. The standard parser has neither, nor line numbers."""

import json

from mcpscan.documents.limits import MAX_DEPTH, MAX_NODES, too_deep, too_many_nodes
from mcpscan.documents.lined import LinedDict, LinedList, clean_text, plain_number
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern

_TOKEN = lazy_pattern(
    r"(?:\s++|//[^\n]*+|/\*(?s:.*?)\*/)*+"
    r'(?:(?P<string>"(?:[^"\\\n]++|\\.)*+")|(?P<mark>[][{}:,])'
    r"|(?P<number>-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?|NaN|-?Infinity)"
    r"|(?P<word>true|false|null)|(?P<end>\Z)|(?P<other>))"
)
_WORDS = {"true": True, "false": False, "null": None}
_unescape = json.JSONDecoder(strict=False).decode


def read_json(text: str, first_line: int) -> list[object]:
    reader = _Reader(text, first_line)
    if reader.kind == "end":
        return []
    document = reader.value(0)
    if reader.kind != "end":
        raise reader.invalid()
    return [document]


def read_leading_json(text: str, first_line: int) -> tuple[object, int]:
    """The value that the text starts with, or None if it is broken, and how far it was read."""
    reader = _Reader(text, first_line)
    try:
        return reader.value(0), reader.offset
    except Unreadable as error:
        if error.code == "limit":
            raise
        return None, reader.offset


class _Reader:
    """`kind`, `token`, `offset` and `line` describe the next token."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text = text
        self._tokens = _TOKEN.finditer(text)
        self._nodes = 0
        self.kind, self.token, self.offset, self.line = "", "", 0, first_line
        self._advance()

    def invalid(self) -> Unreadable:
        return Unreadable("syntax-error", "not valid JSON", self.line)

    def value(self, depth: int) -> object:
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise too_many_nodes(self.line)
        kind, token = self.kind, self.token
        if kind == "string":
            return self._string()
        if kind in ("number", "word"):
            self._advance()
            return _WORDS[token] if kind == "word" else plain_number(token)
        if token not in ("{", "["):
            raise self.invalid()
        if depth >= MAX_DEPTH:
            raise too_deep(self.line)
        return self._map(depth + 1) if token == "{" else self._list(depth + 1)

    def _map(self, depth: int) -> LinedDict:
        found = LinedDict(self.line)
        self._advance()
        while self.token != "}":
            line = self.line
            key = self._string()
            self._nodes += 1
            self._expect(":")
            found.put(key, self.value(depth), line)
            if self.token != "}":
                self._expect(",")
        self._advance()
        return found

    def _list(self, depth: int) -> LinedList:
        found = LinedList(self.line)
        self._advance()
        while self.token != "]":
            line = self.line
            found.put(self.value(depth), line)
            if self.token != "]":
                self._expect(",")
        self._advance()
        return found

    def _string(self) -> str:
        if self.kind != "string":
            raise self.invalid()
        try:
            text = _unescape(self.token) if "\\" in self.token else self.token[1:-1]
        except ValueError:
            raise self.invalid() from None
        self._advance()
        return clean_text(text)

    def _expect(self, mark: str) -> None:
        if self.token != mark:
            raise self.invalid()
        self._advance()

    def _advance(self) -> None:
        match = next(self._tokens)
        self.kind = kind = match.lastgroup or "other"
        self.token = match[kind]
        start = match.start(kind)
        self.line += self._text.count("\n", match.start(), start)
        self.offset = start
