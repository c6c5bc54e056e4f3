- id: java.quarkus.sdk
  packages: &mcp [io.quarkiverse.langchain4j.mcp]
  sdk: {name: io.quarkiverse.langchain4j/quarkus-langchain4j-mcp, role: client}
- id: java.quarkus.streamable-http
  packages: *mcp
  call: QuarkusStreamableHttpMcpTransport
  server: {transport: streamable_http, url: url, header_names: headers}
- id: java.quarkus.sse
  packages: *mcp
  call: QuarkusHttpMcpTransport
  server: {transport: sse, url: sseUrl, header_names: headers}
- id: java.quarkus.tool-box
  packages: *mcp
  call: McpToolBox
  signature: [value]
  named: {each: value, configs: quarkus, all_by_default: true}
  agent: {}
