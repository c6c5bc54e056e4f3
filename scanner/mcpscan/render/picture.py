"""SVG and PNG, drawn by Graphviz."""

import subprocess

from mcpscan.model.errors import McpscanError
from mcpscan.render.dot import render_dot
from mcpscan.render.text import View
from mcpscan.report.report import Report
from mcpscan.tree.programs import installed_program

_TIME_LIMIT = 120


def render_svg(report: Report, view: View) -> bytes:
    return _drawn(render_dot(report, view), "svg")


def render_png(report: Report, view: View) -> bytes:
    return _drawn(render_dot(report, view), "png")


def dot_program() -> str:
    program = installed_program("dot")
    if program is None:
        raise McpscanError("SVG and PNG need Graphviz's `dot` on the PATH; .dot and .html do not")
    return program


def _drawn(source: str, kind: str) -> bytes:
    command = [dot_program(), f"-T{kind}"]
    try:
        run = subprocess.run(
            command, input=source.encode(), capture_output=True, timeout=_TIME_LIMIT
        )
    except subprocess.TimeoutExpired:
        raise McpscanError(f"Graphviz took over {_TIME_LIMIT} s; try -o FILE.html") from None
    if run.returncode or not run.stdout:
        raise McpscanError(f"Graphviz could not draw the graph (exit {run.returncode})")
    return run.stdout
