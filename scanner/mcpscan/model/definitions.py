"""The MCP servers that a repository builds. Every string here has crossed the seal."""

from dataclasses import dataclass
from typing import Literal

from mcpscan.model.records import RepositoryName, Transport
from mcpscan.model.seals import FilePath, Identity, Name, Prose

EffectKind = Literal["shell", "file_read", "file_write", "database", "network"]


@dataclass(frozen=True, slots=True)
class Effect:
    kind: EffectKind
    # Whether an argument of the tool chooses the command, path, SQL or host.
    steered: bool
    path: FilePath
    line: int


@dataclass(frozen=True, slots=True)
class DefinedTool:
    name: Name
    path: FilePath
    line: int
    # False where the walk from the handler was cut short, so that `effects` may lack some.
    followed: bool = True
    effects: tuple[Effect, ...] = ()


@dataclass(frozen=True, slots=True)
class Definition:
    id: Prose
    name: Name | None
    project: FilePath
    path: FilePath
    line: int
    test: bool = False
    transports: tuple[Transport, ...] = ()
    # Whether it listens beyond loopback with no authentication. None where that can't be told.
    open: bool | None = None
    tools: tuple[DefinedTool, ...] = ()
    repository: RepositoryName = None
    # False where a tool's name could not be read, so that `tools` may lack some.
    followed: bool = True
    # The identities that start it, such as `local:srv/main.py` or `pypi:orders-mcp`.
    identities: tuple[Identity, ...] = ()
    ports: tuple[int, ...] = ()

    @property
    def capabilities(self) -> tuple[str, ...]:
        return tuple(sorted({effect.kind for tool in self.tools for effect in tool.effects}))
