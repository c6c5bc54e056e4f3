"""The table of output formats. A format's module is imported only when it is asked for."""

from importlib import import_module
from typing import NamedTuple

from mcpscan.model.errors import McpscanError
from mcpscan.render.text import View
from mcpscan.report.report import Report


class Format(NamedTuple):
    # Has `render_<format>(report, view)`, which returns text or bytes.
    module: str
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "table": Format("table"),
    "summary": Format("overview"),
    "json": Format("json", (".json",)),
    "csv": Format("routes", (".csv",)),
    "sarif": Format("sarif", (".sarif", ".sarif.json")),
    "markdown": Format("markdown", (".md",)),
    "html": Format("html", (".html",)),
    "github": Format("github"),
    "cyclonedx": Format("cyclonedx", (".cdx.json",)),
    "mermaid": Format("mermaid", (".mmd",)),
    "graphml": Format("graphml", (".graphml",)),
    "dot": Format("dot", (".dot",)),
    "svg": Format("picture", (".svg",)),
    "png": Format("picture", (".png",)),
}


def render(report: Report, name: str, view: View) -> bytes:
    module = import_module(f"mcpscan.render.{FORMATS[name].module}")
    rendered: str | bytes = getattr(module, f"render_{name}")(report, view)
    return rendered.encode() if isinstance(rendered, str) else rendered


def format_of_file(path: str) -> str:
    """The format that the file's longest known suffix names."""
    names = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes}
    matching = [suffix for suffix in names if path.lower().endswith(suffix)]
    if not matching:
        raise McpscanError(f"{path}: the name must end in one of {' '.join(names)}")
    return names[max(matching, key=len)]


def check_available(name: str) -> None:
    if FORMATS[name].module == "picture":
        from mcpscan.render.picture import dot_program

        dot_program()
