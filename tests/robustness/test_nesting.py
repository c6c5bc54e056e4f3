"""Nesting far past any parser's or interpreter's stack."""

import pytest

from support.capped import Survived
from support.clients import (
    IDENTITY,
    QUOTED,
    URL,
    code_cell,
    csharp,
    go,
    java,
    notebook,
    python,
    typescript,
)

DEEP = 100_000
# Still past the stack, and quicker to parse.
LESS_DEEP = 15_000


def around(opening, inner, closing="", depth=DEEP):
    return opening * depth + inner + closing * depth


def indented(header, depth=2500, indent=lambda level: " " * level, value=QUOTED):
    """Python's blocks grow with the square of their depth, so no file has many more."""
    headers = "".join(f"{indent(level)}{header}\n" for level in range(depth))
    return python("u", f"{headers}{indent(depth)}u = {value}; sse_client(u)")


_TS_CALL = f"new SSEClientTransport({QUOTED})"
_JAVA_CALL = f"HttpMcpTransport.builder().sseUrl({QUOTED});"
_GO_CALL = f"_ = &mcp.SSEClientTransport{{Endpoint: {QUOTED}}}"

SOURCES = {
    "parentheses.py": lambda: python(around("(", QUOTED, ")")),
    "lists.py": lambda: python(around("[", QUOTED, "][0]")),
    "dicts.py": lambda: python(around("{0:", QUOTED, "}[0]")),
    "calls.py": lambda: python(around("str(", QUOTED, ")")),
    "sites.py": lambda: python(around("sse_client(", "x", ")")),
    "attributes.py": lambda: python(around("", "a", ".b")),
    "methods.py": lambda: python(around("", QUOTED, ".strip()")),
    "sum.py": lambda: python(around("", QUOTED, '+""')),
    "or.py": lambda: python(around("", QUOTED, " or a")),
    "not.py": lambda: python(around("not ", "a")),
    "conditionals.py": lambda: python(around('"" if a else ', QUOTED)),
    "lambdas.py": lambda: python("f" + "()" * DEEP, "f = " + around("lambda:", QUOTED)),
    "site_in_lambdas.py": lambda: python("x", around("lambda:", f"sse_client({QUOTED})")),
    "f_strings.py": lambda: python(around('f"{', QUOTED, '}"')),
    "elif.py": lambda: python(
        "u", "if a: u = 0\n" + "elif a: u = 0\n" * DEEP + f"else: u={QUOTED}"
    ),
    "targets.py": lambda: python("u", around("[", "u", "]") + f" = {around('[', QUOTED, ']')}"),
    "assignments.py": lambda: python("u", around("u = ", QUOTED)),
    "comprehension.py": lambda: python(f"[{QUOTED} {'for a in [1] ' * DEEP}][0]"),
    "annotation.py": lambda: python("u", f"u: {around('list[', 'str', ']')} = {QUOTED}"),
    "blocks.py": lambda: indented("if a:"),
    # Some 500 levels, however they are spelt, overrun a buffer in the grammar's scanner.
    "tabs.py": lambda: indented("if a:", 520, lambda n: "\t" * (n // 8) + " " * (n % 8)),
    "continued_indents.py": lambda: indented("if a:", 520, lambda n: " \\\n" * n),
    "form_feeds.py": lambda: indented("if a:", 520, lambda n: "\f" + " " * n),
    "after_null_bytes.py": lambda: (
        "#" * 5000 + "\n" + indented("if a:", 520, lambda n: "#\0" + " " * n)
    ),
    "blocks_and_strings.py": lambda: indented("if a:", 390, value=around('f"{', "1", '}"', 250)),
    "blocks.ipynb": lambda: notebook(code_cell(indented("if a:", 520))),
    "functions.py": lambda: indented("def f():"),
    "classes.py": lambda: indented("class C:"),
    "unclosed.py": lambda: python(around("(", QUOTED)),
    "lists.ipynb": lambda: notebook(code_cell(python(around("[", QUOTED, "][0]")))),
    "parentheses.ts": lambda: typescript(around("(", QUOTED, ")")),
    "arrays.js": lambda: typescript(around("[", QUOTED, "][0]")),
    "objects.ts": lambda: typescript(around("{a:", QUOTED, "}.a")),
    "calls.ts": lambda: typescript(around("String(", QUOTED, ")")),
    "sites.ts": lambda: typescript(around("new SSEClientTransport(", "x", ")")),
    "members.ts": lambda: typescript(around("", "a", ".b")),
    "sum.ts": lambda: typescript(around("", QUOTED, '+""')),
    "conditionals.ts": lambda: typescript(around('a?"":', QUOTED)),
    "arrows.ts": lambda: typescript("x", around("()=>", _TS_CALL)),
    "templates.ts": lambda: typescript(around("`${", QUOTED, "}`")),
    "else_if.ts": lambda: typescript("u", f"let u; {'if(a)u=0;else ' * DEEP}u={QUOTED};"),
    "blocks.ts": lambda: typescript("x", around("{", _TS_CALL, "}")),
    "patterns.ts": lambda: typescript("u", f"const {around('[', 'u', ']')} = a;"),
    "types.ts": lambda: typescript("u", f"const u: {around('A<', 'B', '>')} = {QUOTED};"),
    "casts.ts": lambda: typescript(around("", QUOTED, " as A")),
    "elements.tsx": lambda: typescript(
        "x", f"const e = {around('<a>', f'{{{_TS_CALL}}}', '</a>')}"
    ),
    "unclosed.ts": lambda: typescript(around("({[", QUOTED)),
    "parentheses.go": lambda: go(around("(", QUOTED, ")")),
    "literals.go": lambda: go(f"T{around('{', QUOTED, '}')}" + "[0]" * DEEP),
    "calls.go": lambda: go(around("string(", QUOTED, ")")),
    "selectors.go": lambda: go(around("", "a", ".b")),
    "sum.go": lambda: go(around("", QUOTED, '+""')),
    "pointers.go": lambda: go(around("*&", "u"), f"u := {QUOTED}"),
    "functions.go": lambda: go("x", around("func(){", _GO_CALL, "}()")),
    "else_if.go": lambda: go("u", f"var u string\n{'if a{u=b}else ' * DEEP}{{u={QUOTED}}}"),
    "blocks.go": lambda: go("x", around("{", _GO_CALL, "}")),
    "types.go": lambda: go("u", f"var u {around('[]', 'string')} = {QUOTED}"),
    "unclosed.go": lambda: go(around("(", QUOTED)),
    "calls.java": lambda: java(around("f(", QUOTED, ")", LESS_DEEP)),
    "fields.java": lambda: java(around("", "a", ".b", LESS_DEEP)),
    "builder.java": lambda: java(around("", QUOTED, ').a(""', LESS_DEEP)),
    "classes.java": lambda: java("x", around("class A{void f(){", _JAVA_CALL, "}}", LESS_DEEP)),
    "types.java": lambda: java("u", f"{around('Optional<', 'A', '>', LESS_DEEP)} u = {QUOTED};"),
    "placeholders.java": lambda: (
        java(
            "new A().u",
            top=f'class A {{ @Value("{around("${a:", URL, "}", LESS_DEEP)}") String u; }}',
        )
        + "class B { Object o = "
        + _JAVA_CALL
        + "}"
    ),
    "unclosed.java": lambda: java(around("(", QUOTED, "", LESS_DEEP)),
    "members.cs": lambda: csharp(around("", "a", "?.b", LESS_DEEP)),
    "creations.cs": lambda: csharp(around("new(){A=", QUOTED, "}", LESS_DEEP)),
    "lists.cs": lambda: csharp(around("[", QUOTED, "]", LESS_DEEP)),
    "patterns.cs": lambda: csharp(f"a is {around('not ', 'null', '', LESS_DEEP)} ? a : b"),
    "targets.cs": lambda: csharp("u", f"var {around('(a,', 'u', ')', LESS_DEEP)} = a;"),
    "unclosed.cs": lambda: csharp(around("(", QUOTED, "", LESS_DEEP)),
}

CONFIGS = {
    ".mcp.json": '{"mcpServers": ' + around("[", "", "]") + "}",
    "librechat.yaml": "mcpServers: " + around("{a: ", "1", "}"),
    "block/librechat.yaml": "mcpServers:\n" + around("- ", "1"),
    ".codex/config.toml": "mcp_servers = " + around("[", "", "]"),
    "keys/.codex/config.toml": "mcp_servers" + around("", "", ".a") + " = 1",
    ".claude/agents/a.md": "---\nmcpServers: " + around("[", "", "]") + "\n---\n",
    "package.json": '{"dependencies": {"@modelcontextprotocol/sdk": ' + around("[", "", "]") + "}}",
    "pyproject.toml": '[project]\ndependencies = ["mcp", ' + around("[", "", "]") + "]",
    "pom.xml": "<project>langchain4j-mcp" + around("<a>", "", "</a>") + "</project>",
    "a.ipynb": notebook(code_cell(python())).replace("[]", around("[", "", "]")),
}


@pytest.mark.parametrize("path", SOURCES)
def test_deep_source_is_followed_or_names_a_limit(tmp_path, path):
    scan = Survived(tmp_path, {path: SOURCES[path]()})
    # The grammar itself refuses more than 255 open strings.
    if path.startswith(("unclosed", "f_strings")):
        assert scan.unread == {path}
    else:
        assert IDENTITY in scan.identities or [limit["path"] for limit in scan.limits][:1] == [path]


def test_deep_documents_name_a_limit(tmp_path):
    scan = Survived(tmp_path, CONFIGS)
    assert {limit["path"] for limit in scan.limits} == set(CONFIGS)
