import re

import pytest
from rich.cells import cell_len

from mcpscan.render.table import render_table
from mcpscan.render.text import View
from support import reports


@pytest.mark.parametrize("width", [40, 80, 120])
@pytest.mark.parametrize("name", ["x" * 300, "deep/" * 40 + "end", "語" * 90, "some words " * 20])
def test_long_names_wrap_and_lose_nothing(name, width):
    table = render_table(reports.named(name), View(verbose=True, width=width))
    places = [f"{name}:{line}" for line in (1, 2)]
    wrapped = [line for line in table.splitlines() if not any(p in line for p in places)]
    assert max(map(cell_len, wrapped)) <= width
    assert table.count(places[0]) == len(re.findall(r":1\b", table)) > 0
    assert "".join(f"{name}(".split()) in "".join(table.split())


def test_colour_changes_nothing_but_colour():
    plain = render_table(reports.pull_request(), View())
    coloured = render_table(reports.pull_request(), View(colour=True))
    assert coloured != plain
    assert re.sub(r"\x1b\[[0-9;]*m", "", coloured) == plain


def test_test_code_and_low_findings_are_counted_until_asked_for():
    brief, verbose = (render_table(reports.shop(), View(verbose=on)) for on in (False, True))
    for text in (reports.STUB, "[remote-server]"):
        assert text not in brief
        assert text in verbose
    assert "1 connection in test code" in " ".join(brief.split())
    assert "1 low" in brief
