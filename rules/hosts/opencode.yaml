name: OpenCode
kind: host
shared_instructions: [AGENTS.md]
user_instructions: [~/.config/opencode/AGENTS.md]
variables: [bare-env, bare-file]
entry:
  secrets: [oauth.clientSecret]
built_in_tools:
  bash: [shell]
  read: [file_read]
  edit: [file_write]
  write: [file_write]
  webfetch: [network]
  websearch: [network]
dialects:
  - id: opencode
    files: [opencode.json, opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
    user:
      - ~/.config/opencode/config.json
      - ~/.config/opencode/opencode.json
      - ~/.config/opencode/opencode.jsonc
      - ~/.opencode/opencode.json
      - ~/.opencode/opencode.jsonc
    model: [model]
    servers: [mcp.*]
    held_in: [OPENCODE_CONFIG_CONTENT]
    # What one agent is allowed runs unasked, whatever holds for the others.
    tool_rules: [permission, permission.*, "agent.*.permission.*[=allow]"]
    mentions:
      - {at: ["permission.*[=allow|ask]", "tools.*[=true]"], from_keys: true, effect: built_in}
      - {at: "permission.*.*[=allow|ask]", from_keys: true, pattern: '^(?P<name>\w++)', effect: built_in}
      # An agent of the same file may switch these tools on again.
      - {at: "[!agent].tools.*[=false]", from_keys: true, pattern: '^(?P<name>.+?)_?\*$', effect: deny}
