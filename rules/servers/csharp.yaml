# How C# code builds an MCP server. An extension method's first argument is its receiver.

- id: csharp.server.services
  packages: &services [Microsoft.Extensions.DependencyInjection]
  call: AddMcpServer
  builds: {}
- id: csharp.server.create
  packages: &server [ModelContextProtocol.Server]
  call: [McpServer.Create, McpServerFactory.Create]
  builds: {name: 1.ServerInfo.Name}
- id: csharp.server.tool
  packages: *server
  call: [McpServerTool, McpServerToolAttribute]
  tool: {name: Name, of_project: true, snake_case: true}
- id: csharp.server.tool-object
  packages: *server
  call: McpServerTool.Create
  tool: {name: [1.Name, options.Name, "0"], handler: "0", of_project: true}

- id: csharp.server.stdio
  packages: [Microsoft.Extensions.DependencyInjection, ModelContextProtocol.Server]
  call: [WithStdioServerTransport, StdioServerTransport]
  serves: {transport: stdio}
- id: csharp.server.streamable-http
  packages: *services
  call: WithHttpTransport
  serves: {transport: streamable_http}
- id: csharp.server.authentication
  authenticates:
    certain: '\bMapMcp\([^()]*\)\s*\.RequireAuthorization\('
    possible: '\b(?:Use|Add)Auth(?:entication|orization)\('
