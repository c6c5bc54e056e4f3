"""Padding a program, adding hops to it and splitting it into files never change its edges."""

from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.code import scan


class Spelling(NamedTuple):
    """FILE is a file's number, and HOP a function's. NEXT names the function that it calls."""

    path: str
    head: str
    imports: str
    qualifier: str
    start: str
    hop: str
    connect: str
    bystander: str
    comment: str = "//"
    tail: str = ""


SPELLINGS = {
    "python": Spelling(
        path="partFILE.py",
        head="from mcp.client.sse import sse_client\n",
        imports="from partFILE import hopHOP\n",
        qualifier="",
        start="def startHOP():\n    NEXT('URL')\n",
        hop="def hopHOP(NAME):\n    return NEXT(NAME)\n",
        connect="def hopHOP(NAME):\n    return sse_client(NAME)\n",
        bystander="def idleHOP(NAME):\n    return NAME\n",
        comment="#",
    ),
    "typescript": Spelling(
        path="partFILE.ts",
        head='import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js"\n',
        imports='import { hopHOP } from "./partFILE"\n',
        qualifier="",
        start='export function startHOP() { NEXT("URL") }\n',
        hop="export function hopHOP(NAME: string) { return NEXT(NAME) }\n",
        connect="export const hopHOP = (NAME: string) => new SSEClientTransport(new URL (NAME))\n",
        bystander="export function idleHOP(NAME: string) { return NAME }\n",
    ),
    "go": Spelling(
        path="partFILE.go",
        head='package main\nimport "github.com/mark3labs/mcp-go/client"\n',
        imports="",
        qualifier="",
        start='func startHOP() { NEXT("URL") }\n',
        hop="func hopHOP(NAME string) { NEXT(NAME) }\n",
        connect="func hopHOP(NAME string) { client.NewSSEMCPClient(NAME) }\n",
        bystander="func idleHOP(NAME string) string { return NAME }\n",
    ),
    "java": Spelling(
        path="PartFILE.java",
        head="package app;\nimport io.modelcontextprotocol.client.transport.*;\nclass PartFILE {\n",
        imports="",
        qualifier="PartFILE.",
        start='static void startHOP() { NEXT("URL"); }\n',
        hop="static void hopHOP(String NAME) { NEXT(NAME); }\n",
        connect="static void hopHOP(String NAME) {\n"
        "  HttpClientSseClientTransport.builder(NAME).build();\n}\n",
        bystander="static String idleHOP(String NAME) { return NAME; }\n",
        tail="}\n",
    ),
    "csharp": Spelling(
        path="PartFILE.cs",
        head="using ModelContextProtocol.Client;\nnamespace App;\nclass PartFILE {\n",
        imports="",
        qualifier="PartFILE.",
        start='static void startHOP() { NEXT("URL"); }\n',
        hop="public static void hopHOP(string NAME) { NEXT(NAME); }\n",
        connect="public static void hopHOP(string NAME) {\n"
        "  new HttpClientTransport(new() { Endpoint = new Uri(NAME) });\n}\n",
        bystander="static string idleHOP(string NAME) { return NAME; }\n",
        tail="}\n",
    ),
}
URLS = ["https://one.example.com/sse", "https://two.example.com/sse"]


class Hop(NamedTuple):
    parameter: str = "url"
    starts_a_file: bool = False
    comment_kilobytes: int = 0
    bystanders: int = 0


hops = st.builds(
    Hop,
    st.sampled_from(["url", "agent", "bot", "x", "config"]),
    st.booleans(),
    st.sampled_from([0, 0, 0, 40]),
    st.sampled_from([0, 0, 200]),
)


def program(spelling, chain):
    """Two functions each hand a URL down one chain of hops, and the last hop connects to it."""
    homes = [0]
    for hop in chain:
        homes.append(homes[-1] + hop.starts_a_file)
    bodies = dict.fromkeys(homes, "")
    imports = dict.fromkeys(homes, "")

    def name_of(number, home):
        theirs = str(homes[number + 1])
        if homes[number + 1] == home:
            return f"hop{number}"
        imports[home] = spelling.imports.replace("FILE", theirs).replace("HOP", str(number))
        return f"{spelling.qualifier.replace('FILE', theirs)}hop{number}"

    for number, url in enumerate(URLS):
        start = spelling.start.replace("HOP", str(number)).replace("URL", url)
        bodies[0] += start.replace("NEXT", name_of(0, 0))
    for number, (hop, home) in enumerate(zip(chain, homes[1:], strict=True)):
        is_last = number == len(chain) - 1
        own = spelling.connect if is_last else spelling.hop
        text = f"{spelling.comment} {'padding ' * 128}\n" * hop.comment_kilobytes
        for other in range(hop.bystanders):
            text += spelling.bystander.replace("HOP", f"{number}_{other}")
        text += own.replace("HOP", str(number))
        text = text if is_last else text.replace("NEXT", name_of(number + 1, home))
        bodies[home] += text.replace("NAME", hop.parameter)
    return {
        spelling.path.replace("FILE", str(home)): spelling.head.replace("FILE", str(home))
        + imports[home]
        + body
        + spelling.tail
        for home, body in bodies.items()
    }


def assert_both_servers(files):
    report = scan(files)
    assert sorted(server.identity for server in report.servers) == [f"url:{url}" for url in URLS]
    assert (len(report.edges), list(report.diagnostics)) == (2, [])


@pytest.mark.parametrize("language", SPELLINGS)
@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(chain=st.lists(hops, min_size=1, max_size=12))
def test_padding_hops_and_files_do_not_change_the_edges(language, chain):
    assert_both_servers(program(SPELLINGS[language], chain))


@pytest.mark.parametrize("language", SPELLINGS)
def test_a_value_is_followed_through_fifty_files(language):
    assert_both_servers(program(SPELLINGS[language], [Hop(starts_a_file=True)] * 50))
