from typing import Literal, NamedTuple

from mcpscan.model.seals import FilePath

FlawKind = Literal["hidden_unicode", "disables_checks", "writable"]


class FileFlaw(NamedTuple):
    """What is wrong with a config or an instruction file, and where. Never its text."""

    path: FilePath
    line: int
    kind: FlawKind
