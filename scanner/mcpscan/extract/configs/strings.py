"""Whole documents inside a config's strings: a variable's value, or a file in a ConfigMap."""

from typing import NamedTuple

from mcpscan.documents import BlockText, LinedDict, LinedList, Syntax, syntax_of
from mcpscan.extract.configs.clues import Clues
from mcpscan.extract.configs.found import Reading, Source
from mcpscan.extract.configs.holes import parse_with_holes
from mcpscan.extract.configs.walking import Hit
from mcpscan.extract.shapes import says_mcp
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import fill_holes
from mcpscan.rulebook.hosts import DialectIndex
from mcpscan.rulebook.shapes import folded, shapes

_ASSIGNMENT = lazy_pattern(r"([\w.-]{1,200})=")
_JSON_START = lazy_pattern(r'\s*+(?:\{|\[\s*+(?:\{|"[^"\n]*+"\s*+(?:,|\]\s*+\Z)))')
_TOML_LINE = lazy_pattern(r"""(?m)^[ \t]*+(?:\[\[?[\w"'][^\n]*\][ \t]*+$|[\w."'-]++[ \t]*+=)""")
_YAML_LINE = lazy_pattern(r"""(?m)^[ \t]*+(?:- )?[\w"'.-]++:(?:[ \t]|$)""")


class Text(NamedTuple):
    value: str
    # The file, variable or key that holds it. It may be empty.
    name: str
    first_line: int
    # Its line ends are escapes, so all of it stands on `first_line`.
    is_one_line: bool = False

    @property
    def syntax(self) -> Syntax:
        return syntax_of(self.name) or _syntax_by_content(fill_holes(self.value, ""))


def text_at(hit: Hit) -> Text | None:
    """The string as a document, unless it cannot be one that lists servers."""
    value, name = hit.value, hit.key if isinstance(hit.key, str) else ""
    if name in ("value", "default") and isinstance(hit.parent, dict):
        name = str(hit.parent.get("name", name))
    elif not name and (assignment := _ASSIGNMENT.match(value)):
        value, name = _unquoted(value[assignment.end() :]), assignment[1]
    if "\n" not in value.strip() and not _JSON_START.match(value):
        return None
    if not (says_mcp(name) or says_mcp(value)) or shapes().prose_keys.search(folded(name)):
        return None
    if isinstance(value, BlockText):
        return Text(value, name, value.line)
    return Text(value, name, hit.line, is_one_line=True)


def parse_held(
    text: Text, source: Source, index: DialectIndex
) -> tuple[list[object], list[Reading]]:
    """The text's documents, and the dialects to try on them.

    Raises Unreadable if the text has the keys of a server map, and cannot be parsed.
    """
    syntax = text.syntax
    data = fill_holes(text.value, "{x}").encode("utf-8", "replace")
    clues = Clues(data, index, has_dotted_keys=syntax in ("toml", "properties"), name=text.name)
    named = index.known(text.name)
    known = named[0] if named else index.held_in(text.name)
    name = text.name if syntax_of(text.name) else f"text.{syntax}"
    dialects = [*filter(None, [known]), *(dialect for dialect, _ in index.sniffed(name))]
    dialects = [dialect for dialect in dialects if clues.may_match(dialect)]
    try:
        documents = parse_with_holes(text.value, syntax, text.first_line) if dialects else []
    except Unreadable as error:
        if not any(map(clues.suggest_servers, dialects)):
            return [], []
        message = f"text seems to hold MCP servers, but is {error.message}"
        raise Unreadable("unresolved-client", message, text.first_line) from None
    for document in documents if text.is_one_line else ():
        _move_to_line(document, text.first_line)
    return documents, [(dialect, source) for dialect in dialects]


def _unquoted(value: str) -> str:
    return value[1:-1] if value.startswith("'") and value.endswith("'") else value


def _syntax_by_content(text: str) -> Syntax:
    if _JSON_START.match(text):
        return "json"
    toml, yaml = _TOML_LINE.search(text), _YAML_LINE.search(text)
    return "toml" if toml and (yaml is None or toml.start() < yaml.start()) else "yaml"


def _move_to_line(value: object, line: int) -> None:
    if isinstance(value, LinedDict):
        value.line, value.key_lines = line, dict.fromkeys(value, line)
        for item in value.values():
            _move_to_line(item, line)
    elif isinstance(value, LinedList):
        value.line, value.item_lines = line, [line] * len(value)
        for item in value:
            _move_to_line(item, line)
    elif isinstance(value, BlockText):
        value.line = line
