"""JavaScript and TypeScript, also as the scripts of Vue and Svelte components."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mcpscan.languages.javascript.builtins import BUILTINS
from mcpscan.languages.javascript.imports import NodeImports
from mcpscan.languages.language import Language
from mcpscan.rulebook.packages import PackageSyntax

if TYPE_CHECKING:
    from mcpscan.languages.module import Module


def _read(path: str, data: bytes) -> Module:
    from mcpscan.languages.javascript.reading import read

    return read(path, data)


LANGUAGE = Language(
    name="javascript",
    ecosystem="npm",
    suffixes=(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"),
    read=_read,
    imports=NodeImports,
    builtins=BUILTINS,
    packages=PackageSyntax("/"),
    base_lists=re.compile(rb"(?:extends|implements)\s(?://[^\n]*|[^{;])*+"),
    skipped_endings=(".d.ts",),
    interpreters=("node", "bun", "deno", "tsx", "ts-node", "zx"),
    classes_are_values=True,
    null_takes_default=True,
    loops_over_pairs=True,
    takes_objects_apart=True,
)
