"""Generates client programs in each language, with their names and layout left open.

In a template, `§3§` is the third variable, `¶` a place where a line may break, `→` one level of
indentation and `«text»` a string.
"""

import re
from typing import NamedTuple

from hypothesis import strategies as st


class Language(NamedTuple):
    head: str
    tail: str
    comment: str
    quotes: str
    # Ways for a value to reach its use: (at the top level, in the function, the expression).
    routes: dict[str, tuple[str, str, str]]
    stdio: str
    remote: str
    pair: str
    variable: str


_JAVA_USES = (
    "LlmAgent.builder()¶.name(«AGENT»)¶.tools(§s§).build();\n"
    "McpClient.sync(§s§).build()¶.callTool(«TOOL»);"
)
_CSHARP_USES = (
    "new ChatClientAgent(null,¶name: «AGENT»,¶tools: [§s§]);\n"
    "await (await McpClient.CreateAsync(§s§))¶.CallToolAsync(«TOOL»);"
)
LANGUAGES = {
    "py": Language(
        head="import os\nfrom agents import Agent\n"
        "from agents.mcp import (¶MCPServerStdio,¶MCPServerSse¶)\n{top}async def main():\n",
        tail="",
        comment="#",
        quotes="\"'",
        routes={
            "literal": ("", "", "VALUE"),
            "local": ("", "§a§ = VALUE", "§a§"),
            "constant": ("§a§ = VALUE", "", "§a§"),
            "reassigned": ("", "§a§ = «old»\n§a§ = VALUE", "§a§"),
            "interpolated": ("", "§a§ = VALUE", "f«{§a§}»"),
            "default": ("", "", "os.getenv(¶«SETTING»,¶VALUE¶)"),
            "table": ("§a§ = {¶«k»: VALUE¶}", "", "§a§[«k»]"),
            "helper": ("def §a§(¶§b§¶):\n→return §b§", "", "§a§(¶VALUE¶)"),
            "field": ("class §a§:\n→§b§ = VALUE", "", "§a§.§b§"),
        },
        stdio="§s§ = MCPServerStdio(¶{«command»: «npx»,¶«args»: [ARGS],¶«env»: {PAIRS}}¶)\n"
        "Agent(¶name=«AGENT»,¶mcp_servers=[§s§]¶)\nawait §s§.call_tool(¶«TOOL»¶)",
        remote="§s§ = MCPServerSse(¶{«url»: URL,¶«headers»: {PAIRS}}¶)\n"
        "Agent(¶name=«AGENT»,¶mcp_servers=[§s§]¶)\nawait §s§.call_tool(¶«TOOL»¶)",
        pair="«{}»: {}",
        variable="{} = {}",
    ),
    "ts": Language(
        head="import {¶Agent,¶MCPServerStdio,¶MCPServerSSE¶} from «@openai/agents»\n"
        "{top}async function main() {\n",
        tail="}\n",
        comment="//",
        quotes="\"'",
        routes={
            "literal": ("", "", "VALUE"),
            "local": ("", "const §a§ =¶VALUE", "§a§"),
            "constant": ("const §a§: string = VALUE", "", "§a§"),
            "reassigned": ("", "let §a§ = «old»\n§a§ = VALUE", "§a§"),
            "interpolated": ("", "const §a§ = VALUE", "`${§a§}`"),
            "default": ("", "", "(process.env.SETTING¶?? VALUE)"),
            "table": ("const §a§ = {¶k: VALUE¶}", "", "§a§¶.k"),
            "helper": ("const §a§ = (¶§b§¶) =>¶§b§", "", "§a§(¶VALUE¶)"),
            "field": ("class §a§ {\n→static §b§ = VALUE\n}", "", "§a§.§b§"),
        },
        stdio="const §s§ = new MCPServerStdio({¶command: «npx»,¶args: [ARGS],¶env: {PAIRS}¶})\n"
        "new Agent({¶name: «AGENT»,¶mcpServers: [§s§]¶})\nawait §s§¶.callTool(¶«TOOL»¶)",
        remote="const §s§ = new MCPServerSSE({¶url: URL,¶requestInit: {headers: {PAIRS}}¶})\n"
        "new Agent({¶name: «AGENT»,¶mcpServers: [§s§]¶})\nawait §s§¶.callTool(¶«TOOL»¶)",
        pair="«{}»: {}",
        variable="const {} = {}",
    ),
    "go": Language(
        head="package main\nimport (\n→«cmp»\n→«fmt»\n→«os»\n"
        "→«github.com/mark3labs/mcp-go/client»\n→«github.com/mark3labs/mcp-go/client/transport»\n"
        "→«github.com/mark3labs/mcp-go/mcp»\n)\n{top}func main() {\n",
        tail="}\n",
        comment="//",
        quotes='"`',
        routes={
            "literal": ("", "", "VALUE"),
            "local": ("", "§a§ :=¶VALUE", "§a§"),
            "constant": ("var §a§ = VALUE", "", "§a§"),
            "reassigned": ("", "§a§ := «old»\n§a§ = VALUE", "§a§"),
            "interpolated": ("", "", "fmt.Sprintf(¶«%s»,¶VALUE)"),
            "default": ("", "", "cmp.Or(¶os.Getenv(«SETTING»),¶VALUE)"),
            "table": ("var §a§ = map[string]string{¶«k»: VALUE}", "", "§a§[«k»]"),
            "helper": ("func §a§(¶§b§ string) string {\n→return §b§\n}", "", "§a§(¶VALUE)"),
            "field": ("type §a§ struct {\n→§b§ string\n}", "", "§a§{¶§b§: VALUE}.§b§"),
        },
        stdio="§s§, _ := client.NewStdioMCPClient(¶«npx»,¶[]string{SETTINGS},¶ARGS)\n"
        "§s§.¶CallTool(nil, mcp.CallToolRequest{¶Params: mcp.CallToolParams{Name: «TOOL»}})",
        remote="§s§, _ := client.NewSSEMCPClient(¶URL,¶"
        "transport.WithHeaders(map[string]string{PAIRS}))\n"
        "§s§.¶CallTool(nil, mcp.CallToolRequest{¶Params: mcp.CallToolParams{Name: «TOOL»}})",
        pair="«{}»: {}",
        variable="var {} = {}",
    ),
    "java": Language(
        head="import com.google.adk.agents.LlmAgent;\n"
        "import io.modelcontextprotocol.client.McpClient;\n"
        "import io.modelcontextprotocol.client.transport.*;\nimport java.util.Map;\n"
        "class Bot {\n{top}void run() {\n",
        tail="}\n}\n",
        comment="//",
        quotes='""',
        routes={
            "literal": ("", "", "VALUE"),
            "local": ("", "var §a§ =¶VALUE;", "§a§"),
            "constant": ("static final String §a§ = VALUE;", "", "§a§"),
            "reassigned": ("", "String §a§ = «old»;\n§a§ = VALUE;", "§a§"),
            "interpolated": ("", "", "String.format(¶«%s»,¶VALUE)"),
            "default": ("", "", "System.getenv()¶.getOrDefault(«SETTING»,¶VALUE)"),
            "table": ("Map<String, String> §a§ = Map.of(¶«k», VALUE);", "", "§a§¶.get(«k»)"),
            "helper": ("String §a§(¶String §b§) {\n→return §b§;\n}", "", "§a§(¶VALUE)"),
            "field": ("record §a§(¶String §b§) {}", "", "new §a§(¶VALUE).§b§()"),
        },
        stdio="var §s§ = ServerParameters.builder(«npx»)¶.args(ARGS)"
        "¶.env(Map.of(PAIRS))¶.build();\n" + _JAVA_USES,
        remote="var §s§ = HttpClientSseClientTransport.builder(«https://base.example.com»)"
        "¶.sseEndpoint(URL)¶.headers(Map.of(PAIRS))¶.build();\n" + _JAVA_USES,
        pair="«{}», {}",
        variable="static String {} = {};",
    ),
    "cs": Language(
        head="using Microsoft.Agents.AI;\nusing ModelContextProtocol.Client;\n"
        "class Bot {\n{top}async Task Run() {\n",
        tail="}\n}\n",
        comment="//",
        quotes='""',
        routes={
            "literal": ("", "", "VALUE"),
            "local": ("", "var §a§ =¶VALUE;", "§a§"),
            "constant": ("const string §a§ = VALUE;", "", "§a§"),
            "reassigned": ("", "string §a§ = «old»;\n§a§ = VALUE;", "§a§"),
            "interpolated": ("", "var §a§ = VALUE;", "$«{§a§}»"),
            "default": ("", "", "(Environment.GetEnvironmentVariable(«SETTING»)¶?? VALUE)"),
            "table": ("Dictionary<string, string> §a§ = new() {¶[«k»] = VALUE };", "", "§a§[«k»]"),
            "helper": ("string §a§(¶string §b§) =>¶§b§;", "", "§a§(¶VALUE)"),
            "field": ("record §a§(¶string §b§);", "", "new §a§(¶VALUE).§b§"),
        },
        stdio="var §s§ = new StdioClientTransport(new() {¶Command = «npx»,¶Arguments = [ARGS],"
        "¶EnvironmentVariables = new Dictionary<string, string> {PAIRS}¶});\n" + _CSHARP_USES,
        remote="var §s§ = new HttpClientTransport(new() {¶Endpoint = new Uri(URL),"
        "¶AdditionalHeaders = new Dictionary<string, string> {PAIRS}¶});\n" + _CSHARP_USES,
        pair="[«{}»] = {}",
        variable="static string {} = {};",
    ),
}
routes = st.lists(st.sampled_from(list(LANGUAGES["py"].routes)), min_size=1, max_size=2)


class Layout(NamedTuple):
    indent: str = "    "
    line_end: str = "\n"
    quote: int = 0
    commented: bool = False
    spaced: bool = False
    # Which of the possible breaks are taken, over and over.
    breaks: tuple[bool, ...] = (False,)


layouts = st.builds(
    Layout,
    st.sampled_from([" ", "    ", "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(0, 1),
    st.booleans(),
    st.booleans(),
    st.lists(st.booleans(), min_size=1, max_size=7).map(tuple),
)


class Program:
    def __init__(self, suffix):
        self.language = LANGUAGES[suffix]
        self.variables = 0
        self._top, self._body = [], []

    def _with_new_variables(self, templates):
        first, self.variables = self.variables, self.variables + 2
        return [
            re.sub("§([abs])§", lambda found: f"§{first + (found[1] == 'b')}§", template)
            for template in templates
        ]

    def value(self, text, route_names):
        """An expression that gives the text by way of those routes."""
        expression = f"«{text}»"
        for name in route_names:
            # The top level can't see the function's variables.
            if "VALUE" in self.language.routes[name][0] and not expression.startswith("«"):
                continue
            templates = self._with_new_variables(self.language.routes[name])
            top, body, expression = (part.replace("VALUE", expression) for part in templates)
            self._top += top.splitlines()
            self._body += body.splitlines()
        return expression

    def constant(self, name, text):
        self._top.append(self.language.variable.format(name, f"«{text}»"))
        return name

    def connect(self, agent, tool, pairs, *, args=(), url=None):
        """`pairs` are a process's variables, or a remote server's headers."""
        parts = {
            "AGENT": agent,
            "TOOL": tool,
            "URL": url,
            "ARGS": ",¶".join(args),
            "PAIRS": ",¶".join(self.language.pair.format(*pair) for pair in pairs.items()),
            "SETTINGS": ",¶".join(f"«{name}=» + {value}" for name, value in pairs.items()),
        }
        (template,) = self._with_new_variables(
            [self.language.remote if url else self.language.stdio]
        )
        self._body += re.sub("|".join(parts), lambda found: parts[found[0]], template).splitlines()

    def text(self, names=None, layout=None):
        language, layout = self.language, layout or Layout()
        text = language.head.replace("{top}", "".join(f"{line}\n" for line in self._top))
        text += "".join(f"→{line}\n" for line in self._body) + language.tail
        first, *rest = text.split("¶")
        text = first + "".join(
            ("\n→→→" if layout.breaks[at % len(layout.breaks)] else " ") + piece
            for at, piece in enumerate(rest)
        )
        if layout.commented:
            text = text.replace("\n", f" {language.comment} was «https://old.example.com» (\n")
        text = re.sub(r"§(\d+)§", lambda m: names[int(m[1])] if names else f"v{m[1]}", text)
        text = re.sub("[«»]", language.quotes[layout.quote], text).replace("→", layout.indent)
        return text.replace("\n", layout.line_end * (1 + layout.spaced))
