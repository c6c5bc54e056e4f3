name: Gemini CLI
kind: host
instructions: [GEMINI.md]
user_instructions: [~/.gemini/GEMINI.md]
moved_by: {GEMINI_CLI_HOME: "~"}
api_key_variables: [GEMINI_API_KEY, GOOGLE_API_KEY]
variables: [dollar, percent]
entry:
  secrets: [oauth.clientSecret]
  allowed_tools: [includeTools, include_tools]
  ignored_switches: [enabled, disabled]
built_in_tools:
  run_shell_command: [shell]
  ShellTool: [shell]
  read_file: [file_read]
  read_many_files: [file_read]
  write_file: [file_write]
  replace: [file_write]
  web_fetch: [network]
  google_web_search: [network]
dialects:
  - id: gemini-cli
    files: [.gemini/settings.json]
    user: [~/.gemini/settings.json]
    system:
      linux: [/etc/gemini-cli/settings.json]
      macos: [/Library/Application Support/GeminiCli/settings.json]
      windows: ["C:/ProgramData/gemini-cli/settings.json"]
    defaults:
      linux: [/etc/gemini-cli/system-defaults.json]
      macos: [/Library/Application Support/GeminiCli/system-defaults.json]
      windows: ["C:/ProgramData/gemini-cli/system-defaults.json"]
    permission_mode: [general.defaultApprovalMode]
    model: [model.name, model]
    # A URL comes before a command, whatever the type.
    servers:
      - &http {at: "mcpServers.*[httpUrl=?*]", entry: {url: httpUrl, transport: streamable_http}}
      - &url {at: "mcpServers.*[url=?*]", entry: {command: []}}
      - mcpServers.*
      - {at: "mcp[serverCommand]", entry: {command: serverCommand, fixed: {name: mcp}}}
    mentions:
      - {at: mcp.excluded.*, effect: disable}
      - {at: mcp.allowed.*, effect: [enable_only, approve]}
      - {at: "mcp.autoAllowInHeadless[=true]", every: true, effect: approve}
      - {at: tools.allowed.*, pattern: '^(?P<name>[\w*-]{1,128}?)__(?P<tool>[\w*.-]++)$', effect: approve}
      - {at: tools.allowed.*, pattern: '^mcp_(?P<name>[^_]++)(?:_(?P<tool>.+))?$', effect: approve}
      - {at: [tools.allowed.*, tools.core.*, coreTools.*], pattern: &own '^(?P<name>\w++)', effect: built_in}

  - id: gemini-cli-enablement
    user: [~/.gemini/mcp-server-enablement.json]
    governs_folder: true
    mentions:
      - {at: "*[enabled=false]", from_keys: true, effect: disable}

  - id: gemini-cli-extension
    files: [gemini-extension.json]
    user: [~/.gemini/extensions/*/gemini-extension.json]
    servers: [*http, *url, mcpServers.*]

  - id: gemini-cli-agent
    files: [.gemini/agents/*.md]
    user: [~/.gemini/agents/*.md]
    agents:
      - at: .
        named_by_file: true
        run_by_host: true
        servers:
          - {at: "mcp_servers.*[http_url]", entry: {url: http_url, transport: streamable_http}}
          - {at: "mcp_servers.*[url=?*]", entry: {command: []}}
          - mcp_servers.*
          - *url
          - mcpServers.*
        mentions:
          - {at: tools.*, pattern: *own, effect: built_in}
