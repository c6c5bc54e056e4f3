# Clients of MCP Toolbox for Databases.
- id: javascript.toolbox.client
  packages: ["@toolbox-sdk/*"]
  call: ToolboxClient
  signature: [url, session, headers]
  server: {transport: streamable_http, url: url, appended_path: /mcp, header_names: headers}
