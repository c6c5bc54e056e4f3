"""What must hold for any bytes. tests/fuzz/ searches for exceptions, and tests replay its finds."""

import json

from mcpscan.documents import parse_documents
from mcpscan.documents.lined import plain_number
from mcpscan.identity.naming import describe_server
from mcpscan.identity.seal import reseal, reseal_identity, seal_name
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.records import Evidence
from mcpscan.model.text import ROOT, WITHHELD, hole
from mcpscan.render.formats import render
from mcpscan.render.text import View
from mcpscan.scanning.pipeline import scan_tree
from mcpscan.scanning.settings import Settings
from mcpscan.tree.base import MemoryTree
from support.launches import sealed

SUFFIXES = ("py", "ts", "go", "js", "tsx", "ipynb", "java", "cs")
SCRIPT_FILES = ("a.sh", "Dockerfile", "Makefile", "a.yaml", "devcontainer.json")
DEPLOYMENT_FILES = ("compose.yaml", "desk/Dockerfile", "chart/templates/a.yaml", "values.yaml")
UNREAD_SUFFIXES = ("rs", "rb", "nix", "lua", "el", "bat")
_MARKERS = str.maketrans({"\x01": ROOT, "\x02": WITHHELD, "\x03": hole("x")})


def source(data):
    """The first byte picks the language."""
    path = f"bot.{SUFFIXES[data[0] % len(SUFFIXES)]}" if data else "bot.py"
    _scanned_without_fault({path: data[1:]})


def _scanned_without_fault(files):
    report = scan_tree(MemoryTree(files), Settings())
    assert [d for d in report.diagnostics if d.code == "internal-error"] == []
    assert json.loads(render(report, "json", View()))


def script(data):
    """The first byte picks the kind of file. The comment makes sure that it is read."""
    path = SCRIPT_FILES[data[0] % len(SCRIPT_FILES)] if data else "a.sh"
    _scanned_without_fault({path: data[1:] + b"\n# mcp add\n"})


def deployment(data):
    """The first byte picks the kind of file, beside a config that waits for a variable."""
    path = DEPLOYMENT_FILES[data[0] % len(DEPLOYMENT_FILES)] if data else "Dockerfile"
    files = {
        "desk/.mcp.json": '{"mcpServers": {"n": {"url": "${TOOLS}"}}}',
        "chart/Chart.yaml": "",
        "chart/values.yaml": "url: http://tools # TOOLS",
    }
    _scanned_without_fault(files | {path: data[1:]})


def unread(data):
    """The first byte picks a language that has no front end."""
    suffix = UNREAD_SUFFIXES[data[0] % len(UNREAD_SUFFIXES)] if data else "rs"
    _scanned_without_fault({f"a.{suffix}": data[1:] + b" mcp"})


def jsonc(data):
    """It reads whatever the standard parser does, and to the same value."""
    try:
        documents = parse_documents("a.json", data)
    except Unreadable as error:
        documents = error.code
    try:
        numbers = dict.fromkeys(("parse_int", "parse_float", "parse_constant"), plain_number)
        expected = [json.loads(data.decode("ascii"), **numbers)]
    except (ValueError, RecursionError):
        return
    assert documents != "syntax-error"
    # The reader replaces escapes that would forge a hole, or half a surrogate pair.
    assert documents in (expected, "limit") or b"\\u" in data


def _words(data, count):
    """Lines of text, of which there are at least `count`."""
    words = data.decode("utf-8", "replace").translate(_MARKERS).split("\n")
    return words + [""] * (count - len(words))


def identity(data):
    """A URL, a working folder, a command and its arguments."""
    url, cwd, command, *args = _words(data, 3)
    sighting = sealed(command or None, *args, url=url, cwd=cwd, files=["server.py", "src/a.js"])
    evidence = sighting.evidence
    assert reseal(evidence) == evidence
    assert reseal_identity(sighting.identity) == sighting.identity
    assert (sighting.identity == "dynamic") == (sighting.reason is not None)
    shown = [sighting.identity, sighting.reason, evidence.url, evidence.command, *evidence.args]
    assert "".join(filter(None, shown)).isprintable()
    assert describe_server(sighting.identity, None).name


def seal(data):
    """A name or identity, a URL, a command and its arguments, as a stranger's report has them."""
    name, url, command, *args = _words(data, 3)
    for sealer in (seal_name, reseal_identity):
        assert sealer(sealer(name)) == sealer(name)
        assert sealer(name).isprintable()
    fields = {"url": url, "registry": url, "command": command, "args": tuple(args)}
    names = {"env_var_names": (name,), "allowed_tools": (name,), "version": name, "bridge": name}
    once = reseal(Evidence("code_scan", "test", "bot.py", 1, **fields, **names))
    assert reseal(once) == once
    # Whatever surrounds it, a query is dropped.
    if "tulip" not in url.lower():
        assert "tulip" not in reseal_identity(f"url:{url}?k=tulip")


CHECKS = {
    check.__name__: check for check in (source, script, deployment, unread, jsonc, identity, seal)
}
