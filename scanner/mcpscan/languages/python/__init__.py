"""Python and notebooks."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mcpscan.languages.language import Language
from mcpscan.languages.python.builtins import BUILTINS
from mcpscan.languages.python.imports import PythonImports
from mcpscan.rulebook.packages import PackageSyntax

if TYPE_CHECKING:
    from mcpscan.languages.module import Module


def _read(path: str, data: bytes) -> Module:
    from mcpscan.languages.python.reading import read

    return read(path, data)


LANGUAGE = Language(
    name="python",
    ecosystem="pypi",
    suffixes=(".py", ".ipynb"),
    read=_read,
    imports=PythonImports,
    builtins=BUILTINS,
    packages=PackageSyntax(".", spelt_parts=1),
    base_lists=re.compile(rb"class\s+[^\s(:\[]+\s*(?:\[[^(]*)?\((?:#[^\n]*|[^)])*+"),
    interpreters=("python", "pypy", "uv"),
    members_visible_in_class=True,
    classes_are_values=True,
)
