# Clients of MCP Toolbox for Databases.
- id: python.toolbox.client
  packages: [toolbox_core, toolbox_langchain, toolbox_llamaindex, toolbox_adk]
  call: [ToolboxClient, ToolboxSyncClient]
  signature: [url]
  server:
    transport: streamable_http
    url: [url, server_url]
    appended_path: /mcp
    header_names: [client_headers, additional_headers]
- id: python.toolbox.toolset
  packages: [toolbox_adk, google.adk]
  call: ToolboxToolset
  signature: [server_url, toolset_name, tool_names]
  server:
    transport: streamable_http
    url: server_url
    appended_path: /mcp
    header_names: additional_headers
    allowed_tools: tool_names
