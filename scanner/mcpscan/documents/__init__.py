"""JSON, JSONC, YAML, TOML, properties and front matter, as plain data with line numbers."""

import re
from typing import Literal

from mcpscan.documents.limits import MAX_BYTES
from mcpscan.documents.lined import BlockText, LinedDict, LinedList
from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.base import MEGABYTE
from mcpscan.tree.decoding import to_text

__all__ = [
    "MAX_BYTES",
    "BlockText",
    "LinedDict",
    "LinedList",
    "Syntax",
    "front_matter",
    "parse_documents",
    "parse_text",
    "syntax_of",
    "without_example_suffix",
]

Syntax = Literal["json", "yaml", "toml", "properties", "markdown"]

_SYNTAXES: dict[str, Syntax] = {
    "json": "json",
    "jsonc": "json",
    "json5": "json",
    "code-workspace": "json",
    "yaml": "yaml",
    "yml": "yaml",
    "toml": "toml",
    "properties": "properties",
    "md": "markdown",
}
_EXAMPLE_SUFFIXES = frozenset(
    {"example", "sample", "dist", "default"}
    | {"template", "tmpl", "tpl", "gotmpl", "tftpl", "j2", "jinja", "jinja2"}
)
_FRONT_MATTER = r"(?s)(\s*+---[ \t]*\n.*?)^(?:---|\.\.\.)[ \t]*$"
_UNQUOTED_PROSE = r"(?m)^([\w-]++: ++)(?=[^\n]*: )([^\s\"'\[{|>&*][^\n]*)$"


def without_example_suffix(path: str) -> str:
    stem, _, suffix = path.rpartition(".")
    return stem if suffix in _EXAMPLE_SUFFIXES else path


def syntax_of(path: str) -> Syntax | None:
    """By suffix: `mcp.json.example` is JSON too."""
    _, dot, suffix = without_example_suffix(path).rpartition(".")
    return _SYNTAXES.get(suffix.lower()) if dot else None


def parse_documents(path: str, data: bytes, syntax: Syntax | None = None) -> list[object]:
    """The file's documents: none if it is empty. Raises Unreadable.

    Give `syntax` where the suffix does not tell it, as for a lock file.
    """
    syntax = syntax or syntax_of(path)
    if syntax is None:
        raise Unreadable("unreadable", "not a JSON, YAML, TOML or Markdown file")
    if len(data) > MAX_BYTES:
        raise Unreadable("limit", f"larger than the file size limit of {MAX_BYTES // MEGABYTE} MB")
    return parse_text(to_text(data), syntax)


def parse_text(text: str, syntax: Syntax, first_line: int = 1) -> list[object]:
    """For text that starts at `first_line` of another file. Raises Unreadable."""
    if syntax == "json":
        from mcpscan.documents.json_reader import read_json

        return read_json(text, first_line)
    if syntax == "toml":
        from mcpscan.documents.toml_reader import read_toml

        return read_toml(text, first_line)
    if syntax == "properties":
        from mcpscan.documents.properties_reader import read_properties

        return read_properties(text, first_line)
    from mcpscan.documents.yaml_reader import read_yaml

    if syntax == "yaml":
        return read_yaml(text, first_line)
    matter = front_matter(text)
    try:
        return read_yaml(matter, first_line)
    except Unreadable as error:
        if error.code != "syntax-error":
            raise
    # Hosts forgive a one-line description with a colon in it, so people write them.
    return read_yaml(re.sub(_UNQUOTED_PROSE, _quoted, matter), first_line)


def _quoted(line: re.Match[str]) -> str:
    return "{}'{}'".format(line[1], line[2].rstrip().replace("'", "''"))


def front_matter(markdown: str) -> str:
    """With its opening `---`, so that its lines keep their numbers. Empty if there is none."""
    found = re.match(_FRONT_MATTER, markdown, re.MULTILINE)
    return found[1] if found else ""
