"""A Dockerfile's instructions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcpscan.model.patterns import lazy_pattern

_NAME = lazy_pattern(
    r"(?:.*\.)?(?:docker|container)file(?:[.-](?!dockerignore|md$).*)?", re.IGNORECASE
)
_INSTRUCTION = lazy_pattern(r"\s*(?:ONBUILD\s+)?([A-Za-z]+)\s+((?:--\S+\s+)*)(.*)", re.DOTALL)
_HERE_DOCUMENT = lazy_pattern(r"""(?<!<)<<-?\s*["']?([A-Za-z_]\w*)""")


class Instruction(NamedTuple):
    keyword: str
    flags: str
    # With its continuation lines and here-documents, each still on a line of its own.
    text: str
    line: int


def is_dockerfile(path: str) -> bool:
    name = path.rpartition("/")[2]
    return "file" in name and _NAME.fullmatch(name) is not None


def instructions(text: str) -> Iterator[Instruction]:
    rows = enumerate(text.split("\n"), 1)
    for line, row in rows:
        if row.lstrip().startswith("#"):
            continue
        parts = [row.rstrip()]
        while parts[-1].endswith("\\") and (following := next(rows, None)):
            # Docker drops comments and empty lines from the middle of an instruction.
            is_dropped = following[1].lstrip()[:1] in ("#", "")
            parts.append("\\" if is_dropped else following[1].rstrip())
        for end in _HERE_DOCUMENT.findall("\n".join(parts)):
            for _, body in rows:
                parts.append(body)
                if body.strip() == end:
                    break
        if found := _INSTRUCTION.fullmatch("\n".join(parts)):
            yield Instruction(found[1].upper(), found[2], found[3], line)
