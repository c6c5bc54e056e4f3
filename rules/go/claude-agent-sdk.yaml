# There is no official SDK for Go. Dozens of ports share these repository and type names.
- id: go.claude-agent-sdk.stdio
  packages: &ports ["github.com/*/claude-agent-sdk-go*", "github.com/*/claude-code-sdk-go*"]
  call: [McpStdioServerConfig, MCPStdioServerConfig]
  server: {transport: stdio, command: Command, args: Args, env_names: Env}
- id: go.claude-agent-sdk.sse
  packages: *ports
  call: [McpSSEServerConfig, MCPSSEServerConfig]
  server: {transport: sse, url: URL, header_names: Headers}
- id: go.claude-agent-sdk.http
  packages: *ports
  call: [McpHTTPServerConfig, MCPHTTPServerConfig]
  server: {transport: streamable_http, url: URL, header_names: Headers}
- id: go.claude-agent-sdk.servers
  packages: *ports
  call: [WithMcpServers, WithMCPServers]
  signature: [servers]
  servers:
    each: servers
    # Some ports have one struct for every transport, and some take a plain map.
    entry:
      transport_from: [Type, type]
      command: [Command, command]
      args: [Args, args]
      env_names: [Env, env]
      url: [URL, url]
      header_names: [Headers, headers]
- id: go.claude-agent-sdk.in-process
  packages: *ports
  call: [WithSdkMcpServer, WithMcpServer]
  signature: [name, server]
  server: {name: name, target: server}
- id: go.claude-agent-sdk.server
  packages: *ports
  call: [CreateSDKMcpServer, CreateSdkMcpServer, CreateMcpServer, NewSDKMCPServer]
  signature: [name]
  serves: {name: [name.Name, name], in_process_only: true}
