# The official SDK: one package in 1.x, and client and server packages in 2.x.
- id: javascript.own-mcp.sdk
  packages: ["@modelcontextprotocol/sdk"]
  sdk:
    name: "@modelcontextprotocol/sdk"
    role: client
    clients: ["@modelcontextprotocol/sdk/client/index.js"]
- id: javascript.own-mcp.client-sdk
  packages: ["@modelcontextprotocol/client"]
  sdk: {name: "@modelcontextprotocol/client", role: client}
- id: javascript.own-mcp.server-sdk
  packages: ["@modelcontextprotocol/server"]
  sdk: {name: "@modelcontextprotocol/server", role: server}
- id: javascript.own-mcp.stdio
  packages: &client ["@modelcontextprotocol/sdk", "@modelcontextprotocol/client"]
  call: StdioClientTransport
  signature: [server]
  server: {from: server, transport: stdio, command: command, args: args, cwd: cwd, env_names: env}
- id: javascript.own-mcp.sse
  packages: *client
  call: SSEClientTransport
  signature: [url, options]
  server: {transport: sse, url: url, header_names: options.requestInit.headers}
- id: javascript.own-mcp.streamable-http
  packages: *client
  call: StreamableHTTPClientTransport
  signature: [url, options]
  server: {transport: streamable_http, url: url, header_names: options.requestInit.headers}
- id: javascript.own-mcp.websocket
  packages: *client
  call: WebSocketClientTransport
  signature: [url]
  server: {transport: websocket, url: url}
- id: javascript.own-mcp.in-memory
  packages: ["@modelcontextprotocol/*"]
  call: InMemoryTransport.createLinkedPair
  pair: true
- id: javascript.own-mcp.server
  packages: ["@modelcontextprotocol/*"]
  call: [McpServer, Server]
  signature: [info]
  serves: {name: info.name}
- id: javascript.own-mcp.connect
  method: connect
  signature: [transport]
  attaches: transport
- id: javascript.own-mcp.call-tool
  method: [callTool, callToolStream]
  signature: [request]
  tool: {name: [request.name, request]}
