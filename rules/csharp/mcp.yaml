- id: csharp.mcp.sdk
  packages: [ModelContextProtocol.Client, ModelContextProtocol.Server, ModelContextProtocol.Protocol]
  sdk: {name: ModelContextProtocol, role: client}
- id: csharp.mcp.stdio
  packages: &sdk [ModelContextProtocol, McpDotNet]
  call: StdioClientTransport
  signature: [options]
  server:
    from: [options]
    transport: stdio
    name: Name
    command: Command
    args: Arguments
    cwd: WorkingDirectory
    env_names: EnvironmentVariables
- id: csharp.mcp.http
  packages: *sdk
  call: [HttpClientTransport, SseClientTransport]
  signature: [transportOptions]
  server:
    from: [transportOptions]
    name: Name
    url: Endpoint
    transport_from: TransportMode
    header_names: AdditionalHeaders
    secrets: OAuth.ClientSecret
# The previews' way to say the same.
- id: csharp.mcp.server-config
  packages: *sdk
  call: McpServerConfig
  server:
    <<: &config
      name: [Name, Id]
      transport_from: TransportType
      command: [TransportOptions.command, Location]
      args: [TransportOptions.arguments, Arguments]
      split_args: true
      url: Location
    known_only: true
- id: csharp.mcp.typeless-config
  packages: *sdk
  call: McpClientFactory.CreateAsync
  signature: [serverConfig]
  server: {target: serverConfig, entry: *config, known_only: true}
- id: csharp.mcp.client
  packages: *sdk
  call: [McpClient.CreateAsync, McpClientFactory.CreateAsync]
  signature: [clientTransport]
  server: {wraps: clientTransport}
- id: csharp.mcp.call-tool
  method: CallToolAsync
  signature: [toolName]
  tool: {name: [toolName.Name, toolName]}
