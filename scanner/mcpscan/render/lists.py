"""Labelled lists on a page, as the terminal's formats all set them."""

from mcpscan.render.page import Page, Span

SEVERITY_STYLES = {"critical": "bold red", "high": "red", "medium": "yellow"}
_LABEL_WIDTH = 12


def some(values: list[str], limit: int | None) -> list[str]:
    if limit is None or len(values) <= limit + 1:
        return values
    return [*values[:limit], f"and {len(values) - limit:,} more"]


def labelled(
    page: Page, label: str, values: list[str], indent: int = 4, *, whole: bool = False
) -> None:
    if values:
        spans = Span(label.ljust(_LABEL_WIDTH), "dim"), Span(", ".join(values), whole=whole)
        page.flow(*spans, indent=indent, hang=_LABEL_WIDTH)


def labelled_lines(
    page: Page, label: str, values: list[str], indent: int = 4, *, whole: bool = False
) -> None:
    for number, value in enumerate(values):
        labelled(page, "" if number else label, [value], indent, whole=whole)
