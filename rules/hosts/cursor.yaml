name: Cursor
kind: host
home_folder: ~/.cursor
instructions: [.cursorrules, ".cursor/rules/**/*"]
shared_instructions: [AGENTS.md]
entry:
  secrets: [auth.CLIENT_SECRET]
built_in_tools:
  terminal: [shell]
dialects:
  - id: cursor
    files: [.cursor/mcp.json]
    user: [~/.cursor/mcp.json]
    servers: [mcpServers.*]

  - id: cursor-permissions
    user: [~/.cursor/permissions.json]
    governs_folder: true
    mentions:
      - {at: mcpAllowlist.*, pattern: '^(?P<name>[^:]++):(?P<tool>.+)$', effect: approve}
      - {at: terminalAllowlist.*, every: true, effect: built_in}
