# Clients of MCP Toolbox for Databases.
- id: go.toolbox.client
  packages: [github.com/googleapis/mcp-toolbox-sdk-go]
  call: NewToolboxClient
  signature: [url]
  server: {transport: streamable_http, url: url, appended_path: /mcp}
