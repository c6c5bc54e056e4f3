"""What an agent or a program can do through its own tools."""

from support.code import scan


def test_built_in_tools_are_found_in_options_that_a_caller_passes():
    adapter = """from claude_agent_sdk import ClaudeAgentOptions
def build(options):
    print(options.get("allowed_tools"), options.get("mcp_servers"))
    return ClaudeAgentOptions(**options)
"""
    main = """from adapter import build
servers = {"docs": {"type": "http", "url": "https://docs.example.com/mcp"}}
build({"mcp_servers": servers, "allowed_tools": ["Bash"]})
"""
    (program,) = scan({"adapter.py": adapter, "main.py": main}).agents
    assert program.capabilities == ("shell",)
