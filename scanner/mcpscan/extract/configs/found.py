"""What one config says. Nothing here is sealed yet: never log, cache or show it."""

from typing import NamedTuple

from mcpscan.identity.launch import Launch
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import Place
from mcpscan.rulebook.dialects import Dialect, Effect


class Source(NamedTuple):
    path: str
    # The folder that the config serves, and that `${workspaceFolder}` stands for. It is relative
    # to the scanned root, unless `absolute`.
    folder: str
    absolute: bool = False


Reading = tuple[Dialect, Source]


class Entry(NamedTuple):
    launch: Launch
    place: Place
    called_tools: tuple[str, ...] = ()
    ignored_by_host: bool = False
    # The other places that shaped it, such as the setting that switched it off.
    trace: tuple[Place, ...] = ()
    allowed_resources: tuple[str, ...] | None = None
    # What agents may call it, besides its name: a node's id, or its group.
    aliases: tuple[str, ...] = ()
    # It deploys a server, and is a connection only for an agent that names it.
    only_if_used: bool = False
    # The entry says that it is off, with a key that its host does not read.
    switch_ignored: bool = False


class Mention(NamedTuple):
    effect: Effect
    name: str
    tool: str | None
    place: Place
    # Whether it is a fault if nothing has that name.
    expected: bool = False


class Declared(NamedTuple):
    """An agent that a config names."""

    name: str
    line: int
    entries: list[Entry]
    mentions: list[Mention]
    permission_mode: str | None
    run_by_host: bool
    # What the wires of a flow call it.
    id: str | None = None


class Config:
    """One dialect's reading of one document, or of one section of it."""

    def __init__(self, dialect: Dialect, source: Source, section: str | None = None) -> None:
        self.dialect = dialect
        self.source = source
        # The key of the section, such as a project's path in a user-level file.
        self.section = section
        # Who uses the servers. It differs from the dialect's where another file led here.
        self.host = dialect.host
        self.entries: list[Entry] = []
        self.agents: list[Declared] = []
        self.mentions: list[Mention] = []
        self.permission_mode: str | None = None
        self.permission_line = 1
        self.model: str | None = None
        # The names of the variables that it sets for the host itself.
        self.environment: list[str] = []
        self.diagnostics: list[Diagnostic] = []
