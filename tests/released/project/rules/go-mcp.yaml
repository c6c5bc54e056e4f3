- id: go.own-mcp.sdk
  packages: &sdk [github.com/modelcontextprotocol/go-sdk/mcp]
  sdk: {name: github.com/modelcontextprotocol/go-sdk, role: client}
- id: go.own-mcp.command
  packages: *sdk
  call: [CommandTransport, NewCommandTransport]
  signature: [Command]
  server: {from: Command, transport: stdio, command: Args, cwd: Dir, env_names: Env}
- id: go.own-mcp.streamable-http
  packages: *sdk
  call: [StreamableClientTransport, NewStreamableClientTransport]
  signature: [Endpoint]
  server: {transport: streamable_http, url: Endpoint}
- id: go.own-mcp.sse
  packages: *sdk
  call: [SSEClientTransport, NewSSEClientTransport]
  signature: [Endpoint]
  server: {transport: sse, url: Endpoint}
- id: go.own-mcp.in-memory
  packages: *sdk
  call: NewInMemoryTransports
  pair: true
- id: go.own-mcp.server
  packages: *sdk
  call: NewServer
  signature: [info]
  serves: {name: [info.Name, info]}
- id: go.own-mcp.connect
  method: [Connect, Run]
  signature: [context, transport]
  attaches: transport
- id: go.own-mcp.call-tool
  method: CallTool
  signature: [context, request]
  tool: {name: [request.Params.Name, request.Name, request.NewCallToolRequest.0, request]}
