"""Text that makes a careless search quadratic, and repositories of many linked files."""

import pytest

from support.capped import Survived
from support.clients import CLIENTS, IDENTITY, QUOTED, code_cell, notebook, python, typescript

SIZE = 400_000
UNITS = {
    "py": [
        *("import ", "from a import (\n", "from a.", "import a,", "from a import b as ", " ", "\n"),
        *("sse_client ", "del sse_client, ", "class ", "'type': 'mcp', ", "mcpServers ", "\\\n"),
    ],
    "ts": [
        *("import ", "import {\n", "export * from ", "require(", "from '", "import a, ", " ", "\n"),
        *("SSEClientTransport as ", "type: 'mcp', ", "mcpServers ", ".callTool ", "export {"),
    ],
    "go": [
        "import (\n",
        'import "',
        "var (\n",
        "func ",
        "func (",
        "SSEClientTransport ",
        " ",
        "\n",
    ],
    "java": ["import ", "package a.", "class A ", "extends ", "a b(", "@A(", "public ", " ", "\n"],
    "cs": ["using ", "namespace a.", "class A ", "(this a", "new(", "[a] ", "public ", " ", "\n"],
}
# Searches of a file's bytes can't tell a comment from code, and the parser is quick with one.
COMMENTS = {"py": '"""\n{}\n"""', **dict.fromkeys(("ts", "go", "java", "cs"), "/*\n{}\n*/")}


def commented(suffix, unit):
    return CLIENTS[suffix](after=COMMENTS[suffix].format(unit * (SIZE // len(unit))))


@pytest.mark.parametrize("suffix", UNITS)
def test_a_repeated_phrase(tmp_path, suffix):
    files = {f"{n}/bot.{suffix}": commented(suffix, unit) for n, unit in enumerate(UNITS[suffix])}
    scan = Survived(tmp_path, files)
    assert set(files) - scan.connected - scan.unread == set()


def test_megabytes_of_a_key_that_a_rule_looks_for(tmp_path):
    text = typescript(after=COMMENTS["ts"].format("type: 'mcp', " * 1_500_000))
    assert Survived(tmp_path, {"bot.ts": text}).unread == {"bot.ts"}


def test_long_lines_in_a_notebook(tmp_path):
    lines = [unit * SIZE for unit in (" ", "a", "%")] + ["%%writefile " + ".py " * SIZE + "x"]
    files = {f"{n}.ipynb": notebook(code_cell(python()), code_cell(s)) for n, s in enumerate(lines)}
    assert Survived(tmp_path, files).identities == {IDENTITY}


FILES = 1500
LINKED = {
    "a chain of imports": lambda: {
        "bot.py": python("u", f"from m{FILES} import u"),
        "m0.py": f"u = {QUOTED}",
        **{f"m{n + 1}.py": f"from m{n} import u" for n in range(FILES)},
    },
    "a chain of exports": lambda: {
        "m0.ts": typescript("u", "export function connect(u) {", "}"),
        **{f"m{n + 1}.ts": f'export * from "./m{n}";' for n in range(FILES)},
        "bot.ts": f'import {{ connect }} from "./m{FILES}"; connect({QUOTED});',
    },
    "a helper with many callers": lambda: {
        "link.py": "from mcp.client.sse import sse_client\ndef connect(u): return sse_client(u)",
        **{f"m{n}.py": f"from link import connect\nconnect({QUOTED})" for n in range(FILES)},
    },
    "one large package": lambda: {
        "pkg/u.go": f"package main\nconst u = {QUOTED}",
        **{f"pkg/m{n}.go": CLIENTS["go"]("u").replace("main()", f"f{n}()") for n in range(FILES)},
    },
}


@pytest.mark.parametrize("kind", LINKED)
def test_many_linked_files_are_followed_or_left_unknown(tmp_path, kind):
    identities = Survived(tmp_path, LINKED[kind]()).identities
    assert identities
    assert identities <= {IDENTITY, "dynamic"}


@pytest.mark.parametrize("unit", ["{{ ", "{% ", "{{ if a }}", '{{ a }}\\"', "mcp", "["])
def test_a_repeated_phrase_in_a_config_template(tmp_path, unit):
    start = f"mcpServers:\n  a: {{url: {QUOTED}, timeout: {{{{ b }}}}}}\n# "
    scan = Survived(tmp_path, {"templates/a.yaml": start + unit * (SIZE // len(unit))})
    assert scan.connected | scan.unread == {"templates/a.yaml"}
