"""JSON that stands inside a string: an action's input, a here-document, a quoted argument."""

from collections.abc import Iterator

from mcpscan.documents.json_reader import read_leading_json
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern

_START = lazy_pattern(r'\{\s*+(\\?)"')
_ESCAPED = lazy_pattern(r'\\(["\\$])')
_MAX_STARTS = 100


def json_objects(text: str, first_line: int) -> Iterator[object]:
    """Each outermost object that parses. Raises Unreadable past a limit."""
    position = 0
    for _ in range(_MAX_STARTS):
        start = _START.search(text, position)
        if start is None:
            return
        rest = text[start.start() :]
        line = first_line + text.count("\n", 0, start.start())
        # Inside a shell's double quotes, the JSON's own are escaped.
        document, length = read_leading_json(_ESCAPED.sub(r"\1", rest) if start[1] else rest, line)
        position = max(start.end(), start.start() + length)
        if document is not None:
            yield document
    message = f"a string holds more than the limit of {_MAX_STARTS} JSON objects"
    raise Unreadable("limit", message, first_line)
