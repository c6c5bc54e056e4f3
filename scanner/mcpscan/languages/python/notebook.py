"""A notebook's code cells as Python. Outputs are not read."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcpscan.model.diagnostics import Unreadable

_SOURCE_KEY = re.compile(r'"source"\s*:\s*')
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_MAGIC = re.compile(r"([ \t]*)(?:\w+\s*=\s*)?(?:!(?!=)|%{1,2}[A-Za-z]|\?|(?:pip|uv) [a-z]+ )")
_PYTHON_CELL_MAGIC = re.compile(r"%%(?:time|timeit|capture|prun|writefile .*\.py\s*$)")


class Cell(NamedTuple):
    code: bytes
    # For each line of the code, the line of the notebook file that holds it.
    lines: list[int]


def code_cells(text: str) -> list[Cell]:
    try:
        cells = json.loads(text)["cells"]
        if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
            raise TypeError
        written = [(cell["source"], cell["cell_type"]) for cell in cells if "source" in cell]
        return list(_located(text, written))
    except RecursionError:
        raise Unreadable("limit", "nested deeper than the nesting limit for JSON") from None
    except (ValueError, KeyError, TypeError):
        raise Unreadable("syntax-error", "not a valid notebook") from None


def _located(text: str, cells: list[tuple[Any, str]]) -> Iterator[Cell]:
    decoder, keys = json.JSONDecoder(), _SOURCE_KEY.finditer(text)
    counted, number = 0, 1
    for source, kind in cells:
        at = next(
            (k.end() for k in keys if decoder.raw_decode(text, k.end())[0] == source), counted
        )
        pieces = [source] if isinstance(source, str) else source
        if kind != "code":
            continue
        numbers: list[int] = []
        for piece, string in zip(pieces, _STRING.finditer(text, at), strict=False):
            number += text.count("\n", counted, string.start())
            counted = string.start()
            numbers += [number] * str.count(piece, "\n")
        lines = "".join(pieces).replace("\r", "").split("\n")
        numbers += [number] * (len(lines) - len(numbers))
        code = "".join(line + "\n" for line in _without_magics(lines))
        yield Cell(code.encode("utf-8", "replace"), numbers)


def _without_magics(lines: list[str]) -> Iterator[str]:
    first = next((line for line in lines if line.strip()), "")
    foreign = first.startswith("%%") and not _PYTHON_CELL_MAGIC.match(first)
    continued = False
    for line in lines:
        magic = _MAGIC.match(line)
        yield "" if foreign or continued else f"{magic[1]}pass" if magic else line
        continued = (continued or magic is not None) and line.endswith("\\")
