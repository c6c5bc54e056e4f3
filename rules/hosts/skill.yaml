name: Skill
kind: generic
entry: {row: .}
dialects:
  - id: skill
    sniff: [SKILL.md, skill.md]
    loose: true
    servers: [mcpServers.*, mcp_servers.*, mcp-servers.*, "mcp[!url][!command].*", metadata.mcpServers.*]
