"""TOML. tomli gives the values; a light pass before it gives the lines and enforces the limits."""

import re

import tomli

from mcpscan.documents.limits import MAX_DEPTH, MAX_NODES, too_deep, too_many_nodes
from mcpscan.documents.lined import LinedDict, LinedList, clean_text
from mcpscan.model.diagnostics import Unreadable

_TOKEN = re.compile(
    r"(?:[ \t\r]++|#[^\n]*+)*+"
    r'("""(?:[^"\\]++|\\(?s:.)|"{1,2}+(?!"))*+"{3,5}'
    r"|'''(?:[^']++|'{1,2}+(?!'))*+'{3,5}"
    r'|"(?!"")(?:[^"\\\n]++|\\.)*+"'
    r"|'(?!'')[^'\n]*+'"
    r"""|[^][\s{}=,.#"']++|(?s:.)|\Z)"""
)


class _Spot:
    """Where a key or an item is written, and the same for what it holds."""

    __slots__ = ("depth", "inside", "line", "tables")

    def __init__(self, line: int, depth: int) -> None:
        self.line, self.depth = line, depth
        self.inside: dict[str | int, _Spot] = {}
        # How many `[[headers]]` have added to it.
        self.tables = 0


def read_toml(text: str, first_line: int) -> list[object]:
    root = _Locator(text, first_line).locate()
    try:
        return [_lined(tomli.loads(text), root)]
    except ValueError as error:
        lineno = getattr(error, "lineno", None)
    raise _invalid(lineno + first_line - 1 if lineno else None)


def _invalid(line: int | None) -> Unreadable:
    return Unreadable("syntax-error", "not valid TOML", line)


def _lined(value: object, spot: _Spot) -> object:
    if isinstance(value, dict):
        table = LinedDict(spot.line)
        for key, item in value.items():
            inner = spot.inside.get(key, spot)
            table.put(clean_text(key), _lined(item, inner), inner.line)
        return table
    if isinstance(value, list):
        items = LinedList(spot.line)
        for index, item in enumerate(value):
            inner = spot.inside.get(index, spot)
            items.put(_lined(item, inner), inner.line)
        return items
    return value if isinstance(value, int | float) else clean_text(str(value))


class _Locator:
    def __init__(self, text: str, first_line: int) -> None:
        self._tokens = _TOKEN.finditer(text)
        self._token, self._line, self._nodes = "", first_line, 0
        self._advance()

    def locate(self) -> _Spot:
        root = table = _Spot(self._line, 0)
        while self._skip("\n"):
            if self._token == "[":
                table = self._header(root)
            else:
                self._pair(table)
        return root

    def _header(self, root: _Spot) -> _Spot:
        self._advance()
        is_array = self._token == "["
        self._skip("[")
        table = self._dotted_key(root)
        if is_array:
            table.tables += 1
            table = self._enter(table, table.tables - 1)
        self._skip("]")
        return table

    def _dotted_key(self, spot: _Spot) -> _Spot:
        while True:
            spot = self._enter(spot, self._key())
            self._advance()
            if self._token != ".":
                return spot
            self._advance()
            if spot.tables:
                spot = spot.inside[spot.tables - 1]

    def _key(self) -> str:
        token = self._token
        if token.startswith('"') and "\\" in token:
            try:
                return next(iter(tomli.loads(f"{token} = 0")))
            except ValueError:
                pass
        return token[1:-1] if token.startswith(("'", '"')) else token

    def _pair(self, table: _Spot) -> None:
        spot = self._dotted_key(table)
        if self._token != "=":
            raise _invalid(self._line)
        self._advance()
        self._value(spot)

    def _value(self, spot: _Spot) -> None:
        closer = {"[": "]", "{": "}"}.get(self._token)
        if closer is None:
            if self._token in ("]", "}"):
                raise _invalid(self._line)
            while self._token not in ("", "\n", ",", "]", "}"):
                self._advance()
            return
        self._advance()
        while self._skip("\n", ",") not in (closer, ""):
            if closer == "]":
                self._value(self._enter(spot, len(spot.inside)))
            else:
                self._pair(spot)
        self._advance()

    def _enter(self, spot: _Spot, key: str | int) -> _Spot:
        if spot.depth >= MAX_DEPTH:
            raise too_deep(self._line)
        if key not in spot.inside:
            spot.inside[key] = _Spot(self._line, spot.depth + 1)
        return spot.inside[key]

    def _skip(self, *tokens: str) -> str:
        while self._token in tokens:
            self._advance()
        return self._token

    def _advance(self) -> None:
        self._nodes += self._token not in ("\n", ",", "=", "]", "}")
        if self._nodes > MAX_NODES:
            raise too_many_nodes(self._line)
        self._line += self._token.count("\n")
        match = next(self._tokens, None)
        self._token = match[1] if match else ""
        if self._token in ("'", '"'):
            raise _invalid(self._line)
