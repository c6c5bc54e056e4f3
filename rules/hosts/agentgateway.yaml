name: agentgateway
kind: framework
dialects:
  - id: agentgateway
    sniff: ["*.yaml", "*.yml", "*.json"]
    servers:
      - at: "**.mcp.targets.*[stdio]"
        entry: {command: [stdio.cmd], args: [stdio.args], env_names: [stdio.env]}
      - at: "**.mcp.targets.*[mcp]"
        always: true
        entry: {transport: streamable_http, host: mcp.host, port: mcp.port, url_path: mcp.path, default_url_path: /mcp}
      - at: "**.mcp.targets.*[sse]"
        always: true
        entry: {transport: sse, host: sse.host, port: sse.port, url_path: sse.path, default_url_path: /sse}
      # Its Kubernetes resources
      - at: "**.mcp.targets.*[static][static.protocol=SSE]"
        always: true
        entry: &static {transport: sse, host: static.host, port: static.port, url_path: static.path, default_url_path: /sse}
      - at: "**.mcp.targets.*[static]"
        always: true
        entry: {<<: *static, transport: streamable_http, default_url_path: /mcp}
