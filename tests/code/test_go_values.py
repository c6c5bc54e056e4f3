"""The ways in which Go code arrives at a command line or a URL."""

import pytest

from support.code import edge_to, scan, wiring

HEAD = """\
package main

import (
\t"encoding/json"
\t"flag"
\t"fmt"
\t"os"
\t"path/filepath"
\t"runtime"
\t"strings"

\t"example.com/bot/conf"
\t"github.com/mark3labs/mcp-go/client"
\t"github.com/mark3labs/mcp-go/mcp"
)

"""
A, B = "url:https://a.example/mcp", "url:https://b.example/mcp"
PAIRED = ["npm:left-mcp", "pypi:mcp-server-git"]

CASES = {
    "flag default": (
        'var u = flag.String("u", "https://a.example/mcp", "")\nfunc main() { client.NewSSEMCPClient(*u) }',
        [A],
    ),
    "flag into a variable": (
        'func main() {\nvar u string\nflag.StringVar(&u, "u", "https://a.example/mcp", "")\n'
        "client.NewSSEMCPClient(u)\n}",
        [A],
    ),
    "environment default": (
        'func env(k, d string) string {\nif v := os.Getenv(k); v != "" { return v }\nreturn d\n}\n'
        'func main() { client.NewSSEMCPClient(env("U", "https://a.example/mcp")) }',
        [A],
    ),
    "empty filled in": (
        'func main() {\nu := os.Getenv("U")\nif u == "" { u = "https://a.example/mcp" }\n'
        "client.NewSSEMCPClient(u)\n}",
        [A],
    ),
    "no default": ('func main() { client.NewSSEMCPClient(os.Getenv("U")) }', ["dynamic"]),
    "sprintf": (
        'const port = 81\nfunc main() { client.NewSSEMCPClient(fmt.Sprintf("http://%s:%d/mcp", "localhost", port)) }',
        ["url:http://localhost:81/mcp"],
    ),
    "whole command line": (
        'func main() {\np := strings.Fields("npx -y left-mcp")\nclient.NewStdioMCPClient(p[0], nil, p[1:]...)\n}',
        ["npm:left-mcp"],
    ),
    "append": (
        'func main() {\na := []string{"-y"}\na = append(a, "left-mcp")\nclient.NewStdioMCPClient("npx", nil, a...)\n}',
        ["npm:left-mcp"],
    ),
    "rows stay paired": (
        'func main() {\nfor _, r := range []struct{ c, p string }{{"uvx", "mcp-server-git"}, {"npx", "left-mcp"}} {\n'
        "client.NewStdioMCPClient(r.c, nil, r.p)\n}\n}",
        PAIRED,
    ),
    "receivers stay paired": (
        "type S struct{ C, P string }\nfunc (s *S) Start() { client.NewStdioMCPClient(s.C, nil, s.P) }\n"
        'func New(c, p string) (*S, error) { return &S{C: c, P: p}, nil }\nfunc main() {\nNew("uvx", "mcp-server-git")\n'
        'New("npx", "left-mcp")\n}',
        PAIRED,
    ),
    "field set later": (
        'type S struct{ URL string }\nfunc main() {\nvar s S\ns.URL = "https://a.example/mcp"\n'
        "client.NewSSEMCPClient(s.URL)\n}",
        [A],
    ),
    "goroutine": (
        'func main() { go func(u string) { client.NewSSEMCPClient(u) }("https://a.example/mcp") }',
        [A],
    ),
    "flag set in init": (
        'var u string\nfunc init() { flag.StringVar(&u, "u", "https://a.example/mcp", "") }\n'
        "func main() { client.NewSSEMCPClient(u) }",
        [A],
    ),
    "switch": (
        'func u(k string) (string, error) {\nswitch k {\ncase "a":\nreturn "https://a.example/mcp", nil\n'
        'case "b":\nreturn "https://b.example/mcp", nil\n}\nreturn "", fmt.Errorf("no")\n}\n'
        "func main() {\nx, _ := u(os.Args[1])\nclient.NewSSEMCPClient(x)\n}",
        [A, B],
    ),
    "another package's struct default": (
        "func main() { client.NewSSEMCPClient(conf.Default().URL) }",
        [B],
    ),
    "committed config": (
        'type C struct{ ServerURL string }\nfunc main() {\ndata, _ := os.ReadFile("settings.json")\nvar c C\n'
        "if err := json.Unmarshal(data, &c); err != nil { return }\nclient.NewSSEMCPClient(c.ServerURL)\n}",
        [A],
    ),
    "path from the file": (
        "func main() {\n_, file, _, _ := runtime.Caller(0)\n"
        'client.NewStdioMCPClient("go", nil, "run", filepath.Join(filepath.Dir(file), "conf", "conf.go"))\n}',
        ["local:conf/conf.go"],
    ),
}
OTHERS = {
    "go.mod": "module example.com/bot\n",
    "settings.json": '{"server_url": "https://a.example/mcp"}',
    "conf/conf.go": "package conf\n\ntype C struct{ URL string }\n\n"
    'func Default() C { return C{URL: "https://b.example/mcp"} }\n',
}


@pytest.mark.parametrize(("code", "servers"), CASES.values(), ids=CASES)
def test_one_file(code, servers):
    assert wiring(scan({"main.go": HEAD + code + "\n", **OTHERS})) == sorted(servers)


def test_a_request_that_is_used_again_names_each_tool():
    code = """
type Bot struct{ c *client.Client }
func (b *Bot) Start() { b.c, _ = client.NewSSEMCPClient("https://a.example/mcp") }
func (b *Bot) Work() {
    req := mcp.CallToolRequest{}
    req.Params.Name = "first"
    b.c.CallTool(nil, req)
    req.Params.Name = "second"
    b.c.CallTool(nil, req)
    req.Params.Name = "never_called"
}
"""
    assert edge_to(scan({"main.go": HEAD + code}), A).tools == ("first", "second")


def test_a_method_that_is_called_after_a_dot_at_the_end_of_a_line():
    files = {
        "go.mod": "module x\n",
        "lib/b.go": """package lib
import "github.com/mark3labs/mcp-go/client"
type Builder struct{}
func New() *Builder { return &Builder{} }
func (b *Builder) Dial(url string) { client.NewSSEMCPClient(url) }
""",
        "main.go": """package main
import "x/lib"
func main() {
\tlib.New(). // the docs
\t\tDial("https://a.example/sse")
}
""",
    }
    assert [s.identity for s in scan(files).servers] == ["url:https://a.example/sse"]
