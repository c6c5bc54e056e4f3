"""The grammars lag the languages. An error counts only where it could hide what the scan needs."""

import pytest

from support.code import scan, wiring

A = "url:https://a.example.com/sse"
NODE = 'import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";\n'
CONNECT = 'new SSEClientTransport(new URL("https://a.example.com/sse"));\n'
PYTHON = 'from mcp.client.sse import sse_client\nsse_client("https://a.example.com/sse")\n'
GO = 'package main\nimport "github.com/mark3labs/mcp-go/client"\nfunc main() {\n%s\n}\n'


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.tsx", NODE + "const e = <p>Tools & SSEClientTransport</p>;\n" + CONNECT),
        ("a.ts", NODE + 'export type * from "./x";\n' + CONNECT),
        ("a.ts", NODE + "const q = sql<{a: 1}[]>`select`;\n" + CONNECT),
        ("a.ts", NODE + 'const m = await load<typeof import("./x")>();\n' + CONNECT),
        ("a.py", "class A[T = int]: pass\n" + PYTHON),
        ("a.py", "def f[T = list[int], *Ts = *tuple[int]](): pass\n" + PYTHON),
        ("a.go", GO % 'url := new("https://a.example.com/sse")\nclient.NewSSEMCPClient(*url)'),
    ],
)
def test_valid_code_is_read_with_no_warning(path, code):
    report = scan({path: code})
    assert (wiring(report), list(report.diagnostics)) == ([A], [])


def test_an_error_that_hides_nothing_is_no_warning():
    report = scan({"a.ts": NODE + CONNECT + "function draw() { width = = 3; }\n"})
    assert (wiring(report), list(report.diagnostics)) == ([A], [])


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (
            "a.ts",
            NODE + CONNECT + "new SSEClientTransport(new URL('https://b.example.com/sse'; ]]\n",
        ),
        ("a.ts", NODE + CONNECT + "const x = { a: ] SSEClientTransport ) ("),
        ("a.go", GO % 'client.NewSSEMCPClient("https://a.example.com/sse" }}'),
        ("a.py", PYTHON + "def broken(:\n"),
    ],
)
def test_broken_code_that_could_hide_a_server_is_a_warning(path, code):
    assert "syntax-error" in [diagnostic.code for diagnostic in scan({path: code}).diagnostics]
