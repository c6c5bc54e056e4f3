"""Code whose alternatives multiply is still followed to the end, and mixes no servers."""

import pytest

from support.code import scan

GO = 'package main\nimport "github.com/mark3labs/mcp-go/client"\n'
SSE = "from mcp.client.sse import sse_client"
STDIO = "from mcp import StdioServerParameters\nfrom mcp.client.stdio import stdio_client\n"


def servers(files):
    report = scan(files)
    assert list(report.diagnostics) == []
    return sorted(server.identity for server in report.servers)


def test_thirty_optional_flags():
    flags = "".join(f'if o.F{n} {{ args = append(args, "--f{n}") }}\n' for n in range(30))
    text = f"""{GO}func run(o Options) {{
    args := []string{{"-y", "server-notes"}}
    {flags}
    client.NewStdioMCPClient("npx", nil, args...)
    }}"""
    assert servers({"main.go": text}) == ["npm:server-notes"]


def test_optional_flags_do_not_hide_the_server_behind_an_optional_one():
    flags = "".join(f'if o.F{n} {{ args = append(args, "--f{n}", "on") }}\n' for n in range(12))
    text = f"""{GO}func run(o Options) {{
    args := []string{{"-y"}}
    if o.Wrap {{ args = append(args, "server-wrapper") }}
    args = append(args, "server-notes")
    {flags}
    client.NewStdioMCPClient("npx", nil, args...)
    }}"""
    assert servers({"main.go": text}) == ["npm:server-notes", "npm:server-wrapper"]


@pytest.mark.parametrize(
    "optional",
    [
        "if o.Wrap { args = append(args, wrapper) }",
        'if o.Quiet { args = append(args, "-q") }\nif o.Wrap { args = append(args, wrapper) }',
        'if o.Wrap { args = append(args, "-q", "server-wrapper") }',
    ],
)
def test_nor_behind_an_optional_variable_or_a_word_after_a_flag(optional):
    flags = "".join(f'if o.F{n} {{ args = append(args, "--f{n}", o.V{n}) }}\n' for n in range(12))
    text = f"""{GO}func run(o Options) {{
    wrapper := "server-wrapper"
    args := []string{{"-y"}}
    {optional}
    args = append(args, "server-notes")
    {flags}
    client.NewStdioMCPClient("npx", nil, args...)
    }}"""
    assert servers({"main.go": text}) == ["npm:server-notes", "npm:server-wrapper"]


def test_each_of_many_optional_words_may_name_the_server():
    names = [f"server-{n:02}" for n in range(30)]
    words = "".join(f'if o.F{n} {{ args = append(args, "{w}") }}\n' for n, w in enumerate(names))
    text = f"""{GO}func run(o Options) {{
    args := []string{{"-y"}}
    {words}
    args = append(args, "server-last")
    client.NewStdioMCPClient("npx", nil, args...)
    }}"""
    assert servers({"main.go": text}) == [f"npm:{name}" for name in (*names, "server-last")]


def test_a_list_that_thirty_branches_may_add_to():
    urls = [f"https://s{n:02}.example.com/sse" for n in range(30)]
    added = "".join(f'if o.F{n} {{ urls = append(urls, "{u}") }}\n' for n, u in enumerate(urls))
    text = f"""{GO}func connect(urls ...string) {{
    for _, url := range urls {{ client.NewSSEMCPClient(url) }}
    }}
    func run(o Options) {{
    urls := []string{{}}
    {added}
    connect(urls...)
    }}"""
    assert servers({"main.go": text}) == [f"url:{url}" for url in urls]


def test_a_config_that_is_merged_from_many_alternatives():
    layers = "".join(
        f"const layer{n} = flags.a{n} ? {{x{n}: 1}} : flags.b{n} ? {{y{n}: 2}} : {{z{n}: 3}}\n"
        for n in range(14)
    )
    text = f"""import {{ SSEClientTransport }} from "@modelcontextprotocol/sdk/client/sse.js"
    {layers}
    const base = {{url: "https://docs.example.com/sse"}}
    const config = Object.assign({{}}, base, {", ".join(f"layer{n}" for n in range(14))})
    new SSEClientTransport(new URL(config.url))"""
    assert servers({"bot.ts": text}) == ["url:https://docs.example.com/sse"]


def test_rows_that_reach_a_client_by_many_routes_keep_their_own_arguments():
    levels = "".join(
        f"def level{n + 1}(row):\n"
        + f"    level{n}(row)\n" * 4
        + f"def other{n}():\n    level{n}(ROWS[0])\n"
        for n in range(6)
    )
    text = f"""{STDIO}
ROWS = [{{"run": "npx", "with": ["notes"]}}, {{"run": "uvx", "with": ["clock"]}}]
def level0(row):
    stdio_client(StdioServerParameters(command=row["run"], args=row["with"]))
{levels}
for row in ROWS:
    level6(row)
"""
    assert servers({"bot.py": text}) == ["npm:notes", "pypi:clock"]


def test_a_go_call_with_other_arguments_is_of_another_method():
    text = f"""{GO}type Dialer struct{{}}
    func (d *Dialer) Open(url string) {{ client.NewSSEMCPClient(url) }}
    func run(d *Dialer) {{ d.Open("https://docs.example.com/sse") }}
    func other(pick bool) {{
        var thing any = &Dialer{{}}
        if pick {{ thing = &Browser{{}} }}
        thing.(*Browser).Open("https://www.example.com/sse", true)
    }}"""
    assert servers({"main.go": text}) == ["url:https://docs.example.com/sse"]


def test_thirty_optional_spreads():
    parts = "".join(f"const o{n} = c.o{n} ? {{o{n}: 1}} : {{p{n}: 1}}\n" for n in range(30))
    text = f"""import {{ SSEClientTransport }} from "@modelcontextprotocol/sdk/client/sse.js"
    export function run(c) {{
    {parts}
    const all = {{url: "https://docs.example.com/sse", {", ".join(f"...o{n}" for n in range(30))}}}
    new SSEClientTransport(new URL(all.url))
    }}"""
    assert servers({"bot.ts": text}) == ["url:https://docs.example.com/sse"]


def test_a_late_case_of_a_long_switch_keeps_its_own_effects():
    cases = "".join(f'case "t{n}": {{ return "{n}" }}\n' for n in range(70))
    listed = ", ".join(f'{{name: "{name}"}}' for name in [*(f"t{n}" for n in range(70)), "run"])
    text = f"""import {{ Server }} from "@modelcontextprotocol/sdk/server/index.js"
    import {{ CallToolRequestSchema, ListToolsRequestSchema }} from "@modelcontextprotocol/sdk/types.js"
    import {{ execSync }} from "child_process"
    const server = new Server({{name: "many"}})
    server.setRequestHandler(ListToolsRequestSchema, () => ({{tools: [{listed}]}}))
    server.setRequestHandler(CallToolRequestSchema, (request) => {{
    switch (request.params.name) {{
    {cases}
    case "run": {{ if (request.params.arguments.go) {{ execSync("date") }} return "" }}
    }} }})"""
    (definition,) = scan({"server.ts": text}).definitions
    assert [tool.name for tool in definition.tools if tool.effects] == ["run"]


def test_an_empty_default_prefix_adds_no_separator():
    text = """from fastmcp import FastMCP
def prefix_for(namespace):
    if namespace:
        return namespace + "-"
    return ""
def make(namespace=""):
    server = FastMCP("notes")
    @server.tool(name=prefix_for(namespace) + "read")
    def read(): pass
    return server
make().run()
"""
    (definition,) = scan({"server.py": text}).definitions
    assert [tool.name for tool in definition.tools] == ["read"]


def handed_down(key, levels):
    """`level0` gets the key through many functions, each of which has other callers too."""
    functions = "".join(
        f"level{n}({key})\n" * 80 + f"def level{n + 1}(name): level{n}(name)\n"
        for n in range(levels)
    )
    return f"{functions}level{levels}({key})\n"


def test_a_key_from_afar_still_picks_its_row_of_a_table():
    text = f"""{SSE}
URLS = {{"a": "https://a.example/sse", "b": "https://b.example/sse"}}
def level0(name): sse_client(URLS[name])
{handed_down('"b"', levels=8)}"""
    assert servers({"bot.py": text}) == ["url:https://b.example/sse"]


def test_a_key_that_has_nothing_to_choose_from_is_not_followed_all_over_the_program():
    text = f"""{SSE}
urls = {{}}
urls[input()] = "https://a.example/sse"
def level0(name): sse_client(urls[name])
{handed_down("input()", levels=200)}"""
    assert servers({"bot.py": text}) == ["url:https://a.example/sse"]


@pytest.mark.parametrize(
    "copying",
    [
        "args.append(arg)",
        'args.append(arg.replace("${folder}", "/data") if "${" in arg else arg)',
        'if "${" in arg: args.append(arg.replace("${folder}", "/data"))\n        else: args.append(arg)',
    ],
)
@pytest.mark.parametrize(
    "start",
    [
        "for row in ROWS:",
        "def each(): [connect(row) for row in ROWS]\ndef connect(row):",
        "def connect(first):\n    row = ROWS[0] if first else ROWS[1]",
    ],
)
def test_a_list_that_a_loop_copies_keeps_its_order_and_its_command(start, copying):
    text = f"""{STDIO}
ROWS = [
    {{"command": "npx", "args": ["-y", "server-files", "${{folder}}"]}},
    {{"command": "python", "args": ["-m", "notes_server"]}},
]
{start}
    args = []
    for arg in row["args"]:
        {copying}
    stdio_client(StdioServerParameters(command=row["command"], args=args))
"""
    assert servers({"bot.py": text}) == ["module:notes_server", "npm:server-files"]


def started_after(loop, command='"npx"'):
    text = f"""{STDIO}
def start(rows, fast):
    args = []
    for row in rows:
        {loop}
    stdio_client(StdioServerParameters(command={command}, args=args))
"""
    return servers({"bot.py": text})


@pytest.mark.parametrize(
    "loop",
    [
        'if row.a: args.append("server-a")\n        else: args.append("server-b")',
        'if fast: args.append("server-a")\n        else: args.append("server-b")',
        'args.append("server-a" if row.a else "server-b")',
        'if fast: args.append("-q")\n        else: args.append("server-b")\n'
        '        if fast: args.append("server-a")',
    ],
)
def test_each_branch_of_a_loop_may_add_the_word_that_names_the_server(loop):
    assert started_after(loop) == ["npm:server-a", "npm:server-b"]


def test_a_branch_of_a_loop_goes_with_the_command_that_the_same_test_picks():
    loop = 'if fast: args.append("server-a")\n        else: args.append("server-b")'
    assert started_after(loop, '"npx" if fast else "uvx"') == ["npm:server-a", "pypi:server-b"]


def test_a_loop_may_take_none_of_its_branches():
    loop = 'if row.a: args.append("server-a")\n        elif row.b: args.append("server-b")'
    found = started_after(f'{loop}\n    args.append("server-c")')
    assert found == ["npm:server-a", "npm:server-b", "npm:server-c"]


A, B = "https://a.example/sse", "https://b.example/sse"


@pytest.mark.parametrize(
    ("table", "read"),
    [
        (f'URLS = {{"a": "{A}"}}', f'URLS.get(name, "{B}")'),
        (f'from enum import Enum\nclass Urls(Enum): a = "{A}"; b = "{B}"', "Urls[name].value"),
        (f'URLS = ["{A}", "{B}"]', 'URLS[{"a": 0, "b": 1}[name]]'),
    ],
)
def test_a_key_from_afar_is_followed_whatever_it_chooses_from(table, read):
    text = f"{SSE}\n{table}\ndef level0(name): sse_client({read})\n" + handed_down('"b"', levels=8)
    assert servers({"bot.py": text}) == [f"url:{B}"]


def test_a_variable_that_is_named_from_afar():
    text = f"{SSE}\nimport os\ndef level0(name): sse_client(os.environ[name])\n"
    (server,) = scan({"bot.py": text + handed_down('"NOTES_URL"', levels=8)}).servers
    assert server.reason == "environment variable NOTES_URL"


@pytest.mark.parametrize(
    "env",
    [
        "env = {name: KEY}",
        "env = {}; env[name] = KEY",
        "env = {k: v for k, v in {name: KEY}.items()}",
    ],
)
def test_a_credential_that_is_named_from_afar(env):
    text = f"""{STDIO}
KEY = "fake-not-a-secret-1234"
def level0(name):
    {env}
    stdio_client(StdioServerParameters(command="npx", args=["server-notes"], env=env))
{handed_down('"NOTES_TOKEN"', levels=8)}"""
    (edge,) = scan({"bot.py": text}).edges
    assert [c.name for c in edge.evidence[0].credentials] == ["NOTES_TOKEN"]


@pytest.mark.parametrize(
    "row",
    [
        f'row = {{"url": "{A}"}}; row[name] = "{B}"',
        f'row = {{"url": "{A}", name: "{B}"}}',
        f'row = {{}}; row[name] = "{B}"',
        f'row = {{name: "{B}"}}',
    ],
)
def test_a_key_from_afar_stands_for_no_other_key(row):
    text = f'{SSE}\ndef level0(name):\n    {row}\n    sse_client(row.get("url", "{A}"))\n'
    assert servers({"bot.py": text + handed_down('"docs"', levels=8)}) == [f"url:{A}"]
