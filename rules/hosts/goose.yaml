name: Goose
kind: host
instructions: [.goosehints]
entry:
  command: [cmd]
  url: [uri]
  env_names: [envs]
  allowed_tools: [available_tools]
  empty_tools_mean_all: true
  env_references: [env_keys]
built_in_tools:
  developer: [shell, file_read, file_write]
  computercontroller: [shell, network]
dialects:
  - id: goose
    user:
      linux: [~/.config/goose/config.yaml]
      macos: [~/.config/goose/config.yaml]
      windows: ["%APPDATA%/Block/goose/config/config.yaml"]
    permission_mode: [GOOSE_MODE]
    model: [GOOSE_MODEL]
    # The other types are Goose's own code.
    servers: &servers
      - "extensions.*[type=stdio|sse|streamable_http]"
    mentions: &own
      - {at: ["extensions.*[type=builtin][enabled=true].name", "extensions.*[type=builtin][!enabled].name"], effect: built_in}

  - id: goose-recipe
    sniff: ["*.yaml", "*.yml"]
    servers: *servers
    mentions: *own

  - id: goose-plugin
    files: [.agents/plugins/*/.mcp.json]
    servers:
      - {at: mcpServers.*, entry: &plain {command: [command], url: [url], env_names: [env]}}
      - {at: "[!mcpServers].*", entry: *plain, loose: true}
