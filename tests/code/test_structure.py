"""What docs/architecture.md says of the engine's shape."""

import ast
import re
from pathlib import Path

import networkx
import pytest

import mcpscan
from mcpscan.evaluate import intrinsics
from mcpscan.languages.known import language_named
from mcpscan.rulebook.packages import LANGUAGES

PACKAGE = Path(mcpscan.__file__).parent


@pytest.mark.parametrize("folder", ["evaluate", "index"])
def test_the_engine_names_no_language(folder):
    names = re.compile(rf"""["'.](?:{"|".join(LANGUAGES)}|typescript)\b""")
    assert [
        path.name for path in (PACKAGE / folder).glob("*.py") if names.search(path.read_text())
    ] == []


@pytest.mark.parametrize("folder", ["evaluate", "index"])
def test_the_engine_has_no_import_cycle(folder):
    imports = networkx.DiGraph()
    for path in (PACKAGE / folder).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(f"mcpscan.{folder}"):
                inner = node.module.split(".")[2:] or [alias.name for alias in node.names]
                imports.add_edges_from((path.stem, name) for name in inner)
    assert len(imports) > 5
    assert list(networkx.simple_cycles(imports)) == []


@pytest.mark.parametrize("name", LANGUAGES)
def test_each_built_in_function_names_an_operation(name):
    operations = {op for op in language_named(name).builtins.functions.values() if op[0] != "."}
    assert operations <= intrinsics._OPERATIONS.keys()
