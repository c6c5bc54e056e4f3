- id: java.agentscope.stdio
  packages: &mcp [io.agentscope.core.tool.mcp]
  call: stdioTransport
  signature: [command, "*args"]
  server: {transport: stdio, command: command, args: args}
- id: java.agentscope.sse
  packages: *mcp
  call: sseTransport
  signature: [url]
  server: {transport: sse, url: url}
- id: java.agentscope.streamable-http
  packages: *mcp
  call: streamableHttpTransport
  signature: [url]
  server: {transport: streamable_http, url: url}
