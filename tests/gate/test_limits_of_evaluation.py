"""A file that was not followed to its end may be edited, but no server may slip through it."""

import pytest

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.report.diff import diff
from mcpscan.report.report import Report
from mcpscan.tree.base import MemoryTree
from mcpscan.tree.history import History

CUT = Report(diagnostics=(Diagnostic("not-followed", "lib/wrap.py", 1, "past a limit"),))
BASE = {
    "lib/wrap.py": "def make(url): ...\n",
    "a.py": 'from lib import wrap\nA = "https://a.example"',
}


@pytest.mark.parametrize(
    ("change", "stopped"),
    [
        ({"lib/wrap.py": "def make(url):\n    log(url)\n"}, []),
        ({"a.py": "", "b.py": BASE["a.py"].replace('"', "'")}, []),
        ({"b.py": '# We wrap it.\nDOCS = "https://b.example"'}, []),
        ({"lib/wrap.py": 'def make(url="https://b.example"): ...\n'}, [("lib/wrap.py", 1)]),
        ({"b.py": 'from lib.wrap import make\nmake("https://b.example")'}, [("b.py", 2)]),
        ({"a.py": BASE["a.py"] + '\nwrap.make(["uvx", "other"])'}, [("a.py", 3)]),
    ],
    ids=["edit", "move", "unrelated", "default", "new caller", "command"],
)
def test_only_a_new_address_or_command_stops(change, stopped):
    difference = diff(CUT, CUT, History(MemoryTree(BASE), MemoryTree(BASE | change)))
    assert [(found.path, found.line) for found in difference.unjudged.unread] == stopped
    assert ("lib/wrap.py" in difference.changes.unjudged) == ("lib/wrap.py" in change)
