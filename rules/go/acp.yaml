# The Agent Client Protocol: an editor tells an agent which servers to connect to.
- id: go.acp.stdio
  packages: &acp [github.com/coder/acp-go-sdk]
  call: McpServerStdio
  server: {transport: stdio, name: Name, command: Command, args: Args, env_names: Env}
- id: go.acp.http
  packages: *acp
  call: [McpServerHttpInline, McpServerHttp]
  server: {transport: streamable_http, name: Name, url: Url, header_names: Headers}
- id: go.acp.sse
  packages: *acp
  call: [McpServerSseInline, McpServerSse]
  server: {transport: sse, name: Name, url: Url, header_names: Headers}
