"""After a deliberate change: `pytest tests/render --snapshot-update`, and read the diff."""

import pytest

from mcpscan import Report, __version__
from mcpscan.render.formats import render
from mcpscan.render.text import View
from support import reports


@pytest.mark.parametrize(
    "name", ["table", "markdown", "github", "dot", "mermaid", "sarif", "cyclonedx"]
)
def test_format(name, snapshot):
    text = render(reports.pull_request(), name, View()).decode()
    assert text.replace(f'"{__version__}"', '"VERSION"') == snapshot


def test_verbose_table(snapshot):
    assert render(reports.shop(), "table", View(verbose=True)).decode() == snapshot


@pytest.mark.parametrize("name", ["table", "markdown"])
def test_with_no_base(name, snapshot):
    assert render(reports.shop(), name, View()).decode() == snapshot


def test_empty_table(snapshot):
    assert render(Report(), "table", View()).decode() == snapshot
