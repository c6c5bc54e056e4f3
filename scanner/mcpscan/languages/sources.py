"""From a source file's bytes to its module."""

from mcpscan.languages.go.lowering import GoLowering
from mcpscan.languages.javascript.statements import JavaScriptLowering
from mcpscan.languages.module import Module
from mcpscan.languages.parsing import Grammar, parse
from mcpscan.languages.python.notebook import Cell, code_cells
from mcpscan.languages.python.statements import PythonLowering
from mcpscan.tree.decoding import to_text, to_utf8

_LOWERINGS = {"python": PythonLowering, "javascript": JavaScriptLowering, "go": GoLowering}
_GRAMMARS: dict[str, Grammar] = {
    "py": "python",
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    "tsx": "tsx",
    "go": "go",
}


def read_module(path: str, language: str, data: bytes) -> Module:
    """Raises Unreadable."""
    suffix = path.rpartition(".")[2].lower()
    if suffix == "ipynb":
        module = _notebook(path, code_cells(to_text(data)))
    else:
        source, grammar = to_utf8(data), _GRAMMARS[suffix]
        module = Module(path, language, grammar, source, parse(source, grammar))
    _LOWERINGS[language](module)
    return module


def _notebook(path: str, cells: list[Cell]) -> Module:
    source = b"".join(cell.code for cell in cells)
    tree = parse(source, "python")
    if tree.root_node.has_error:
        # A half-typed cell would swallow those after it, so it goes last.
        cells = sorted(cells, key=lambda cell: parse(cell.code, "python").root_node.has_error)
        source = b"".join(cell.code for cell in cells)
        tree = parse(source, "python")
    return Module(path, "python", "python", source, tree, [n for cell in cells for n in cell.lines])
