"""Config text that a program or a script writes for a host."""

import re
from typing import NamedTuple

from mcpscan.documents import Syntax, syntax_of
from mcpscan.extract.configs.clues import Clues
from mcpscan.extract.configs.files import sniffed_readings
from mcpscan.extract.configs.found import Config, Source
from mcpscan.extract.configs.holes import parse_with_holes
from mcpscan.extract.configs.reading import read_documents
from mcpscan.identity.launch import Launch
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import fill_holes
from mcpscan.rulebook.hosts import known_dialect

_JSON_START = re.compile(r'\s*+(?:\{|\[\s*+(?:\{|"[^"\n]*+"\s*+,))')
_TOML_LINE = re.compile(r"""(?m)^[ \t]*+(?:\[\[?[\w"'][^\n]*\][ \t]*+$|[\w."'-]++[ \t]*+=)""")
_YAML_LINE = re.compile(r"""(?m)^[ \t]*+[\w"'.-]++:(?:[ \t]|$)""")


class WrittenEntry(NamedTuple):
    launch: Launch
    line: int


def entries_in_text(text: str, *, written_to: str = "", first_line: int = 1) -> list[WrittenEntry]:
    """The servers of a JSON, YAML or TOML text, which may have holes. Other text has none.

    `written_to` is the file that gets the text, if that is known: it tells the host's dialect.
    Raises Unreadable if the text has the keys of a server map, and cannot be parsed.
    """
    configs = read_text(text, "", first_line, written_to)
    entries = [entry for config in configs for entry in config.entries]
    entries += [entry for config in configs for agent in config.agents for entry in agent.entries]
    return [WrittenEntry(entry.launch, entry.place.line) for entry in entries]


def read_text(text: str, path: str, first_line: int, written_to: str = "") -> list[Config]:
    """For text that stands in the file `path`. Raises Unreadable, as `entries_in_text` does."""
    plain = fill_holes(text, "x")
    syntax = syntax_of(written_to) or syntax_by_content(fill_holes(text, ""))
    clues = Clues(plain.encode("utf-8", "replace"), is_toml=syntax == "toml")
    source = Source(path, path.rpartition("/")[0])
    dialects = [dialect for dialect, _ in sniffed_readings(f"text.{syntax}")]
    if known := known_dialect(written_to):
        dialects.insert(0, known[0])
    readings = [(dialect, source) for dialect in dialects if clues.may_match(dialect)]
    try:
        documents = parse_with_holes(text, syntax, first_line) if readings else []
    except Unreadable as error:
        if not any(clues.suggest_servers(dialect) for dialect, _ in readings):
            return []
        message = f"text seems to hold MCP servers, but is {error.message}"
        raise Unreadable("unresolved-client", message, first_line) from None
    return read_documents(documents, readings)


def syntax_by_content(text: str) -> Syntax:
    if _JSON_START.match(text):
        return "json"
    toml, yaml = _TOML_LINE.search(text), _YAML_LINE.search(text)
    return "toml" if toml and (yaml is None or toml.start() < yaml.start()) else "yaml"
