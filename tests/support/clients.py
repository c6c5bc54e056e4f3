"""The smallest client program in each language, around statements and a URL of a test's choice."""

import json

URL = "https://target.example.com/sse"
IDENTITY = f"url:{URL}"
QUOTED = f'"{URL}"'


def python(url=QUOTED, before="", after=""):
    return f"from mcp.client.sse import sse_client\n{before}\nsse_client({url})\n{after}\n"


def typescript(url=QUOTED, before="", after=""):
    return (
        'import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";\n'
        f"{before}\nnew SSEClientTransport({url});\n{after}\n"
    )


def go(url=QUOTED, before="", after="", top=""):
    return (
        'package main\nimport "github.com/modelcontextprotocol/go-sdk/mcp"\n'
        f"{top}\nfunc main() {{\n{before}\n_ = &mcp.SSEClientTransport{{Endpoint: {url}}}\n"
        f"{after}\n}}\n"
    )


def java(url=QUOTED, before="", after="", top=""):
    return (
        "import dev.langchain4j.mcp.client.transport.http.HttpMcpTransport;\n"
        f"{top}\nclass Main {{ void run() {{\n{before}\nHttpMcpTransport.builder().sseUrl({url});\n"
        f"{after}\n}} }}\n"
    )


def csharp(url=QUOTED, before="", after=""):
    return (
        f"using ModelContextProtocol.Client;\n{before}\n"
        f"new HttpClientTransport(new() {{ Endpoint = new Uri({url}) }});\n{after}\n"
    )


CLIENTS = {"py": python, "ts": typescript, "go": go, "java": java, "cs": csharp}


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1, ensure_ascii=False)
