"""The MCP servers that a repository builds. Every string here has crossed the seal."""

from dataclasses import dataclass
from typing import Literal

from mcpscan.model.records import Transport

EffectKind = Literal["shell", "file_read", "file_write", "database", "network"]


@dataclass(frozen=True, slots=True)
class Effect:
    kind: EffectKind
    # Whether an argument of the tool chooses the command, path, SQL or host.
    steered: bool
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class DefinedTool:
    name: str
    path: str
    line: int
    # False where the walk from the handler was cut short, so that `effects` may lack some.
    followed: bool = True
    effects: tuple[Effect, ...] = ()


@dataclass(frozen=True, slots=True)
class Definition:
    id: str
    name: str | None
    project: str
    path: str
    line: int
    test: bool = False
    transports: tuple[Transport, ...] = ()
    # Whether it listens beyond loopback with no authentication. None where that can't be told.
    open: bool | None = None
    tools: tuple[DefinedTool, ...] = ()
    repository: str | None = None
