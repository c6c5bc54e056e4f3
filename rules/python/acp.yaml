# The Agent Client Protocol: an editor tells an agent which servers to connect to.
- id: python.acp.stdio
  packages: [acp]
  call: [McpServerStdio, StdioMcpServer]
  server: {transport: stdio, name: name, command: command, args: args, env_names: env}
- id: python.acp.http
  packages: [acp]
  call: [HttpMcpServer, McpServerHttp]
  server: {transport: streamable_http, name: name, url: url, header_names: headers}
- id: python.acp.sse
  packages: [acp]
  call: [SseMcpServer, McpServerSse]
  server: {transport: sse, name: name, url: url, header_names: headers}
