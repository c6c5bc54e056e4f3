# How Java code builds an MCP server.

- id: java.server.sdk
  packages: &server [io.modelcontextprotocol.server]
  call: [McpServer.sync, McpServer.async]
  builds: {name: [serverInfo.0, serverInfo.name], tools: tools}
- id: java.server.specification
  packages: *server
  call: [McpServerFeatures.SyncToolSpecification, McpServerFeatures.AsyncToolSpecification,
         McpStatelessServerFeatures.SyncToolSpecification, McpStatelessServerFeatures.AsyncToolSpecification]
  tool: {name: [tools.0, "0"], handler: [callHandler, last], input: [1]}
- id: java.server.listed-tool
  packages: [io.modelcontextprotocol.spec]
  call: McpSchema.Tool
  tool: {name: [name, "0"]}
- id: java.server.add-tool
  method: addTool
  signature: ["*tools"]
  tool: {each: tools}

- id: java.server.spring-mcp-tool
  packages: [org.springaicommunity.mcp.annotation, org.springframework.ai.mcp.annotation]
  call: McpTool
  name_setting: spring.ai.mcp.server.name
  tool: {name: name, of_project: true}
# Without a server's starter, these are the tools of the application's own model.
- id: java.server.spring-tool
  packages: [org.springframework.ai.tool.annotation]
  call: Tool
  name_setting: spring.ai.mcp.server.name
  depends_on: [starter-mcp-server, mcp-server-spring, mcp-server-web, mcp-spring-web]
  tool: {name: name, of_project: true}
- id: java.server.quarkus-tool
  packages: [io.quarkiverse.mcp.server]
  call: Tool
  name_setting: quarkus.mcp.server.server-info.name
  tool: {name: name, of_project: true}

- id: java.server.stdio
  packages: &transports [io.modelcontextprotocol.server.transport, org.springframework.ai.mcp.server]
  call: [StdioServerTransportProvider, StdioServerTransport]
  serves: {transport: stdio}
- id: java.server.sse
  packages: *transports
  call: [HttpServletSseServerTransportProvider, WebMvcSseServerTransportProvider, WebFluxSseServerTransportProvider]
  serves: {transport: sse}
- id: java.server.streamable-http
  packages: *transports
  call: [HttpServletStreamableServerTransportProvider, WebMvcStreamableServerTransportProvider,
         WebFluxStreamableServerTransportProvider, HttpServletStatelessServerTransport]
  serves: {transport: streamable_http}
