"""Lines of a fixed width. Whatever is put on them is made visible first, and is never cut."""

from collections.abc import Iterator
from typing import NamedTuple

from mcpscan.model.patterns import lazy_pattern
from mcpscan.render.text import View, place, visible

_PATH_AND_LINE = lazy_pattern(r"(?!\S*://)\S+:[0-9]+[),.;]* ?")


class Span(NamedTuple):
    text: str
    # In rich's notation.
    style: str = ""
    # It stays on one line, even if that makes the line too long.
    whole: bool = False


def located(path: str, line: int | None, style: str = "") -> Span:
    """A `path:line` that is never wrapped, so that it can be clicked or copied."""
    return Span(place(path, line), style, whole=True)


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


class Page:
    def __init__(self, view: View) -> None:
        self.width = view.width
        self._colour = view.colour
        self._lines: list[str] = []

    def text(self) -> str:
        return "\n".join(self._lines).strip("\n") + "\n"

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def flow(
        self, *spans: Span, indent: int = 0, hang: int = 0, columns: tuple[Span, ...] = ()
    ) -> None:
        """Wraps the spans, further in by `hang` after the first line, then adds right columns."""
        line, used, margin = " " * indent, indent, indent
        for span in spans:
            text, room = visible(span.text), self.width - indent - hang
            for piece in [text] if span.whole else self._pieces(text, room):
                if used > margin and used + cells(piece.rstrip()) > self.width:
                    self._add(line)
                    used = margin = indent + hang
                    line = " " * margin
                line += self._styled(Span(piece, span.style))
                used += cells(piece)
        if columns:
            start = self.width - sum(cells(column.text) for column in columns)
            if used >= start:
                self._add(line)
                line, used = "", 0
            line += " " * (start - used) + "".join(map(self._styled, columns))
        self._add(line)

    def unwrapped(self, line: str, indent: int) -> None:
        """For code, whose meaning a break could change."""
        self._add(" " * indent + visible(line))

    def _add(self, line: str) -> None:
        line = line.rstrip()
        # A CI runner obeys a line of its log that starts with `::`.
        if line.lstrip().startswith("::"):
            line = line.replace("::", ": :", 1)
        self._lines.append(line)

    def _pieces(self, text: str, room: int) -> Iterator[str]:
        """Words with their spaces. One that no line holds breaks after a slash, or anywhere."""
        *words, last = text.split(" ")
        for word in [*(f"{word} " for word in words), last]:
            while cells(word.rstrip()) > room and not _PATH_AND_LINE.fullmatch(word):
                end = room
                while end > 1 and cells(word[:end]) > room:
                    end -= 1
                end = word.rfind("/", room // 2, end) + 1 or end
                yield word[:end]
                word = word[end:]
            yield word

    def _styled(self, span: Span) -> str:
        word = span.text.strip()
        if not (self._colour and span.style and word):
            return span.text
        from rich.style import Style

        return span.text.replace(word, Style.parse(span.style).render(word), 1)
