"""C#."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mcpscan.languages.csharp.builtins import BUILTINS
from mcpscan.languages.csharp.imports import CSharpImports
from mcpscan.languages.language import Language
from mcpscan.rulebook.packages import PackageSyntax

if TYPE_CHECKING:
    from mcpscan.languages.module import Module


def _read(path: str, data: bytes) -> Module:
    from mcpscan.languages.csharp.statements import read

    return read(path, data)


LANGUAGE = Language(
    name="csharp",
    ecosystem="nuget",
    suffixes=CSharpImports.SUFFIXES,
    read=_read,
    imports=CSharpImports,
    builtins=BUILTINS,
    packages=PackageSyntax("."),
    base_lists=re.compile(rb"(?:class|record|struct|interface) [^{;:]{1,2000}+:[^{;]*+"),
    loops_over_pairs=True,
    implicit_receivers=True,
    keywords_set_fields=True,
)
