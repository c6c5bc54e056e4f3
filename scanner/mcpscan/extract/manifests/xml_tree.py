"""XML with the line of each element. A document type, and so any entity, is refused."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from mcpscan.documents.limits import MAX_DEPTH, too_deep
from mcpscan.model.diagnostics import Unreadable


@dataclass(eq=False)
class Element:
    name: str
    line: int = 1
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[Element] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def at(self, *names: str) -> Iterator[Element]:
        """The elements that a path of names leads to. `*` is any name."""
        for child in self.children:
            if names[0] in (child.name, "*"):
                yield from child.at(*names[1:]) if names[1:] else [child]

    def text_at(self, *names: str) -> str:
        return next((element.text for element in self.at(*names)), "")

    def below(self, name: str) -> Iterator[Element]:
        for child in self.children:
            yield from [child] if child.name == name else child.below(name)


def parse_xml(text: str) -> Element:
    """The root element. Raises Unreadable."""
    from xml.parsers import expat

    parser, path = expat.ParserCreate(), [Element("")]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(path) > MAX_DEPTH:
            raise too_deep(parser.CurrentLineNumber)
        path.append(Element(name, parser.CurrentLineNumber, attributes))
        path[-2].children.append(path[-1])

    def refuse(*_: object) -> None:
        message = "XML with a document type is not read"
        raise Unreadable("syntax-error", message, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.StartDoctypeDeclHandler = start, refuse
    parser.EndElementHandler = lambda _: path.pop()
    parser.CharacterDataHandler = lambda piece: path[-1].pieces.append(piece)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        message = f"not valid XML: {expat.ErrorString(error.code)}"
        raise Unreadable("syntax-error", message, error.lineno) from None
    return path[0].children[0]
