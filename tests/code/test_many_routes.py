"""Code whose alternatives multiply is still followed to the end, and mixes no servers."""

from support.code import scan

GO = 'package main\nimport "github.com/mark3labs/mcp-go/client"\n'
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
        for n in range(8)
    )
    text = f"""import {{ SSEClientTransport }} from "@modelcontextprotocol/sdk/client/sse.js"
    {layers}
    const base = {{url: "https://docs.example.com/sse"}}
    const config = Object.assign({{}}, base, {", ".join(f"layer{n}" for n in range(8))})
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
