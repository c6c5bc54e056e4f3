name: OpenHands
kind: framework
dialects:
  - id: openhands
    sniff: ["*.toml", "*.json", "*.yaml", "*.yml"]
    loose: true
    servers:
      - {at: "**.sse_servers.*", entry: {transport: sse}}
      - {at: "**.shttp_servers.*", entry: {transport: streamable_http}}
      - "**.stdio_servers.*"
    when: ["**.mcp", "**.mcp_config"]
