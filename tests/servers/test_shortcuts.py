"""The work that the search for tools and their effects skips must hide nothing."""

import json

import pytest

from support.servers import effects_of, scan

PYTHON = """import subprocess
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("demo")
"""
TYPESCRIPT = """import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "demo" });
"""


def tools(files):
    (server,) = scan(files).definitions
    return {tool.name: effects_of(tool) for tool in server.tools}


def test_a_call_inside_one_that_has_no_effect_is_followed():
    code = """
@mcp.tool()
def run(command: str):
    print(len(subprocess.check_output(command.strip(), shell=True).decode()))
"""
    assert tools({"server.py": PYTHON + code}) == {"run": ["shell!"]}


def test_a_helper_that_does_nothing_for_one_tool_is_still_walked_for_the_next():
    code = """
def act(action, command):
    if action == "run":
        subprocess.run(command, shell=True)
@mcp.tool()
def preview(command: str):
    act("show", command)
@mcp.tool()
def run(command: str):
    act("run", command)
"""
    assert tools({"server.py": PYTHON + code}) == {"preview": [], "run": ["shell!"]}


def test_a_helper_with_no_effect_still_passes_an_argument_on():
    code = """
def tidy(text):
    return text.strip()
@mcp.tool()
def echo(text: str):
    tidy(text)
@mcp.tool()
def run(command: str):
    subprocess.run(tidy(command), shell=True)
"""
    assert tools({"server.py": PYTHON + code}) == {"echo": [], "run": ["shell!"]}


@pytest.mark.parametrize("first", ["", "print(request)", "print(command)", "str(command).zap()"])
def test_a_later_store_does_not_hide_what_a_variable_held(first):
    code = f"""
@mcp.tool()
def run(request: dict):
    command = request["command"]
    {first}
    request["output"] = subprocess.run(command, shell=True)
    request["again"] = open(command).read()
"""
    assert tools({"server.py": PYTHON + code}) == {"run": ["file_read!", "shell!"]}


def test_a_method_of_text_is_no_use_of_the_client_that_gave_the_text():
    code = """import httpx
def tidy(text: str):
    return text.replace("a", "b")
@mcp.tool()
def fetch():
    return tidy(httpx.get("https://example.com").text)
"""
    (server,) = scan({"server.py": PYTHON + code}).definitions
    assert [(effect.kind, effect.line) for effect in server.tools[0].effects] == [("network", 9)]


@pytest.mark.parametrize(
    "start",
    [
        "launch(",
        "async launch (",
        "static *launch(",
        "launch<T>(",
        "launch /* why */ (",
        "// See also:\n launch(",
        "@logged() launch(",
    ],
)
def test_a_method_is_found_by_its_name_however_it_is_declared(start):
    runner = f"""import {{ execSync }} from "child_process";
export class Runner {{ {start}command) {{ execSync(command); }} }}
"""
    code = """import "./runner";
server.tool("run", ({ command }, extra) => extra.runner.launch(command));
"""
    assert tools({"server.ts": TYPESCRIPT + code, "runner.ts": runner}) == {"run": ["shell!"]}


def test_a_method_is_found_by_its_name_in_a_notebook():
    code = """
class Runner:
    def launch(self, command):
        subprocess.run(command, shell=True)
@mcp.tool()
def run(command: str):
    lookup().launch(command)
"""
    cell = {"cell_type": "code", "source": (PYTHON + code).splitlines(keepends=True)}
    notebook = json.dumps({"cells": [cell], "nbformat": 4}, indent=1)
    assert tools({"server.ipynb": notebook}) == {"run": ["shell!"]}


def test_a_library_is_recognised_through_a_file_that_passes_it_on():
    files = {
        "server.ts": TYPESCRIPT + 'import { add } from "./tools";\nadd(server);\n',
        "library.ts": 'export * from "@modelcontextprotocol/ext-apps";\n',
        "tools.ts": """import { registerAppTool } from "./library";
export function add(server) {
  registerAppTool(server, "ping", {}, () => fetch("https://example.com"));
}
""",
    }
    assert tools(files) == {"ping": ["network"]}
