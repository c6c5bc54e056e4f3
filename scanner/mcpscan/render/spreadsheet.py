"""CSV whose cells a spreadsheet shows, and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from mcpscan.render.text import visible

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA_START = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def safe_cell(value: object) -> str:
    """None is empty, a list is joined by commas, and a would-be formula gets a leading `'`."""
    if isinstance(value, tuple | list):
        value = ", ".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else _FORMULA_START.sub("'", visible(str(value)))


def to_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(safe_cell, row) for row in (header, *rows))
    return text.getvalue()
