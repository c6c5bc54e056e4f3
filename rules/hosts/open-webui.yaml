name: Open WebUI
kind: framework
entry:
  name: [info.id, info.name]
  enabled: [config.enable]
  secrets: [key]
  transport: streamable_http
dialects:
  - id: open-webui
    held_in: [TOOL_SERVER_CONNECTIONS]
    servers: ["*[type=mcp]"]

  - id: open-webui-export
    sniff: ["*.json"]
    servers: ["**.tool_server.connections.*[type=mcp]"]
