name: Kiro
kind: host
home_folder: ~/.kiro
instructions: [".kiro/steering/**/*"]
shared_instructions: [AGENTS.md]
user_instructions: ["~/.kiro/steering/**/*"]
built_in_tools:
  execute_bash: [shell]
  shell: [shell]
  fs_read: [file_read]
  read: [file_read]
  fs_write: [file_write]
  write: [file_write]
  use_aws: [cloud]
  aws: [cloud]
dialects:
  - id: kiro
    files: [.kiro/settings/mcp.json]
    user: [~/.kiro/settings/mcp.json]
    servers: [mcpServers.*, powers.mcpServers.*]

  - id: kiro-agent
    files: [.kiro/agents/*.json]
    user: [~/.kiro/agents/*.json]
    agents:
      - at: .
        named_by_file: true
        servers: [mcpServers.*]
        mentions:
          - {at: tools.*, pattern: &tool '^@(?P<name>[^/]++)(?:/(?P<tool>.+))?$', effect: use}
          - {at: tools.*, pattern: *tool, effect: allow_tool}
          - {at: allowedTools.*, pattern: *tool, effect: approve}
          - {at: tools.*, effect: built_in}
