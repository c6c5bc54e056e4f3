- id: java.mcp.sdk
  packages: [io.modelcontextprotocol.client, io.modelcontextprotocol.server, io.modelcontextprotocol.spec]
  sdk: {name: io.modelcontextprotocol.sdk/mcp, role: client}
- id: java.mcp.stdio
  packages: &transports
    - io.modelcontextprotocol.client.transport
    - org.springframework.ai.mcp.client.transport
    - org.springframework.ai.mcp.client.stdio
    - org.springframework.ai.mcp.client.webflux.transport
  call: ServerParameters
  signature: [command]
  server: {transport: stdio, command: command, args: args, env_names: env}
- id: java.mcp.sse
  packages: *transports
  call: HttpClientSseClientTransport
  signature: [base, second]
  server:
    transport: sse
    url_base: [baseUri, second, base]
    url: sseEndpoint
    default_url: /sse
    relative_url: true
    header_names: [headers, requestBuilder.headers]
- id: java.mcp.streamable-http
  packages: *transports
  call: HttpClientStreamableHttpTransport
  signature: [base]
  server:
    transport: streamable_http
    url_base: base
    url: endpoint
    default_url: /mcp
    relative_url: true
    header_names: [headers, requestBuilder.headers]
- id: java.mcp.webflux-sse
  packages: *transports
  call: [WebFluxSseClientTransport, SseClientTransport]
  signature: [web, mapper, sseEndpoint]
  server:
    transport: sse
    url_base: &base [web.baseUrl.0, web.baseUrl]
    url: sseEndpoint
    default_url: /sse
    header_names: web.headers
- id: java.mcp.webflux-streamable-http
  packages: *transports
  call: WebClientStreamableHttpTransport
  signature: [web]
  server: {transport: streamable_http, url_base: *base, url: endpoint, default_url: /mcp, header_names: web.headers}
- id: java.mcp.stdio-transport
  packages: *transports
  call: StdioClientTransport
  signature: [parameters]
  server: {transport: stdio, target: parameters}
- id: java.mcp.client
  packages: [io.modelcontextprotocol.client, org.springframework.ai.mcp.client]
  call: [McpClient.sync, McpClient.async, McpClient.using]
  signature: [transport]
  server: {wraps: transport}
- id: java.mcp.call-tool
  method: callTool
  signature: [request]
  tool: {name: [request.name, request.CallToolRequest.0, request]}
