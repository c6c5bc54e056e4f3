"""Java."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mcpscan.languages.java.builtins import BUILTINS, fields_read_by
from mcpscan.languages.java.imports import JavaImports
from mcpscan.languages.language import Language
from mcpscan.rulebook.packages import PackageSyntax

if TYPE_CHECKING:
    from mcpscan.languages.module import Module


def _read(path: str, data: bytes) -> Module:
    from mcpscan.languages.java.statements import read

    return read(path, data)


LANGUAGE = Language(
    name="java",
    ecosystem="maven",
    suffixes=JavaImports.SUFFIXES,
    read=_read,
    imports=JavaImports,
    builtins=BUILTINS,
    packages=PackageSyntax(".", spelt_parts=3),
    base_lists=re.compile(rb"(?:extends|implements)\s[^{;]*+"),
    implicit_receivers=True,
    fields_read_by=fields_read_by,
)
