name: VS Code
kind: host
instructions: [.github/copilot-instructions.md, ".github/instructions/**/*.md"]
shared_instructions: [AGENTS.md]
entry:
  auto_approve: [sandboxEnabled]
dialects:
  - id: vscode
    files: [.vscode/mcp.json]
    user: ["{CODE}/mcp.json", "{CODE}/profiles/*/mcp.json"]
    servers: [servers.*]

  - id: vscode-settings
    general: true
    files: [.vscode/settings.json]
    user: ["{CODE}/settings.json"]
    permission_mode:
      - '"chat.tools.global.autoApprove"'
      - '"chat.tools.autoApprove"'
      - '"chat.permissions.default"[=autoApprove|autopilot]'
    servers: [mcp.servers.*, '"mcp.servers".*']

  - id: vscode-workspace
    general: true
    sniff: ["*.code-workspace"]
    permission_mode:
      - 'settings."chat.tools.global.autoApprove"'
      - 'settings."chat.permissions.default"[=autoApprove|autopilot]'
    servers: [settings.mcp.servers.*, 'settings."mcp.servers".*']

  - id: vscode-devcontainer
    general: true
    files: [.devcontainer/devcontainer.json, .devcontainer/*/devcontainer.json, .devcontainer.json]
    servers: [customizations.vscode.mcp.servers.*, customizations.vscode.settings.mcp.servers.*]
