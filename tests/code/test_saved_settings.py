"""Values that JavaScript programs load, or find beside a package."""

import pytest

from support.code import scan, wiring


def test_an_empty_default_does_not_hide_the_servers_that_a_user_saved():
    text = """import fs from "fs"
    import { query } from "@anthropic-ai/claude-agent-sdk"
    const DEFAULTS = {theme: "dark", servers: []}
    const settings = {...DEFAULTS, ...JSON.parse(fs.readFileSync(process.argv[2], "utf8"))}
    const mcpServers = {}
    for (const saved of settings.servers) mcpServers[saved.name] = {type: "http", url: saved.url}
    query({prompt: "Hello", options: {mcpServers}})"""
    assert wiring(scan({"bot.ts": text})) == ["dynamic"]


@pytest.mark.parametrize("library", ["node:path", "pathe", "upath"])
@pytest.mark.parametrize("package", ["ledger", "@acme/ledger"])
def test_a_script_beside_a_packages_main_file_is_that_package(library, package):
    text = f"""import {{ dirname, resolve }} from "{library}"
    import {{ StdioClientTransport }} from "@modelcontextprotocol/sdk/client/stdio.js"
    const script = resolve(dirname(require.resolve("{package}")), "./dist/server.js")
    new StdioClientTransport({{command: "node", args: [script]}})"""
    assert wiring(scan({"bot.ts": text})) == [f"npm:{package}"]


def test_a_loaders_fallback_does_not_hide_the_servers_that_a_user_saved():
    text = """import { readSettings } from "some-store"
    import { query } from "@anthropic-ai/claude-agent-sdk"
    function load(fallback) {
        try { return readSettings() } catch { return fallback }
    }
    const mcpServers = {}
    for (const saved of load({servers: []}).servers) {
        mcpServers[saved.name] = {type: "http", url: saved.url}
    }
    query({prompt: "Hello", options: {mcpServers}})"""
    assert wiring(scan({"bot.ts": text})) == ["dynamic"]
