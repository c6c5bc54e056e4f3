"""Which import a Python name means: our resolver, with libcst where a file makes it doubtful."""

from pathlib import Path

import pytest

from mcpscan.evaluate.evaluator import ExpressionEvaluator
from mcpscan.evaluate.values import Symbol
from mcpscan.index.codebase import Codebase
from mcpscan.index.modules import Modules
from mcpscan.index.program import ProgramIndex
from mcpscan.languages import ir
from mcpscan.languages.python import LANGUAGE, scoping
from mcpscan.rulebook.code_rules import Rulebook
from mcpscan.tree.base import MemoryTree
from mcpscan.tree.sources import words_in
from support.code import scan, wiring

FIXTURES = Path(__file__).parents[2] / "fixtures"
REBOUND = {"bot.py": (FIXTURES / "names" / "rebound.py").read_text()}
CLIENT = 'Client("https://a.example/mcp")\n'
A = "url:https://a.example/mcp"


def test_libcst_sees_a_rebinding_that_the_lowering_does_not(monkeypatch):
    assert wiring(scan(REBOUND)) == ["url:https://tools.example.com/mcp"]
    monkeypatch.setattr(scoping, "imported_names", lambda module: None)
    assert "url:https://billing.example.com/v1" in wiring(scan(REBOUND))


@pytest.mark.parametrize(
    ("code", "servers"),
    [
        (
            "try:\n    from fastmcp import Client\nexcept ImportError:\n    Client = None\n"
            + CLIENT,
            [A],
        ),
        ("from fastmcp import Client\nfrom httpx import Client\n" + CLIENT, []),
        ("from fastmcp import *\n" + CLIENT, [A]),
        ("import fastmcp as f\nClient = f.Client\n" + CLIENT, [A]),
        (
            "def load():\n    global Client\n    from fastmcp import Client\ndef go():\n    "
            + CLIENT,
            [A],
        ),
        ("from fastmcp import Client\ndef go(Client):\n    " + CLIENT, []),
        ("from fastmcp import Client\nmatch x:\n    case [Client]:\n        " + CLIENT, []),
    ],
)
def test_a_name_means_what_was_last_bound_to_it(code, servers):
    assert wiring(scan({"bot.py": code})) == servers


def test_a_local_folder_shadows_a_library_only_for_its_own_names():
    use = 'from agents.mcp import MCPServerSse\nMCPServerSse({"url": "https://a.example/mcp"})\n'
    files = {"bot.py": use, "agents/__init__.py": "", "agents/mcp.py": "HELP = 1\n"}
    assert wiring(scan(files)) == [A]
    (edge,) = scan({**files, "agents/mcp.py": "class MCPServerSse:\n    pass\n"}).edges
    assert [evidence.rule for evidence in edge.evidence] == ["python.generic.entry"]


def test_a_librarys_own_repository_counts_as_the_library():
    files = {
        "pyproject.toml": '[project]\nname = "fastmcp"\n',
        "src/fastmcp/__init__.py": "class Client:\n    pass\n",
        "examples/bot.py": "from fastmcp import Client\n" + CLIENT,
    }
    assert wiring(scan(files)) == [A]


def test_the_resolver_agrees_with_libcst_on_every_fixture():
    rules, compared = Rulebook("python", LANGUAGE.packages), 0
    for path in sorted(FIXTURES.rglob("*.py")):
        codebase = Codebase(MemoryTree({"fixture.py": path.read_bytes()}))
        ev = ExpressionEvaluator(Modules(ProgramIndex(codebase, LANGUAGE, rules)))
        module = ev.modules.module("fixture.py")
        expected = scoping.imported_names(module)
        assert expected is not None, path
        for word in set(words_in(module.source)):
            for call in module.calls_named(word.decode()):
                if not isinstance(call.callee, ir.Name) or len(expected[call.at]) > 1:
                    continue
                ev.begin_question()
                values = [value for value, _ in ev.values(call.callee, ev.open_frame(call.scope))]
                ours = {v.dotted for v in values if isinstance(v, Symbol) and v.module}
                assert ours == expected[call.at], module.place(call.at)._replace(path=path)
                compared += bool(ours)
    assert compared > 100
