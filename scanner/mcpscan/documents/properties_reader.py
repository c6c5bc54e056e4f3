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
                documents[-1].put(clean_text(element.key), clean_text(element.value).strip(), line)
            elif element.source.rstrip() in _SEPARATORS:
                documents.append(LinedDict(line))
            line += element.source.count("\n")
    except ValueError:
        raise Unreadable("syntax-error", "not a valid properties file", line) from None
    return [document for document in documents if document]
