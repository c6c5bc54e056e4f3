"""Source files as people save them give what clean ones give."""

import codecs
import os

import pytest

from support.capped import write_files
from support.clients import code_cell, notebook
from support.command_line import run

PYTHON = '''# -*- coding: latin-1 -*-
# Café
from agents import Agent
from agents.mcp import MCPServerStdio

async def main():
    line = """uvx \\
mcp-server-git"""
    git = MCPServerStdio({"command": line})
    Agent("Rédacteur", mcp_servers=[git])
    await git.call_tool("git_log")
'''
TYPESCRIPT = """import { Agent, MCPServerStdio } from "@openai/agents"; // Café

async function main() {
    const line = `uvx \\
mcp-server-git`;
    const git = new MCPServerStdio({ fullCommand: line });
    new Agent({ name: "Rédacteur", mcpServers: [git] });
    await git.callTool("git_log");
}
"""
GO = """package main // Café

import (
    "os/exec"
    "github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
    transport := &mcp.CommandTransport{Command: exec.Command("uvx", "mcp-server-git")}
    session, _ := mcp.NewClient(nil, nil).Connect(ctx, transport, nil)
    session.CallTool(ctx, &mcp.CallToolParams{Name: "git_log"})
}
"""
JAVA = """package bot; // Café
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.*;
class Bot {
    void run() {
        var git = ServerParameters.builder("uvx").args(Names.GIT).build();
        McpClient.sync(new StdioClientTransport(git)).build().callTool("git_log");
    }
}
interface Names { String GIT = "mcp-server-git"; }
"""
CSHARP = """using ModelContextProtocol.Client; // Café
#if DEBUG
#else
var git = new StdioClientTransport(new() { Command = "uvx", Arguments = ["mcp-server-git"] });
#endif
await (await McpClient.CreateAsync(git)).CallToolAsync("git_log");
"""
NOTEBOOK = notebook(code_cell(PYTHON.splitlines(keepends=True)))
# The text, the line of its connection and its declared agents.
PROGRAMS = {
    "py": (PYTHON, 9, ["Rédacteur"]),
    "ts": (TYPESCRIPT, 6, ["Rédacteur"]),
    "go": (GO, 9, []),
    "java": (JAVA, 6, []),
    "cs": (CSHARP, 4, []),
    "ipynb": (NOTEBOOK, 16, ["Rédacteur"]),
}
FORMS = {
    "clean": str.encode,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "utf-16 and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-32": lambda text: text.encode("utf-32"),
    "latin-1": lambda text: text.encode("latin-1"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 4).encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace("\n    ", "\n\t").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}
NAMES = [
    "my app/the bot",
    "données/机器人",
    "-a [b]*'c'#%20",
    "a.b.c",
    os.fsdecode(b"caf\xe9/\xff"),
]


def check(capsys, root, suffix):
    _, line, agents = PROGRAMS[suffix]
    report = run(capsys, root, "--format", "json").report
    (edge,) = report["edges"]
    assert [server["identity"] for server in report["servers"]] == ["pypi:mcp-server-git"]
    assert [agent["name"] for agent in report["agents"] if agent["kind"] == "declared"] == agents
    assert (edge["tools"], [evidence["line"] for evidence in edge["evidence"]]) == (
        ["git_log"],
        [line],
    )
    assert report["diagnostics"] == []


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("suffix", PROGRAMS)
def test_encodings_and_line_ends(tmp_path, capsys, suffix, form):
    write_files(tmp_path, {f"bot.{suffix}": FORMS[form](PROGRAMS[suffix][0])})
    check(capsys, tmp_path, suffix)


@pytest.mark.parametrize("name", NAMES, ids=ascii)
@pytest.mark.parametrize("suffix", PROGRAMS)
def test_file_names(tmp_path, capsys, suffix, name):
    root = write_files(tmp_path / "a root", {f"{name}.{suffix}": PROGRAMS[suffix][0]})
    check(capsys, root, suffix)


@pytest.mark.parametrize(
    ("codec", "name"), [("koi8-r", "Редактор"), ("shift_jis", "表示"), ("gbk", "编辑")]
)
def test_a_coding_line_is_obeyed(tmp_path, capsys, codec, name):
    text = PYTHON.replace("latin-1", codec).replace("Rédacteur", name).replace("é", "e")
    write_files(tmp_path, {"bot.py": text.encode(codec)})
    agents = run(capsys, tmp_path, "--format", "json").report["agents"]
    assert [agent["name"] for agent in agents] == [name]


@pytest.mark.parametrize("codec", ["rot13", "hex", "zlib", "undefined", "idna", "no-such"])
def test_a_coding_line_that_names_no_text_encoding(tmp_path, capsys, codec):
    write_files(tmp_path, {"bot.py": PYTHON.replace("latin-1", codec).encode("latin-1")})
    check(capsys, tmp_path, "py")


def test_no_break_spaces_are_spaces_in_javascript(tmp_path, capsys):
    first, rest = TYPESCRIPT.split("\n", 1)
    write_files(tmp_path, {"bot.ts": first.replace(" ", "\xa0") + "\n" + rest})
    check(capsys, tmp_path, "ts")


def test_a_suffix_in_capitals(tmp_path, capsys):
    check(capsys, write_files(tmp_path, {"BOT.PY": PYTHON}), "py")
