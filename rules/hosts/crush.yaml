name: Crush
kind: host
instructions: [CRUSH.md]
shared_instructions: [AGENTS.md]
variables: [command-output, dollar]
entry:
  secrets: [oauth_client_secret]
built_in_tools:
  bash: [shell]
  edit: [file_write]
  multiedit: [file_write]
  write: [file_write]
  view: [file_read]
  fetch: [network]
  download: [network, file_write]
dialects:
  - id: crush
    files: [crush.json, .crush.json]
    user: [~/.config/crush/crush.json]
    servers: [mcp.*]
    mentions:
      - {at: permissions.allowed_tools.*, pattern: '^mcp_(?P<name>[^_]++)_(?P<tool>.+)$', effect: approve}
      - {at: permissions.allowed_tools.*, effect: built_in}
