name: Claude Code
kind: host
home_folder: ~/.claude
instructions: [CLAUDE.md, CLAUDE.local.md, .claude/CLAUDE.md, ".claude/rules/**/*.md"]
user_instructions: [~/.claude/CLAUDE.md]
moved_by: {CLAUDE_CONFIG_DIR: ~/.claude}
api_key_variables: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN]
entry:
  secrets: [oauth.clientSecret]
  ignored_switches: [enabled, disabled]
built_in_tools:
  Bash: [shell]
  PowerShell: [shell]
  Read: [file_read]
  Grep: [file_read]
  Edit: [file_write]
  MultiEdit: [file_write]
  NotebookEdit: [file_write]
  Write: [file_write]
  WebFetch: [network]
  WebSearch: [network]
dialects:
  # Copilot CLI, VS Code and Codex plugins read `.mcp.json` too.
  - id: claude-code
    files: [.mcp.json]
    user: ["~/.claude/plugins/cache/**/.mcp.json"]
    system:
      linux: [/etc/claude-code/managed-mcp.json]
      macos: [/Library/Application Support/ClaudeCode/managed-mcp.json]
      windows: ["C:/Program Files/ClaudeCode/managed-mcp.json"]
    servers:
      # Only `type` makes it take a URL that stands beside a command.
      - &command {at: "mcpServers.*[command=?*][!type]", entry: {url: []}}
      - &typed {at: "mcpServers.*[command=?*]", entry: &by-type {transport_from: [type]}}
      - mcpServers.*
      - servers.*
      - {at: "[!mcpServers][!servers].*", entry: *by-type, loose: true}

  - id: claude-code-state
    user: [~/.claude.json]
    sections: projects.*
    servers: [*command, *typed, mcpServers.*]
    mentions:
      - {at: disabledMcpServers.*, effect: disable}

  - id: claude-code-settings
    files: [.claude/settings.json, .claude/settings.local.json]
    user: [~/.claude/settings.json]
    user_ignored: [~/.claude/projects/*/settings.json]
    system:
      linux: [/etc/claude-code/managed-settings.json, /etc/claude-code/managed-settings.d/*.json]
      macos:
        - /Library/Application Support/ClaudeCode/managed-settings.json
        - /Library/Application Support/ClaudeCode/managed-settings.d/*.json
      windows:
        - "C:/Program Files/ClaudeCode/managed-settings.json"
        - "C:/Program Files/ClaudeCode/managed-settings.d/*.json"
    permission_mode: [permissions.defaultMode]
    model: [model]
    environment: [env.*]
    servers:
      - {at: mcpServers.*, ignored_by_host: true}
      - managedMcpServers.*
    governs_folder: true
    switches_project_only: true
    mentions:
      - {at: disabledMcpjsonServers.*, effect: disable}
      - {at: deniedMcpServers.*.serverName, effect: block}
      - {at: enabledMcpjsonServers.*, effect: enable}
      - {at: "enableAllProjectMcpServers[=true]", every: true, effect: trust_all}
      - at: permissions.allow.*
        pattern: &tool '^mcp__(?P<name>[\w*-]{1,128}?)(?:__(?P<tool>[\w*.-]++))?$'
        effect: approve
      - {at: permissions.ask.*, pattern: *tool, effect: ask}
      - {at: permissions.deny.*, pattern: *tool, effect: deny}
      - {at: [permissions.allow.*, permissions.ask.*], pattern: '^(?P<name>[A-Z]\w*+)', effect: built_in}
      - {at: "permissions.defaultMode[=bypassPermissions]", every: true, effect: built_in}

  - id: claude-code-subagent
    files: [".claude/agents/**/*.md"]
    user: ["~/.claude/agents/**/*.md"]
    agents:
      - at: .
        named_by_file: true
        run_by_host: true
        permission_mode: [permissionMode]
        servers: [*command, *typed, mcpServers.*]
        mentions:
          - at: [tools, tools.*]
            pattern: &tools '\bmcp__(?P<name>[\w-]{1,128}?)(?:__(?P<tool>[\w*.-]++))?(?![\w-])'
            effect: use
          - {at: [tools, tools.*], pattern: *tools, effect: allow_tool}
          - {at: [tools, tools.*], pattern: '(?:^|,) *+(?P<name>[A-Z]\w*+)', effect: built_in}

  - id: claude-code-plugin
    files: [.claude-plugin/plugin.json]
    user: ["~/.claude/plugins/cache/**/.claude-plugin/plugin.json"]
    servers: &plugin
      # A bundle is an archive, so its server cannot be read.
      - {at: "mcpServers[=*.mcpb|*.dxt]", always: true}
      - {at: "mcpServers.*[=*.mcpb|*.dxt]", always: true}
      - *command
      - *typed
      - mcpServers.*
    mentions: &paths
      - {at: [mcpServers, mcpServers.*], pattern: '^(?P<name>.+\.json)$', effect: include}
    includes_as: claude-code

  - id: claude-code-marketplace
    files: [.claude-plugin/marketplace.json]
    sections: plugins.*
    section_folder: source
    servers: *plugin
    mentions: *paths
    includes_as: claude-code
