"""Parses JSON, YAML and TOML of which some parts are unknown, as in a template."""

import re
from collections.abc import Iterator

from mcpscan.documents import BlockText, LinedDict, LinedList, Syntax, parse_text
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import ROOT

_UNKNOWN = lazy_pattern(f"\ufdd0[0-9a-f]*+\ufdd1|{ROOT[1:]}")
_ALONE_ON_LINE = lazy_pattern("(?m)^(?:[ \t]*+\ufdd0[0-9a-f]*+\ufdd1)++[ \t]*+$")
_BARE_WORD = r"""[^\s"'\[\]{},:=]++"""
_JSON_TOKEN = lazy_pattern(rf'"(?:[^"\\\n]++|\\.)*+"?|//[^\n]*+|[\[\]{{}},:]|{_BARE_WORD}')
_TOML_TOKEN = lazy_pattern(
    rf""""(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+|[\[\]{{}},=\n]|{_BARE_WORD}"""
)


def parse_with_holes(text: str, syntax: Syntax, first_line: int = 1) -> list[object]:
    """A hole stays one in a key or a value, and is left out elsewhere. Raises Unreadable."""
    if not _UNKNOWN.search(text):
        return parse_text(text, syntax, first_line)
    text = "".join(_as_json(text)) if syntax == "json" else _ALONE_ON_LINE.sub("", text)
    if syntax == "toml":
        text = "".join(_as_toml(text))
    # Parsers refuse a hole's marks, so each goes through as a word that the text does not have.
    stem = f"hole{abs(hash(text))}x"
    words: dict[str, str] = {}
    text = _UNKNOWN.sub(lambda found: words.setdefault(found[0], f"{stem}{len(words)}x"), text)
    restorer = _Restorer(re.compile(rf"{stem}\d+x"), {word: mark for mark, word in words.items()})
    return [restorer.restored(document) for document in parse_text(text, syntax, first_line)]


def _tokens(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    """Each token with the text before it, then the rest."""
    end = 0
    for match in pattern.finditer(text):
        yield text[end : match.start()], match[0]
        end = match.end()
    yield text[end:], ""


def _is_bare_hole(token: str) -> bool:
    return not token.startswith(('"', "'", "#", "//")) and _UNKNOWN.search(token) is not None


def _as_json(text: str) -> Iterator[str]:
    tokens = list(_tokens(_JSON_TOKEN, text))
    opened: list[str] = []
    last = ""
    for index, (gap, token) in enumerate(tokens):
        if _is_bare_hole(token):
            following = tokens[index + 1][1]
            is_item = opened[-1:] == ["["] and last in ("[", ",") and following in (",", "]")
            token = f'"{token}"' if is_item or last == ":" or following == ":" else ""
        elif token == "," and last in ("{", "[", ","):
            token = ""
        elif token in ("{", "["):
            opened.append(token)
        elif token in ("}", "]"):
            del opened[-1:]
        last = token or last
        yield gap + token


def _as_toml(text: str) -> Iterator[str]:
    # The brackets that are open in a value. A table's header is not one.
    opened: list[str] = []
    last = ""
    for gap, token in _tokens(_TOML_TOKEN, text):
        if _is_bare_hole(token) and (last == "=" or opened[-1:] == ["["]):
            token = f'"{token}"'
        elif token in ("{", "[") and (opened or last == "="):
            opened.append(token)
        elif token in ("}", "]"):
            del opened[-1:]
        last = token
        yield gap + token


class _Restorer:
    def __init__(self, word: re.Pattern[str], marks: dict[str, str]) -> None:
        self._word, self._marks = word, marks

    def restored(self, value: object) -> object:
        if isinstance(value, LinedDict):
            table = LinedDict(value.line)
            for key, item in value.items():
                table.put(self._text(key), self.restored(item), value.key_lines[key])
            return table
        if isinstance(value, LinedList):
            items = LinedList(value.line)
            for item, line in zip(value, value.item_lines, strict=True):
                items.put(self.restored(item), line)
            return items
        if isinstance(value, BlockText):
            block = BlockText(self._text(value))
            block.line = value.line
            return block
        return self._text(value) if isinstance(value, str) else value

    def _text(self, text: str) -> str:
        return self._word.sub(lambda found: self._marks.get(found[0], found[0]), text)
