"""Small programs whose values, paths or work grow without bound, and very large ones."""

import json

import pytest

from support.capped import Survived
from support.clients import CLIENTS, IDENTITY, QUOTED, URL, csharp, go, java, python, typescript

MANY = 3000
STDIO = "from mcp import StdioServerParameters as P, stdio_client\n"
AGENTS = "from agents import Agent\nfrom agents.mcp import MCPServerSse\n"
SERVER = f"MCPServerSse({{'url': {QUOTED}}})"
MULTI = "from langchain_mcp_adapters.client import MultiServerMCPClient\n"
TS_STDIO = 'import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";\n'


def lines(template, count):
    """In the template, # is the line's number and @ the next."""
    return "".join(
        template.replace("#", str(n)).replace("@", str(n + 1)) + "\n" for n in range(count)
    )


def with_arguments(statements, name="a60"):
    return f"{STDIO}{statements}stdio_client(P(command='uvx', args={name}))"


def alias_bomb():
    level = "a@: &a@ [" + ", ".join(["*a#"] * 9) + "]"
    return "a0: &a0 [x]\n" + lines(level, 30) + "servers: *a30\n"


# Each has no answer that fits in memory.
ENDLESS = {
    "text.py": python("s60", f"s0 = {QUOTED}\n" + lines("s@ = s# + s#", 60)),
    "augmented.py": python("s", f"s = {QUOTED}\n" + "s += s\n" * 60),
    "f_string.py": python("s60", f"s0 = {QUOTED}\n" + lines("s@ = f'{s#}{s#}'", 60)),
    "join.py": python("s60", f"s0 = {QUOTED}\n" + lines("s@ = ''.join([s#, s#])", 60)),
    "replace.py": python("s60", "s0 = 'aa'\n" + lines("s@ = s#.replace('a', s#)", 60)),
    "format.py": python("s60", f"s0 = {QUOTED}\n" + lines("s@ = '{0}{0}'.format(s#)", 60)),
    "list.py": with_arguments("a0 = ['x']\n" + lines("a@ = a# + a#", 60)),
    "spread.py": with_arguments("a0 = ['x']\n" + lines("a@ = [*a#, *a#]", 60)),
    "text.ts": typescript("s60", f"const s0 = {QUOTED};\n" + lines("const s@ = `${s#}${s#}`;", 60)),
    "spread.ts": f"{TS_STDIO}const a0 = ['x'];\n"
    + lines("const a@ = [...a#, ...a#];", 60)
    + "new StdioClientTransport({command: 'npx', args: a60});",
    "text.go": go("s60", f"s0 := {QUOTED}\n" + lines("s@ := s# + s#", 60)),
    "branches.py": python("s", f"s = {QUOTED}\n" + lines("if c#: s += '/a'\nelse: s += '/b'", 40)),
    "choices.py": python(QUOTED + lines(" + ('/a' if c# else '/b')", 40)),
    "branches.ts": typescript("s", f"let s = {QUOTED};\n" + lines("s += c# ? '/a' : '/b';", 40)),
    "branches.go": go(
        "s", f"s := {QUOTED}\n" + lines('if c# { s += "/a" } else { s += "/b" }', 40)
    ),
    "callers.py": python(
        "f0()", lines("def f#(): return f@() + '/a' if c# else f@() + '/b'", 12)
    ).replace("f12()", QUOTED),
}

# Each may be followed, left `dynamic` or stopped at a limit. It must end, and report its site.
AWKWARD = {
    "repeat.py": python(f"{QUOTED} * 10 ** 10 ** 10"),
    "repeat_list.py": with_arguments("", "['x'] * 99999999999"),
    "number.py": python(f"f'{URL}/{{n}}'", f"n = {'9' * 100_000}"),
    "hexadecimal.py": python(f"f'{URL}/{{n}}'", f"n = 0x{'f' * 100_000}"),
    "squares.py": python("str(n60)", "n0 = 99\n" + lines("n@ = n# * n#", 60)),
    "width.py": python("'%99999999999s' % 'a' + '{:99999999999}'.format('a') + f'{1:99999999999}'"),
    "range.py": python("u", f"for n in range(99999999999): u = f'{URL}/{{n}}'"),
    "arguments.py": with_arguments("a = []\n" + lines("if c#: a.append('-#')", 40), "a"),
    "extend.py": with_arguments("a = ['x']\n" + "a.extend(a)\n" * 60, "a"),
    "nested.py": with_arguments("a0 = ['x']\n" + lines("a@ = [a#, a#]", 60)),
    "dumps.py": python("json.dumps(a60)", "import json\na0 = 1\n" + lines("a@ = [a#, a#]", 60)),
    "maps.py": f"{MULTI}a0 = {{'s': {{'url': {QUOTED}}}}}\n"
    + lines("a@ = {**a#, **a#}", 60)
    + "MultiServerMCPClient(a60)",
    "holds_itself.py": f"{MULTI}a = {{}}\na['a'] = a\na['mcpServers'] = a\nMultiServerMCPClient(a)",
    "loops.py": python(
        "u",
        "t = 'a b c d e f'.split()\nu = ["
        + lines("x# +", 20)
        + "''"
        + lines(" for x# in t", 20)
        + "]",
    ),
    "recursion.py": python(
        "f(1)", "def f(n): return f(n + 1) + g(n)\ndef g(n): return f(n) or g(n)"
    ),
    "combinator.py": python("(lambda f: f(f))(lambda f: f(f))"),
    "own_base.py": python("A().u", "class A(B): pass\nclass B(A): u = A().u\nclass A(A): pass"),
    "own_property.py": python(
        "A().u", "class A:\n def __init__(s): s.a = A()\n @property\n def u(s): return s.a.u + s.u"
    ),
    "diamonds.py": python(
        "A60().u", "class A0: pass\n" + lines("class B#(A#): pass\nclass A@(B#, A#): pass", 60)
    ),
    "fan_in.py": "from mcp.client.sse import sse_client\ndef f0(u): sse_client(u)\n"
    + lines("def f@(u): f#(u); f#(u + '')", 40)
    + f"f40({QUOTED})",
    "agent_tree.py": f"{AGENTS}a0 = Agent('a', mcp_servers=[{SERVER}])\n"
    + lines("a@ = Agent('a@', handoffs=[a#, a#], tools=[a#.as_tool(), a#.as_tool()])", 60),
    "agent_ring.py": f"{AGENTS}a = Agent('a', mcp_servers=[{SERVER}], handoffs=[b])\n"
    "b = Agent('b', handoffs=[a])\na.handoffs.append(a)",
    "repeat.ts": typescript(f"{QUOTED}.repeat(1e12).padEnd(1e12) + Array(1e12).join('a')"),
    "own_base.ts": typescript(
        "new A().u", "class A extends B {}\nclass B extends A { u = this.u }"
    ),
    "own_value.ts": typescript("a.u", "const a = {...b, u: a.u}, b = {...a};"),
    "own_base.java": java(
        "new A().u", top="class A extends B { String u = v; }\nclass B extends A {}"
    ),
    "own_bean.java": java(
        "new A().u", top="class A { @Bean A a(A a) { return a; } @Inject A b; String u = b.u; }"
    ),
    "own_constructor.cs": csharp(
        "new A().U", after="class A { A() : this(1) {} A(int n) : this() {} string U => U; }"
    ),
    "own_type.go": go("a.U", "var a A", top="type A struct{ B }\ntype B struct{ *A }\ntype C = C"),
    "own_alias.go": go("C{}.U + a", top="type C D\ntype D C\nvar a = b\nvar b = a"),
    "width.go": go('fmt.Sprintf("%99999999999s%[1]*d", "a")', top='import "fmt"'),
}

# The same, but by sheer length. Each has the cap to itself.
LONG = {
    "chain.py": python(f"s{MANY}", f"s0 = {QUOTED}\n" + lines("s@ = s#", MANY)),
    "rebinding.py": python("s", f"s = {QUOTED}\n" + "if c: s = s.strip()\n" * MANY),
    "stores.py": python("d['u']", "d = {}\n" + lines(f"d['k#'] = d['u'] = {QUOTED}", MANY)),
    "subclasses.py": python(
        f"A{MANY}.u", f"class A0: u = {QUOTED}\n" + lines("class A@(A#): pass", MANY)
    ),
    "costly_sites.py": python(
        "s", "s = 'http://a'\n" + lines("if c#: s += '/#'", 8), "sse_client(s)\n" * MANY
    ),
    "long_sites.py": python(
        "s13", "s0 = 'http://a.example/a'\n" + lines("s@ = s# + s#", 13), "sse_client(s13)\n" * MANY
    ),
    "agents_by_servers.py": f"{AGENTS}s = [\n"
    + lines("MCPServerSse({'url': 'https://s#.example.com'}),", 400)
    + "]\n"
    + lines("Agent('a#', mcp_servers=s)", MANY),
}

NUMBERED = '"https://s#.example.com/sse"'
CROWDED = {
    "sites.py": python(after=lines(f"sse_client({NUMBERED})", MANY)),
    "one_variable.py": python(after=lines(f"u = {NUMBERED}\nsse_client(u)", MANY)),
    "functions.py": python(after=lines(f"def f#(u): sse_client(u)\nf#({NUMBERED})", MANY)),
    "agents.py": AGENTS
    + f"{SERVER}\n"
    + lines(f"Agent('a#', mcp_servers=[MCPServerSse({{'url': {NUMBERED}}})])", MANY),
    "sites.ts": typescript(
        after=lines(f"{{ const u = {NUMBERED}; new SSEClientTransport(u); }}", MANY)
    ),
    "sites.go": go(after=lines(f"_ = &mcp.SSEClientTransport{{Endpoint: {NUMBERED}}}", MANY)),
}


def apart(files):
    return {f"{name}/{name}": text for name, text in files.items()}


def test_endless_values_name_a_limit_and_keep_the_site(tmp_path):
    files = apart(ENDLESS)
    scan = Survived(tmp_path, files)
    assert {limit["path"] for limit in scan.limits} == scan.connected == set(files)


@pytest.mark.parametrize(
    "files", [apart(AWKWARD), *({path: text} for path, text in LONG.items())], ids=["short", *LONG]
)
def test_awkward_values_end_and_keep_the_site(tmp_path, files):
    scan = Survived(tmp_path, files)
    unresolved = {d["path"] for d in scan.diagnostics if d["code"] == "unresolved-client"}
    assert scan.connected | unresolved == set(files)
    assert scan.unread == {limit["path"] for limit in scan.limits}


@pytest.mark.parametrize("path", CROWDED)
def test_thousands_of_sites_are_all_found(tmp_path, path):
    scan = Survived(tmp_path, {path: CROWDED[path]})
    assert len(scan.identities) == MANY + 1


def test_a_site_among_thousands_of_statements_is_found(tmp_path):
    statements = 'v0 = ""\n' + lines("v@ = f(v#)", 20_000)
    declared = "var " + statements.strip().replace("\n", ";\nvar ") + ";"
    spelt = {"go": statements.replace("=", ":="), "java": declared, "cs": declared}
    files = {
        f"long.{suffix}": client(f'"{URL}/{suffix}" + v0', spelt.get(suffix, statements))
        for suffix, client in CLIENTS.items()
    }
    assert Survived(tmp_path, files).identities == {f"{IDENTITY}/{suffix}" for suffix in CLIENTS}


@pytest.mark.parametrize(("megabytes", "found"), [(1, True), (3.9, None), (5, False)])
def test_a_minified_line(tmp_path, megabytes, found):
    unit = "function a(b,c){return b?{d:[c,1]}:a(c)};"
    bundle = typescript(before=unit * int(megabytes * 1e6 / len(unit))).replace("\n", "")
    scan = Survived(tmp_path, {"bundle.js": bundle})
    assert (IDENTITY in scan.identities) != bool(scan.limits)
    assert found in (None, IDENTITY in scan.identities)


def test_an_alias_bomb_that_code_loads(tmp_path):
    loader = (
        f"{MULTI}import yaml\nMultiServerMCPClient(yaml.safe_load(open('bomb.yaml'))['servers'])"
    )
    scan = Survived(tmp_path, {"bot.py": loader, "bomb.yaml": alias_bomb()})
    assert scan.identities == {"dynamic"}
    assert scan.limits


def test_an_alias_bomb_in_a_string(tmp_path):
    loaded = f"yaml.safe_load({json.dumps(alias_bomb())})['servers']"
    scan = Survived(tmp_path, {"bot.py": f"{MULTI}import yaml\nMultiServerMCPClient({loaded})"})
    assert scan.identities == {"dynamic"}
