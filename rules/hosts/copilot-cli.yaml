name: Copilot CLI
kind: host
shared_instructions: [.github/copilot-instructions.md, ".github/instructions/**/*.md", AGENTS.md]
moved_by: {COPILOT_HOME: ~/.copilot}
entry:
  allowed_tools: [tools]
dialects:
  - id: copilot-cli
    files: [.github/mcp.json]
    user: [~/.copilot/mcp-config.json]
    servers:
      - mcpServers.*
      - {at: "[!mcpServers].*", loose: true}
