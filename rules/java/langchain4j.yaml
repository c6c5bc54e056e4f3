- id: java.langchain4j.sdk
  packages: &mcp [dev.langchain4j.mcp]
  sdk: {name: dev.langchain4j/langchain4j-mcp, role: client}
- id: java.langchain4j.stdio
  packages: *mcp
  call: StdioMcpTransport
  server: {transport: stdio, command: command, env_names: environment}
- id: java.langchain4j.docker
  packages: *mcp
  call: DockerMcpTransport
  server: {transport: stdio, runner: [docker, run], command: image, args: command, env_names: environment}
- id: java.langchain4j.sse
  packages: *mcp
  call: HttpMcpTransport
  server: {transport: sse, url: sseUrl, header_names: customHeaders}
- id: java.langchain4j.streamable-http
  packages: *mcp
  call: StreamableHttpMcpTransport
  server: {transport: streamable_http, url: url, header_names: customHeaders}
- id: java.langchain4j.websocket
  packages: *mcp
  call: WebSocketMcpTransport
  server: {transport: websocket, url: url}
- id: java.langchain4j.client
  packages: *mcp
  call: DefaultMcpClient
  server: {wraps: transport, name: key}
- id: java.langchain4j.provider
  packages: *mcp
  call: McpToolProvider
  server: {wraps: mcpClients, allowed_tools: filterToolNames, known_only: true}
- id: java.langchain4j.service
  packages: [dev.langchain4j.service]
  call: AiServices
  agent: {receives: [toolProvider, toolProviders, tools]}
- id: java.langchain4j.agent
  packages: [dev.langchain4j.agentic]
  call: AgenticServices.agentBuilder
  agent: {name: name, receives: [toolProvider, toolProviders, tools]}
- id: java.langchain4j.execute-tool
  method: executeTool
  signature: [request]
  tool: {name: request.name}
