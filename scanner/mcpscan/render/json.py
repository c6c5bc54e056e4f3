"""The JSON report, and the writer that the other JSON formats share."""

import json
import re

from mcpscan.model.patterns import lazy_pattern
from mcpscan.render.text import INVISIBLE, View, visible
from mcpscan.report.report import Report

_BEYOND_ASCII = lazy_pattern("[^\x00-\x7e]")


def render_json(report: Report, view: View) -> str:
    return to_json(report.to_dict())


def to_json(data: object, indent: int | None = 2) -> str:
    """JSON that a terminal can show, and that holds no lone surrogate for a parser to refuse."""
    return _BEYOND_ASCII.sub(_escaped, json.dumps(data, indent=indent, ensure_ascii=False)) + "\n"


def _escaped(match: re.Match[str]) -> str:
    character = match[0]
    if "\ud800" <= character <= "\udfff":
        return json.dumps(visible(character))[1:-1]
    return json.dumps(character)[1:-1] if INVISIBLE.match(character) else character
