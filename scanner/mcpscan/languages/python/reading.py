"""From a Python file's or a notebook's bytes to its module."""

from functools import cached_property

from mcpscan.languages.module import Module
from mcpscan.languages.parsing import Grammar, Parsed, parse_once
from mcpscan.languages.python import scoping
from mcpscan.languages.python.notebook import Cell, code_cells
from mcpscan.languages.python.statements import PythonLowering
from mcpscan.tree.decoding import to_text, to_utf8

_GRAMMAR = Grammar(
    "python",
    "python",
    # The default of a type parameter: `class A[T = int]`.
    stumbles=((rb"(?:class|def|type) \w+\[(?:[^\]=\n]*)( *=[^,\]\[\n]*(?:\[[^\]\n]*\])?)", b" "),),
    counts_indents=True,
)


class PythonModule(Module):
    def is_rebound(self, name: str, at: int) -> bool:
        if name not in self._doubtful:
            self._doubtful[name] = scoping.is_doubtful(self, name)
        names = self._imported_names if self._doubtful[name] else None
        return names is not None and at in names and not names[at]

    @property
    def declares_globals(self) -> bool:
        return bool(self.offsets("global"))

    def is_valid(self) -> bool | None:
        return scoping.is_valid(self)

    @cached_property
    def _doubtful(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _imported_names(self) -> dict[int, frozenset[str]] | None:
        return scoping.imported_names(self)


def read(path: str, data: bytes) -> Module:
    if path.lower().endswith(".ipynb"):
        module = _notebook(path, code_cells(to_text(data)))
    else:
        module = PythonModule(path, parse_once(to_utf8(data), _GRAMMAR))
    PythonLowering(module)
    return module


def _notebook(path: str, cells: list[Cell]) -> Module:
    parsed = _together(cells)
    if parsed.tree.root_node.has_error:
        # A half-typed cell would swallow those after it, so it goes last.
        cells = sorted(cells, key=lambda cell: _together([cell]).tree.root_node.has_error)
        parsed = _together(cells)
    return PythonModule(path, parsed, [line for cell in cells for line in cell.lines])


def _together(cells: list[Cell]) -> Parsed:
    return parse_once(b"".join(cell.code for cell in cells), _GRAMMAR)
