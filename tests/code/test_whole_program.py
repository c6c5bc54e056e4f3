"""Values that cross files in ways that no import spells out, in each language."""

import pytest

from support.code import edge_to, scan, wiring

URL = "https://a.example.com/sse"
A = f"url:{URL}"
PYTHON = "from mcp.client.sse import sse_client\n"
NODE = 'import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";\n'
GO_MOD = {"go.mod": "module example.com/app\n"}


def go(package, body, *imports):
    return f"package {package}\n" + "".join(f'import "{path}"\n' for path in imports) + body


MCP_GO = "github.com/mark3labs/mcp-go/client"
PROGRAMS = {
    "injected-py": {
        "manager.py": PYTHON
        + "class Manager:\n    def open(self, url):\n        return sse_client(url)\n",
        "service.py": f"class Service:\n    def __init__(self, m):\n        self.m = m\n    def start(self):\n        self.m.open('{URL}')\n",
        "main.py": "from manager import Manager\nfrom service import Service\nService(Manager()).start()\n",
    },
    "injected-ts": {
        "manager.ts": NODE
        + "export class Manager { open(url) { return new SSEClientTransport(new URL(url)); } }",
        "service.ts": f"export class Service {{ constructor(private m) {{}} start() {{ this.m.open('{URL}'); }} }}",
        "main.ts": "import { Manager } from './manager'; import { Service } from './service'; new Service(new Manager()).start();",
    },
    "injected-by-interface-ts": {
        "opener.ts": "export interface Opener { open(url: string): unknown }",
        "manager.ts": NODE
        + "import { Opener } from './opener';\nexport class Manager implements Opener { open(url) { return new SSEClientTransport(new URL(url)); } }",
        "service.ts": f"import {{ Opener }} from './opener';\nexport class Service {{ constructor(private m: Opener) {{}} start() {{ this.m.open('{URL}'); }} }}",
        "main.ts": "import { Manager } from './manager'; import { Service } from './service'; container.register([Manager, Service]);",
    },
    "injected-by-interface-go": {
        **GO_MOD,
        "manager/m.go": go(
            "manager",
            "type M struct{}\nfunc (m *M) Open(url string) { client.NewSSEMCPClient(url) }\n",
            MCP_GO,
        ),
        "service/s.go": go(
            "service",
            f'type Opener interface {{ Open(url string) }}\ntype S struct {{ O Opener }}\nfunc (s *S) Start() {{ s.O.Open("{URL}") }}\n',
        ),
        "main.go": go(
            "main",
            "func main() { (&service.S{O: &manager.M{}}).Start() }\n",
            "example.com/app/manager",
            "example.com/app/service",
        ),
    },
    "registry-py": {
        "reg.py": "SERVERS = []\n",
        "plug.py": f"import reg\nreg.SERVERS.append('{URL}')\n",
        "main.py": PYTHON
        + "import plug\nfrom reg import SERVERS\nfor url in SERVERS:\n    sse_client(url)\n",
    },
    "registry-ts": {
        "reg.ts": "export const SERVERS = new Map();",
        "plug.ts": f"import {{ SERVERS as all }} from './reg'; all.set('a', '{URL}');",
        "main.ts": NODE
        + "import './plug'; import { SERVERS } from './reg';\nfor (const url of SERVERS.values()) new SSEClientTransport(new URL(url));",
    },
    "registry-commonjs": {
        "reg.js": "exports.SERVERS = {};",
        "plug.js": f"const {{ SERVERS }} = require('./reg'); SERVERS.a = '{URL}';",
        "main.js": NODE
        + "const { SERVERS } = require('./reg');\nObject.values(SERVERS).forEach((url) => new SSEClientTransport(new URL(url)));",
    },
    "registry-go": {
        **GO_MOD,
        "reg/r.go": go("reg", "var Servers = map[string]string{}\n"),
        "plug/p.go": go(
            "plug", f'func init() {{ reg.Servers["a"] = "{URL}" }}\n', "example.com/app/reg"
        ),
        "main.go": go(
            "main",
            "func main() { for _, url := range reg.Servers { client.NewSSEMCPClient(url) } }\n",
            "example.com/app/reg",
            MCP_GO,
        ),
    },
    "table-py": {
        "open.py": PYTHON + "OPEN = {'sse': lambda url: sse_client(url)}\n",
        "main.py": f"from open import OPEN\ndef go(kind):\n    opener = OPEN.get(kind)\n    opener('{URL}')\n",
    },
    "table-of-classes-py": {
        "a.py": PYTHON
        + f"class Sse:\n    def __init__(self, url):\n        sse_client(url)\nKINDS = {{'sse': Sse}}\nKINDS['sse']('{URL}')\n",
    },
    "table-of-library-calls-py": {
        "a.py": PYTHON + f"OPEN = {{'sse': sse_client}}\nOPEN['sse']('{URL}')\n"
    },
    "table-ts": {
        "a.ts": NODE
        + f"function sse(url) {{ return new SSEClientTransport(new URL(url)); }}\nconst OPEN = {{ sse }};\nOPEN['sse']('{URL}');",
    },
    "table-go": {
        "a.go": go(
            "main",
            f'func sse(url string) {{ client.NewSSEMCPClient(url) }}\nvar open = map[string]func(string){{"sse": sse}}\nfunc main() {{ open["sse"]("{URL}") }}\n',
            MCP_GO,
        ),
    },
    "callback-py": {
        "run.py": f"def run(connect):\n    connect('{URL}')\n",
        "main.py": PYTHON + "from run import run\ndef sse(url):\n    sse_client(url)\nrun(sse)\n",
    },
    "override-py": {
        "base.py": PYTHON
        + "class Base:\n    def url(self):\n        raise NotImplementedError\n    def open(self):\n        sse_client(self.url())\n",
        "one.py": f"from base import Base\nclass One(Base):\n    def url(self):\n        return '{URL}'\n",
    },
    "override-is-called-by-its-base-py": {
        "base.py": f"class Base:\n    def start(self):\n        self.open('{URL}')\n    def open(self, url):\n        return None\n",
        "one.py": PYTHON
        + "from base import Base\nclass One(Base):\n    def open(self, url):\n        sse_client(url)\n",
    },
    "override-ts": {
        "base.ts": NODE
        + "export abstract class Base { abstract url(): string; open() { new SSEClientTransport(new URL(this.url())); } }",
        "one.ts": f"import {{ Base }} from './base';\nexport class One extends Base {{ url() {{ return '{URL}'; }} }}",
    },
    "star-re-export-py": {
        "clients.py": "from fastmcp import *\n",
        "main.py": f"# mcp\nfrom clients import Client\nClient('{URL}')\n",
    },
    "many-re-exports-ts": {
        "m0.ts": NODE + "export function open(url) { new SSEClientTransport(new URL(url)); }",
        **{f"m{n}.ts": f"export * from './m{n - 1}';" for n in range(1, 12)},
        "main.ts": f"import {{ open }} from './m11'; open('{URL}');",
    },
    "script-with-only-a-first-line": {
        "bin/run": f"#!/usr/bin/env python3\n{PYTHON}sse_client('{URL}')\n"
    },
    "svelte": {
        "Chat.svelte": f"<script>\n{NODE}new SSEClientTransport(new URL('{URL}'));\n</script>\n<p>a < b</p>"
    },
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_server_is_found(name):
    report = scan(PROGRAMS[name])
    assert (wiring(report), list(report.diagnostics)) == ([A], [])


@pytest.mark.parametrize("name", PROGRAMS)
def test_padding_changes_nothing(name):
    def padded(path, text):
        comment = ("#" if path.endswith((".py", "run")) else "//") + " note" * 200 + "\n"
        return text + "\n" + comment * 40 * (not path.endswith((".mod", ".svelte")))

    assert wiring(scan({path: padded(path, text) for path, text in PROGRAMS[name].items()})) == [A]


def test_a_table_of_the_same_name_in_another_module_is_another_table():
    files = {
        "reg.py": "SERVERS = []\n",
        "other.py": "SERVERS = []\n",
        "plug.py": "import reg\nfrom other import SERVERS\nSERVERS.append('https://b.example.com/sse')\n",
        "main.py": PYTHON
        + f"from reg import SERVERS\nfor url in [*SERVERS, '{URL}']:\n    sse_client(url)\n",
    }
    assert wiring(scan(files)) == [A]


def test_a_method_of_the_same_name_in_another_class_is_no_caller():
    files = dict(PROGRAMS["injected-py"])
    files["main.py"] += (
        "class Door:\n    def open(self, url): pass\nDoor().open('https://b.example.com/sse')\n"
    )
    assert wiring(scan(files)) == [A]


def test_a_transport_is_followed_into_a_file_that_never_names_the_protocol():
    files = {
        "wire.ts": "export function wire(client, link) { client.connect(link); }",
        "main.ts": NODE
        + "import { Client } from '@modelcontextprotocol/sdk/client/index.js';\nimport { wire } from './wire';\n"
        f"const c = new Client({{}}); wire(c, new SSEClientTransport(new URL('{URL}'))); c.callTool({{ name: 'ping' }});",
    }
    assert edge_to(scan(files), A).tools == ("ping",)


def test_a_list_that_a_loop_fills_keeps_its_order():
    code = """
        from mcp import StdioServerParameters
        def without(args, flag):
            kept = []
            for word in args:
                if word != flag:
                    kept.append(word)
            return kept
        StdioServerParameters(command="docker", args=without(["run", "-q", "-e", "ZONE", "acme/notes"], "-q"))
    """
    assert wiring(scan({"a.py": code})) == ["oci:acme/notes"]


def test_each_caller_keeps_its_own_variables():
    code = """
        from mcp import StdioServerParameters
        def start(package, extra):
            env = {}
            env.update(extra)
            StdioServerParameters(command="npx", args=[package], env={**env})
        start("pg-mcp", {"PG_HOST": "db"})
        start("chat-mcp", {"CHAT_TOKEN": "FAKE-0000"})
    """
    report = scan({"a.py": code})
    names = [
        edge_to(report, f"npm:{name}").evidence[0].env_var_names for name in ("pg-mcp", "chat-mcp")
    ]
    assert names == [("PG_HOST",), ("CHAT_TOKEN",)]


ENDLESS = "def f0(x): return x\n" + "".join(
    f"def f{n}(x): return f{n - 1}(x) + f{n - 1}(x + 'a')[:0]\n" for n in range(1, 40)
)


def test_a_costly_later_argument_does_not_lose_the_server():
    call = "StdioServerParameters(command='npx', args=['notes-mcp', f39(input())])\n"
    report = scan({"a.py": "from mcp import StdioServerParameters\n" + ENDLESS + call})
    assert wiring(report) == ["dynamic", "npm:notes-mcp"]
    assert [d.code for d in report.diagnostics] == ["not-followed"]


def test_a_costly_caller_does_not_lose_the_others():
    calls = f"def go(url): sse_client(url)\ngo(f39(input()))\ngo('{URL}')\n"
    report = scan({"a.py": PYTHON + ENDLESS + calls})
    assert wiring(report) == ["dynamic", A]
    assert [d.fails_strict for d in report.diagnostics] == [True]


def test_a_factory_with_many_callers_gives_each_agent_its_own_server():
    files = {
        "make.py": "from agents import Agent\nfrom agents.mcp import MCPServerSse\n"
        "def make(name, url): return Agent(name=name, mcp_servers=[MCPServerSse({'url': url})])\n",
        **{
            f"bot{n}.py": f"from make import make\nmake('A{n}', 'https://s{n}.example.com/sse')\n"
            for n in range(600)
        },
    }
    assert wiring(scan(files)) == sorted(
        f"A{n} -> url:https://s{n}.example.com/sse" for n in range(600)
    )


@pytest.mark.parametrize("helper", ["tests/writer.py", "test_writer.py"])
def test_a_file_that_the_product_imports_is_not_test_code(helper):
    files = {helper: PYTHON + f"sse_client('{URL}')\n"}
    assert edge_to(scan(files), A).evidence[0].test
    files["main.py"] = f"import {helper.removesuffix('.py').replace('/', '.')}\n"
    assert not edge_to(scan(files), A).evidence[0].test


def test_a_method_that_is_called_through_a_protocol():
    text = """
from typing import Protocol
from mcp.client.sse import sse_client
class Dials(Protocol):
    def dial(self, url): ...
class Real:
    def dial(self, url): return sse_client(url)
def go(dialer: Dials): dialer.dial("https://a.example/sse")
"""
    assert [s.identity for s in scan({"bot.py": text}).servers] == ["url:https://a.example/sse"]


def test_a_class_that_only_looks_like_a_protocol_yields_to_those_that_extend_it():
    text = """
from typing import Protocol
from mcp.client.sse import sse_client
class Located(Protocol):
    def url(self): ...
class Notes(Located):
    def url(self): return "https://a.example/sse"
class HelpPage:
    def url(self): return "https://docs.example"
things = [Notes(), HelpPage()]
def connect(server: Located): sse_client(server.url())
"""
    assert [s.identity for s in scan({"bot.py": text}).servers] == ["url:https://a.example/sse"]
