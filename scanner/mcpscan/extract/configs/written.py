"""Config text that a program or a script writes for a host."""

from typing import NamedTuple

from mcpscan.extract.configs.found import Config, Source
from mcpscan.extract.configs.reading import read_documents
from mcpscan.extract.configs.strings import Text, parse_held
from mcpscan.identity.launch import Launch
from mcpscan.rulebook.hosts import builtin_index


class WrittenEntry(NamedTuple):
    launch: Launch
    line: int


def entries_in_text(text: str, *, written_to: str = "", first_line: int = 1) -> list[WrittenEntry]:
    """The servers of a JSON, YAML or TOML text, which may have holes. Other text has none.

    `written_to` is the file that gets the text, if that is known: it tells the host's dialect.
    Raises Unreadable if the text has the keys of a server map, and cannot be parsed.
    """
    configs = read_text(text, "", first_line, written_to)
    entries = [entry for config in configs for entry in config.entries if not entry.only_if_used]
    entries += [entry for config in configs for agent in config.agents for entry in agent.entries]
    return [WrittenEntry(entry.launch, entry.place.line) for entry in entries]


def read_text(text: str, path: str, first_line: int, written_to: str = "") -> list[Config]:
    """For text that stands in the file `path`. Raises Unreadable, as `entries_in_text` does."""
    source = Source(path, path.rpartition("/")[0])
    documents, readings = parse_held(Text(text, written_to, first_line), source, builtin_index())
    return read_documents(documents, readings, name=written_to)
