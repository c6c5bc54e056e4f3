"""Java's `.properties` files, as one flat map."""

import javaproperties

from mcpscan.documents.limits import MAX_NODES, too_many_nodes
from mcpscan.documents.lined import LinedDict, clean_text
from mcpscan.model.diagnostics import Unreadable

# Spring reads a comment like this as the start of another document.
_SEPARATORS = ("#---", "!---")


def read_properties(text: str, first_line: int) -> list[object]:
    documents, line = [LinedDict(first_line)], first_line
    try:
        for count, element in enumerate(javaproperties.parse(text)):
            if count > MAX_NODES:
                raise too_many_nodes(line)
            if isinstance(element, javaproperties.KeyValue):
                documents[-1].put(clean_text(element.key), _value(element.value), line)
            elif element.source.rstrip() in _SEPARATORS:
                documents.append(LinedDict(line))
            line += element.source.count("\n")
    except ValueError:
        raise Unreadable("syntax-error", "not a valid properties file", line) from None
    return [document for document in documents if document]


def _value(written: str) -> str:
    """People quote a value, though Java would keep the quotes."""
    text = clean_text(written).strip()
    is_quoted = text[:1] in ("'", '"') and text.find(text[0], 1) == len(text) - 1
    return text[1:-1] if is_quoted else text
