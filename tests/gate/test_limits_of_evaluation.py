"""A file that was not followed to its end may be edited, but no server may slip through it."""

from dataclasses import replace

import pytest

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import Agent, Edge, Evidence, Server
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


def connected(*links):
    """Each is an agent's id, an identity and the file of its site."""
    agents = {a: Agent(a, a, a.partition(":")[0], None, a, "a.py", 1) for a, _, _ in links}
    servers = {s: Server(s, s.partition("@")[0], s) for _, s, _ in links}
    edges = [
        Edge(agent, server, 95, ("code_scan",), (), (Evidence("code_scan", "rule", path, 1),))
        for agent, server, path in links
    ]
    return replace(
        CUT, agents=tuple(agents.values()), servers=tuple(servers.values()), edges=tuple(edges)
    )


@pytest.mark.parametrize(
    ("link", "is_added"),
    [
        (("program:lib", "npm:known", "lib/wrap.py"), False),
        (("program:lib", "npm:other", "lib/wrap.py"), True),
        (("program:lib", "npm:known", "a.py"), True),
        (("declared:new", "npm:known", "lib/wrap.py"), True),
        (("program:lib", "dynamic@a", "a.py"), False),
        (("program:lib", "dynamic@b", "b.py"), True),
    ],
)
def test_what_evaluation_only_now_reaches_is_no_addition(link, is_added):
    old = ("program:lib", "npm:first", "lib/wrap.py"), ("declared:old", "npm:known", "a.py")
    history = History(MemoryTree(BASE), MemoryTree(BASE | {"b.py": "edited"}))
    changes = diff(connected(*old), connected(*old, link), history).changes
    assert (bool(changes.added), bool(changes.unjudged)) == (is_added, not is_added)
