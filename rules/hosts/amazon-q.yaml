name: Amazon Q
kind: host
instructions: [".amazonq/rules/**/*.md"]
built_in_tools:
  execute_bash: [shell]
  fs_read: [file_read]
  fs_write: [file_write]
  use_aws: [cloud]
dialects:
  - id: amazon-q
    files: [.amazonq/mcp.json, .amazonq/default.json]
    user: [~/.aws/amazonq/mcp.json, ~/.aws/amazonq/default.json]
    servers: [mcpServers.*]

  - id: amazon-q-agent
    files: [.amazonq/cli-agents/*.json]
    user: [~/.aws/amazonq/cli-agents/*.json]
    agents:
      - at: .
        named_by_file: true
        servers: [mcpServers.*]
        mentions:
          - {at: tools.*, pattern: &tool '^@(?P<name>[^/]++)(?:/(?P<tool>.+))?$', effect: use}
          - {at: tools.*, pattern: *tool, effect: allow_tool}
          - {at: allowedTools.*, pattern: *tool, effect: approve}
          - {at: tools.*, effect: built_in}
