"""Go."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mcpscan.languages.go.builtins import BUILTINS
from mcpscan.languages.go.imports import GoImports
from mcpscan.languages.language import Language
from mcpscan.rulebook.packages import PackageSyntax

if TYPE_CHECKING:
    from mcpscan.languages.module import Module


def _read(path: str, data: bytes) -> Module:
    from mcpscan.languages.go.statements import read

    return read(path, data)


LANGUAGE = Language(
    name="go",
    ecosystem="go",
    suffixes=(".go",),
    read=_read,
    imports=GoImports,
    builtins=BUILTINS,
    packages=PackageSyntax(
        "/",
        spelt_parts=2,
        version=re.compile(r"/v\d+(?=/|$)"),
        programs=re.compile(r"/(?:examples?|samples?|cmd)/"),
    ),
    detached_methods=True,
    counts_arguments=True,
)
