"""The ways in which Java code arrives at a command line or a URL."""

import pytest

from support.code import edge_to, scan, wiring

HEAD = """\
package bot;

import static bot.conf.Hosts.SHARED;

import bot.conf.*;
import dev.langchain4j.mcp.client.transport.http.HttpMcpTransport;
import io.modelcontextprotocol.client.*;
import io.modelcontextprotocol.client.transport.*;
import java.util.*;

"""
NET = "public class Net { static Object open(String url) { return HttpMcpTransport.builder().sseUrl(url).build(); } }"
A, B = "url:https://a.example/mcp", "url:https://b.example/mcp"
PAIRED = ["npm:left-mcp", "pypi:mcp-server-git"]


def method(statements, members=""):
    return f"class Bot {{\n{members}\nvoid run(String[] args) {{\n{statements}\n}}\n}}"


CASES = {
    "constant": (method("Net.open(U);", 'static final String U = "https://a.example/mcp";'), [A]),
    "constant of another package": (method("Net.open(Hosts.SHARED);"), [B]),
    "static import": (method("Net.open(SHARED);"), [B]),
    "qualified name": (method("Net.open(bot.conf.Hosts.SHARED);"), [B]),
    "nested constants with one name": (
        method(
            "Net.open(Two.U);",
            'static class One { static final String U = "https://b.example/mcp"; }\n'
            'static class Two { static final String U = "https://a.example/mcp"; }',
        ),
        [A],
    ),
    "a variable hides a field": (
        method(
            'String u = "https://a.example/mcp"; Net.open(u);',
            'String u = "https://b.example/mcp";',
        ),
        [A],
    ),
    "static field set later": (
        method("Net.open(u);", 'static String u; static { u = "https://a.example/mcp"; }'),
        [A],
    ),
    "field set with no this": (
        method("Net.open(u);", 'private String u; void init() { u = "https://a.example/mcp"; }'),
        [A],
    ),
    "inherited field and method": (
        'class Bot extends Base { Bot() { super("https://a.example"); } void run() { Net.open(host + path()); } }',
        [A],
    ),
    "outer field from an anonymous class": (
        method(
            "new Thread(new Runnable() { public void run() { Net.open(u); } });",
            'String u = "https://a.example/mcp";',
        ),
        [A],
    ),
    "overloaded methods": (
        method(
            'go("a.example"); go("https://b.example", "/mcp");',
            'void go(String host) { go("https://" + host, "/mcp"); }\nvoid go(String base, String path) { Net.open(base + path); }',
        ),
        [A, B],
    ),
    "overloaded constructors": (
        'class C { final String u; C() { this("https://a.example/mcp"); } C(String u) { this.u = u; }\n'
        'C(String h, int p) { u = "https://unused.example"; } }\n'
        + method('Net.open(new C().u); Net.open(new C("https://b.example/mcp").u);'),
        [A, B],
    ),
    "environment default": (
        method('Net.open(System.getenv().getOrDefault("U", "https://a.example/mcp"));'),
        [A],
    ),
    "optional": (
        method(
            'Net.open(Optional.ofNullable(System.getenv("U")).orElse("https://a.example/mcp"));'
        ),
        [A],
    ),
    "empty filled in": (
        method(
            'String u = System.getenv("U"); if (u == null || u.isBlank()) u = "https://a.example/mcp"; Net.open(u);'
        ),
        [A],
    ),
    "argument or default": (
        method('Net.open(args.length > 0 ? args[0] : "https://a.example/mcp");'),
        [A],
    ),
    "no default": (method('Net.open(System.getenv("U"));'), ["dynamic"]),
    "system property": (
        method('Net.open(System.getProperty("unset", "https://a.example/mcp"));'),
        [A],
    ),
    "format": (
        method(
            'Net.open(String.format("http://%s:%d/mcp", "localhost", 81)); Net.open("https://%s/mcp".formatted("a.example"));'
        ),
        ["url:http://localhost:81/mcp", A],
    ),
    "switch": (
        method(
            'Net.open(switch (args[0]) { case "a" -> "https://a.example/mcp"; default -> { yield "https://b.example/mcp"; } });'
        ),
        [A, B],
    ),
    "@Value from the settings": (method("Net.open(u);", '@Value("${crm.url}") String u;'), [A]),
    "@Value default": (
        method("Net.open(u);", '@Value("${unset:${ALSO:https://b.example}}/mcp") String u;'),
        [B],
    ),
    "@Value with nothing": (method("Net.open(u);", '@Value("${unset}") String u;'), ["dynamic"]),
    "@Value parameter": (
        'class C { @Bean Object c(@Value("${crm.url}") String u) { return Net.open(u); } }',
        [A],
    ),
    "@ConfigProperty": (
        method(
            "Net.open(u);",
            '@ConfigProperty(name = "unset", defaultValue = "https://b.example/mcp") String u;',
        ),
        [B],
    ),
    "@ConfigurationProperties with Lombok": (
        '@Data @ConfigurationProperties(prefix = "crm") class P { String url; String spare = "https://b.example/mcp"; }\n'
        + method("Net.open(p.getUrl()); Net.open(p.getSpare());", "private final P p;"),
        [A, B],
    ),
    "@ConfigurationProperties with a setter": (
        '@ConfigurationProperties("crm") class P { private String url = "https://b.example/mcp";\n'
        "public String getUrl() { return url; } public void setUrl(String url) { this.url = url; } }\n"
        + method("Net.open(p.getUrl());", "@Autowired P p;"),
        [A],
    ),
    "@ConfigurationProperties record": (
        '@ConfigurationProperties("crm") record P(String url) {}\nclass C { C(P p) { Net.open(p.url()); } }',
        [A],
    ),
    "records in a loop": (
        "record S(String command, List<String> args) {}\n"
        + method(
            'for (S s : List.of(new S("npx", List.of("left-mcp")), new S("uvx", List.of("mcp-server-git"))))\n'
            "ServerParameters.builder(s.command()).args(s.args()).build();"
        ),
        PAIRED,
    ),
    "a map's forEach": (
        method(
            'Map.of("npx", "left-mcp", "uvx", "mcp-server-git").forEach((c, p) -> ServerParameters.builder(c).args(p).build());'
        ),
        PAIRED,
    ),
    "a map's entries": (
        method(
            'var m = new HashMap<String, String>(); m.put("npx", "left-mcp"); m.put("uvx", "mcp-server-git");\n'
            "for (var e : m.entrySet()) ServerParameters.builder(e.getKey()).args(e.getValue()).build();"
        ),
        PAIRED,
    ),
    "stream": (
        method(
            'List.of("https://a.example/mcp", "https://b.example/mcp").stream().map(Net::open).toList();'
        ),
        [A, B],
    ),
    "list that grows": (
        method(
            'List<String> a = new ArrayList<>(); a.add("-y"); a.add("left-mcp"); ServerParameters.builder("npx").args(a).build();'
        ),
        ["npm:left-mcp"],
    ),
    "variable arguments": (
        method(
            'go("-y", "left-mcp"); go(new String[] {"left-mcp"});',
            'void go(String... all) { ServerParameters.builder("npx").args(new ArrayList<>(Arrays.asList(all))).build(); }',
        ),
        ["npm:left-mcp"],
    ),
    "@Value as a list": (
        method(
            'ServerParameters.builder("npx").args(all).build();',
            '@Value("${unset:-y,left-mcp}") List<String> all;',
        ),
        ["npm:left-mcp"],
    ),
    "a builder before the URL": (
        method(
            'new HttpClientSseClientTransport(HttpClient.newBuilder(), "https://a.example", mapper);'
        ),
        ["url:https://a.example/sse"],
    ),
    "overloads for text and for an object": (
        'class S { String url = "https://a.example/mcp"; }\n'
        + method(
            'go(new S()); go("https://b.example/mcp");',
            "void go(String u) { Net.open(u); } void go(S s) { go(s.url); }",
        ),
        [A, B],
    ),
    "optional that is mapped": (
        method(
            'Net.open(Optional.ofNullable(System.getenv("U")).map(s -> s.trim()).orElseGet(() -> "https://a.example/mcp"));'
        ),
        [A],
    ),
    "the rest of a command line": (
        method(
            'var all = List.of("npx", "left-mcp"); ServerParameters.builder(all.get(0)).args(all.subList(1, all.size())).build();'
        ),
        ["npm:left-mcp"],
    ),
    "enum": (
        'enum E { ONE("https://a.example/mcp"), TWO("https://b.example/mcp"); final String url; E(String url) { this.url = url; } }\n'
        + method("for (E e : E.values()) Net.open(e.url);"),
        [A, B],
    ),
    "builder in a variable": (
        method(
            'var b = HttpClientSseClientTransport.builder("https://a.example");\nb.sseEndpoint("/mcp");\nb.build();'
        ),
        [A],
    ),
    "Lombok builder and setter": (
        "@Data @Builder class S { String url; }\n"
        + method(
            'Net.open(S.builder().url("https://a.example/mcp").build().getUrl());\n'
            'S s = new S(); s.setUrl("https://b.example/mcp"); Net.open(s.getUrl());'
        ),
        [A, B],
    ),
    "builder in the source": (
        "class S { static class Builder { String url; Builder url(String url) { this.url = url; return this; }\n"
        "Object build() { return Net.open(url); } } static Builder builder() { return new Builder(); } }\n"
        + method('S.builder().url("https://a.example/mcp").build();'),
        [A],
    ),
    "function": (
        method(
            'Function<String, String> f = h -> "https://" + h + "/mcp"; Net.open(f.apply("a.example"));'
        ),
        [A],
    ),
    "committed config": (
        "class S { public String url; }\n"
        + method(
            'Net.open(new com.fasterxml.jackson.databind.ObjectMapper().readValue(getClass().getResourceAsStream("/crm.json"), S.class).url);'
        ),
        [B],
    ),
}
OTHERS = {
    "pom.xml": "<project/>",
    "src/main/resources/application.yml": "crm:\n  url: https://a.example/mcp\n",
    "src/main/resources/crm.json": '{"url": "https://b.example/mcp"}',
    "src/main/java/bot/conf/Hosts.java": 'package bot.conf;\npublic interface Hosts { String SHARED = "https://b.example/mcp"; }',
    "src/main/java/bot/other/Hosts.java": 'package bot.other;\npublic interface Hosts { String SHARED = "https://c.example"; }',
    "src/main/java/bot/conf/Base.java": "package bot.conf;\npublic class Base { protected final String host;\n"
    'protected Base(String host) { this.host = host; } protected String path() { return "/mcp"; } }',
}
MAIN = "src/main/java/bot/Bot.java"


@pytest.mark.parametrize(("code", "servers"), CASES.values(), ids=CASES)
def test_one_file(code, servers):
    assert wiring(scan({MAIN: HEAD + code + NET * ("Net" in code), **OTHERS})) == sorted(servers)


def test_a_bean_reaches_a_class_that_imports_nothing_of_its_maker():
    beans = """class Beans {
        @Bean McpSyncClient crm() { return McpClient.sync(HttpClientStreamableHttpTransport.builder("https://a.example").build()).build(); }
        @Bean McpSyncClient wiki() { return McpClient.sync(HttpClientStreamableHttpTransport.builder("https://b.example").build()).build(); }
    }"""
    desk = """package desk;
    import io.modelcontextprotocol.client.McpSyncClient;
    import io.modelcontextprotocol.spec.McpSchema;
    class Desk {
        private final McpSyncClient client;
        Desk(@Qualifier("wiki") McpSyncClient client) { this.client = client; }
        void ask() { client.callTool(new McpSchema.CallToolRequest("search", null)); }
    }"""
    report = scan({MAIN: HEAD + beans, "src/main/java/desk/Desk.java": desk, **OTHERS})
    assert (edge_to(report, A).tools, edge_to(report, B).tools) == ((), ("search",))


def test_a_wrapper_in_one_module_is_called_from_another():
    files = {
        "core/pom.xml": "<project><artifactId>acme-core</artifactId></project>",
        f"core/{MAIN}": HEAD + NET,
        "app/pom.xml": "<project><dependencies><dependency><artifactId>acme-core</artifactId></dependency></dependencies></project>",
        "app/src/main/java/app/App.java": "package app;\nimport bot.Net;\n"
        + method('Net.open("https://a.example/mcp");'),
        "app/src/test/java/app/Check.java": "package app;\nimport bot.Net;\n"
        + method('Net.open("https://b.example/mcp");'),
    }
    assert wiring(scan(files)) == [A]


@pytest.mark.parametrize("name", ["crm.api-key", "unset.api-key:plainword"])
def test_a_setting_named_like_a_credential_is_withheld(name):
    code = method(
        'Net.open("https://a.example/" + u + "/mcp");', f'@Value("${{{name}}}") String u;'
    )
    settings = {"src/main/resources/application.properties": "crm.api-key=plainword"}
    assert wiring(scan({MAIN: HEAD + code + NET, **settings})) == ["url:https://a.example/*/mcp"]


@pytest.mark.parametrize(
    ("given", "names"),
    [('"Team", "plainword"', ("Team",)), ('new String[] {"Team", "plainword"}', ())],
)
def test_a_headers_value_is_never_taken_for_a_name(given, names):
    request = f"java.net.http.HttpRequest.newBuilder().headers({given})"
    code = method(
        f'HttpClientStreamableHttpTransport.builder("https://a.example").requestBuilder({request});'
    )
    (evidence,) = edge_to(scan({MAIN: HEAD + code}), A).evidence
    assert evidence.header_names == names
