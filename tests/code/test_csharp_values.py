"""The ways in which C# code arrives at a command line or a URL."""

import pytest

from support.code import edge_to, scan, wiring

HEAD = """\
using Bot.Conf;
using ModelContextProtocol.Client;
using static Bot.Conf.Hosts;

"""
A, B = "url:https://a.example/mcp", "url:https://b.example/mcp"
PAIRED = ["npm:left-mcp", "pypi:mcp-server-git"]


def http(url):
    return f"new HttpClientTransport(new() {{ Endpoint = new Uri({url}) }})"


def stdio(command, arguments):
    return f"new StdioClientTransport(new() {{ Command = {command}, Arguments = {arguments} }})"


CASES = {
    "interpolation": (
        "const int port = 81;\n" + http('$"http://localhost:{port}/mcp"') + ";",
        ["url:http://localhost:81/mcp"],
    ),
    "verbatim and raw text": (
        http('@"https://a.example/mcp"') + ";\n" + http('"""https://b.example/mcp"""') + ";",
        [A, B],
    ),
    "constant of another namespace": (http("Hosts.Shared") + ";", [B]),
    "using static": (http("Shared") + ";", [B]),
    "qualified name": (http("Bot.Conf.Hosts.Shared") + ";", [B]),
    "relative Uri": (http('new Uri("https://a.example/old"), "/mcp"') + ";", [A]),
    "environment default": (
        http('Environment.GetEnvironmentVariable("U") ?? "https://a.example/mcp"') + ";",
        [A],
    ),
    "empty filled in": (
        'var u = Environment.GetEnvironmentVariable("U");\nif (string.IsNullOrEmpty(u)) u = "https://a.example/mcp";\n'
        + http("u")
        + ";",
        [A],
    ),
    "no default": (
        http('Environment.GetEnvironmentVariable("U") ?? throw new Exception()') + ";",
        ["dynamic"],
    ),
    "setting": (http('builder.Configuration["Crm:Url"]!') + ";", [A]),
    "setting's default": (
        http('builder.Configuration["Unset"] ?? "https://b.example/mcp"') + ";",
        [B],
    ),
    "section": (
        'var crm = builder.Configuration.GetSection("Crm");\n' + http('crm["Url"]') + ";",
        [A],
    ),
    "GetValue": (http('config.GetValue<string>("Unset", "https://b.example/mcp")') + ";", [B]),
    "section as an object": (
        'var o = builder.Configuration.GetSection("Crm").Get<Options>();\n'
        + http("o?.Url")
        + ";"
        + http("o.Spare")
        + ";",
        [A, B],
    ),
    "section bound to an object": (
        'var o = new Options();\nconfig.GetSection("Crm").Bind(o);\n' + http("o.Url") + ";",
        [A],
    ),
    "options": (
        'builder.Services.Configure<Options>(builder.Configuration.GetSection("Crm"));\n'
        "class C(IOptions<Options> options) { private readonly Options _o = options.Value; object Go() => "
        + http("_o.Url")
        + "; }",
        [A],
    ),
    "options with no section": (
        'builder.Services.AddOptions<Options>().BindConfiguration("Unset");\n'
        "class C { C(IOptions<Options> o) { " + http("o.Value.Spare") + "; } }",
        [B],
    ),
    "options set by a function": (
        'services.Configure<Options>(o => o.Url = "https://a.example/mcp");\n'
        "class C(IOptions<Options> o) { object Go() => " + http("o.Value.Url") + "; }",
        [A],
    ),
    "a section's children": (
        'foreach (var s in config.GetSection("Regions").GetChildren()) ' + http('s["At"]') + ";",
        [B],
    ),
    "a range of a command line": (
        'var p = "npx -y left-mcp".Split(" ");\n' + stdio("p[0]", "p[1..]") + ";",
        ["npm:left-mcp"],
    ),
    "out variables": (
        'var d = new Dictionary<string, string> { { "a", "https://a.example/mcp" } };\n'
        'if (d.TryGetValue("a", out var text) && Uri.TryCreate(text, UriKind.Absolute, out var u))\n'
        "new HttpClientTransport(new() { Endpoint = u });",
        [A],
    ),
    "a dictionary named like the settings": (
        'var config = new Dictionary<string, string> { ["a"] = "https://b.example/mcp" };\n'
        + http("config[args[0]]")
        + ";",
        [B],
    ),
    "local function": (
        'Open("https://a.example/mcp");\nvoid Open(string u) => ' + http("u") + ";",
        [A],
    ),
    "default and named arguments": (
        'Open(); Open(b: "b");\nvoid Open(int a = 0, string b = "a") { '
        + http('"https://" + b + ".example/mcp"')
        + "; }",
        [A, B],
    ),
    "tuples": (
        'foreach (var (c, p) in new[] { ("npx", "left-mcp"), ("uvx", "mcp-server-git") })\n'
        + stdio("c", "[p]")
        + ";",
        PAIRED,
    ),
    "a returned tuple's names": (
        "var s = Pick();\n"
        + stdio("s.Command", "s.Args")
        + ';\n(string Command, string[] Args) Pick() => ("npx", ["left-mcp"]);',
        ["npm:left-mcp"],
    ),
    "dictionary": (
        'Dictionary<string, string> d = new() { ["npx"] = "left-mcp" };\nd.Add("uvx", "mcp-server-git");\n'
        "foreach (var e in d) " + stdio("e.Key", "[e.Value]") + ";",
        PAIRED,
    ),
    "records with typeless new": (
        'List<S> all = [new("npx", "left-mcp"), new("uvx", "mcp-server-git")];\n'
        "all.Select(s => "
        + stdio("s.Command", "[s.Package]")
        + ").ToList();\nrecord S(string Command, string Package);",
        PAIRED,
    ),
    "list that grows": (
        'var a = new List<string> { "-y" };\na.AddRange(["left-mcp"]);\n'
        + stdio('"npx"', "[.. a]")
        + ";",
        ["npm:left-mcp"],
    ),
    "switch expression": (
        'var u = "a" switch { "b" or "c" => "https://b.example/mcp", "a" => "https://a.example/mcp", _ => throw new E() };\n'
        + http("u")
        + ";",
        [A],
    ),
    "both sides of #if": (
        '#if DEBUG\nvar u = "https://a.example/mcp";\n#else\nvar u = "https://b.example/mcp";\n#endif\n'
        + http("u")
        + ";",
        [A, B],
    ),
    "initialiser after a constructor": (
        'new C(1) { U = "https://a.example/mcp" }.Go();\n'
        'class C { public C(int n) {} public string U { get; set; } = "https://b.example/mcp"; public object Go() => '
        + http("U")
        + "; }",
        [A],
    ),
    "inherited property": (
        'class C() : Base("https://a.example") { object Go() => ' + http("Address") + "; }",
        [A],
    ),
    "partial class": (
        "namespace Bot.Conf;\npartial class Parts { object Go() => " + http("_url") + "; }",
        [B],
    ),
    "extension method": (
        'builder.Services.AddCrm("https://a.example/mcp");\n'
        "static class Setup {\npublic static object AddCrm(this IServiceCollection s, string u) => "
        + http("u")
        + "; }",
        [A],
    ),
    "typeless new for a field": (
        'class C { HttpClientTransport _t; C() { _t = new(new() { Endpoint = new("https://a.example/mcp") }); } }',
        [A],
    ),
    "options set later": (
        'var o = new HttpClientTransportOptions();\no.Endpoint = new Uri("https://a.example/mcp");\nnew HttpClientTransport(o);',
        [A],
    ),
    "path out of the build's folder": (
        stdio(
            '"dotnet"',
            '["run", "--project", Path.Combine(AppContext.BaseDirectory, "..", "..", "..", "..", "Server")]',
        )
        + ";",
        ["local:Server"],
    ),
}
OTHERS = {
    "Bot/Bot.csproj": "<Project/>",
    "Server/Server.csproj": "<Project/>",
    "Bot/appsettings.json": '{"Crm": {"Url": "https://a.example/mcp"}, "Regions": [{"At": "https://b.example/mcp"}]}',
    "Bot/Conf.cs": """namespace Bot.Conf;
public static class Hosts { public const string Shared = "https://b.example/mcp"; }
public class Options { public string Url { get; set; } = ""; public string Spare { get; init; } = "https://b.example/mcp"; }
public class Base(string host) { protected string Address => $"{host}/mcp"; }
partial class Parts { readonly string _url = "https://b.example/mcp"; }
""",
}


@pytest.mark.parametrize(("code", "servers"), CASES.values(), ids=CASES)
def test_one_file(code, servers):
    assert wiring(scan({"Bot/Program.cs": HEAD + code + "\n", **OTHERS})) == sorted(servers)


@pytest.mark.parametrize(
    "usings",
    [
        {
            "Bot/Usings.cs": "global using ModelContextProtocol.Client;\nglobal using Microsoft.Agents.AI;"
        },
        {
            "Bot/Bot.csproj": '<Project><ItemGroup><Using Include="ModelContextProtocol.Client" />'
            '<Using Include="Microsoft.Agents.AI"/></ItemGroup></Project>'
        },
    ],
)
def test_a_using_of_the_whole_project(usings):
    code = f"""var c = await McpClient.CreateAsync({http("Hosts.Shared")});
    chat.AsAIAgent(name: "Desk", tools: [.. await c.ListToolsAsync()]);"""
    files = {**OTHERS, **usings, "Bot/Program.cs": "using Bot.Conf;\n" + code}
    assert wiring(scan(files)) == [f"Desk -> {B}"]


@pytest.mark.parametrize("registration", ["AddSingleton<McpClient>(_ => c)", "AddSingleton(c)"])
def test_a_registered_client_reaches_the_class_that_asks_for_one(registration):
    files = {
        "Bot/Program.cs": f"{HEAD}var c = await McpClient.CreateAsync({http('Shared')});\nservices.{registration};",
        "Bot/Desk.cs": HEAD
        + 'class Desk(McpClient client) { Task Ask() => client.CallToolAsync("search"); }',
    }
    assert edge_to(scan(OTHERS | files), B).tools == ("search",)


def test_a_client_whose_namespace_is_not_known_is_a_warning():
    report = scan({"Program.cs": "McpClient.CreateAsync(Pigeons.Transport());"})
    assert [(d.code, d.line) for d in report.diagnostics] == [("unresolved-client", 1)]


def test_a_library_reads_the_settings_of_the_application_that_uses_it():
    files = {
        "Core/Core.csproj": "<Project/>",
        "Core/Crm.cs": f"{HEAD}class Crm(IConfiguration all) {{ object Go() => "
        + http('all["Crm:Url"]')
        + "; }",
        "Bot/Bot.csproj": '<Project><ProjectReference Include="../Core/Core.csproj" /></Project>',
    }
    assert wiring(scan(OTHERS | files)) == [A]


def test_a_plugin_added_to_a_kernels_builder_reaches_the_agent():
    code = f"""using Microsoft.SemanticKernel;
    var c = await McpClient.CreateAsync({http("Shared")});
    var builder = Kernel.CreateBuilder();
    builder.Plugins.AddFromFunctions("wiki", (await c.ListToolsAsync()).Select(t => t.AsKernelFunction()));
    new ChatCompletionAgent {{ Name = "Desk", Kernel = builder.Build() }};"""
    assert wiring(scan({"Bot/Program.cs": HEAD + code, **OTHERS})) == [f"Desk -> {B}"]
