name: Codex CLI
kind: host
home_folder: ~/.codex
shared_instructions: [AGENTS.md]
user_instructions: [~/.codex/AGENTS.md]
moved_by: {CODEX_HOME: ~/.codex}
api_key_variables: [OPENAI_API_KEY]
entry:
  url_transport: streamable_http
  approval: [default_tools_approval_mode]
  env_references: [env_vars, bearer_token_env_var]
  header_references: [env_http_headers]
  ignored_switches: [disabled]
dialects:
  - id: codex
    files: [.codex/config.toml]
    # A profile applies only when it is asked for, so the main file's mode and model outrank it.
    user: [~/.codex/*.config.toml, ~/.codex/config.toml]
    system:
      linux: [/etc/codex/managed_config.toml]
      macos: [/etc/codex/managed_config.toml]
      windows: [~/.codex/managed_config.toml, "%ProgramData%/OpenAI/Codex/managed_config.toml"]
    defaults:
      linux: [/etc/codex/config.toml]
      macos: [/etc/codex/config.toml]
      windows: ["%ProgramData%/OpenAI/Codex/config.toml"]
    permission_mode: ["sandbox_mode[=danger-full-access]", approval_policy]
    model: [model]
    servers: [mcp_servers.*]
    mentions:
      - at: "mcp_servers.*.tools.*[approval_mode=approve]"
        from_keys: true
        pattern: &tool '^(?P<name>[^/]++)/(?P<tool>.+)$'
        effect: approve
      - {at: "mcp_servers.*.tools.*[approval_mode=prompt]", from_keys: true, pattern: *tool, effect: ask}

  - id: codex-plugin
    files: [.codex-plugin/plugin.json]
    servers: [mcpServers.*]
    mentions:
      - {at: [mcpServers, mcpServers.*], effect: include}
    includes_as: codex-plugin-servers

  - id: codex-plugin-servers
    servers:
      - mcpServers.*
      - mcp_servers.*
      - {at: "[!mcpServers][!mcp_servers].*", loose: true}
