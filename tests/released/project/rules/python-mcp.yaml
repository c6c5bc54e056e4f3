# The official SDK, 1.x and 2.x.
- id: python.own-mcp.sdk
  packages: [mcp]
  sdk:
    name: mcp
    role: client
    clients: [mcp.client.stdio, mcp.client.sse, mcp.client.streamable_http, mcp.client.websocket]
# Code also takes this from FastMCP's module, which imports it.
- id: python.own-mcp.stdio-parameters
  packages: [mcp, fastmcp.client.transports]
  call: StdioServerParameters
  server: {transport: stdio, command: command, args: args, cwd: cwd, env_names: env}
- id: python.own-mcp.stdio-client
  packages: [mcp]
  call: stdio_client
  signature: [server]
  server: {transport: stdio, target: server}
- id: python.own-mcp.sse
  packages: [mcp]
  call: [sse_client, SseServerParameters]
  signature: [url, headers]
  server: {transport: sse, url: url, header_names: headers}
- id: python.own-mcp.streamable-http
  packages: [mcp]
  call: [streamablehttp_client, streamable_http_client, StreamableHttpParameters]
  signature: [url, headers]
  server: {transport: streamable_http, url: url, header_names: [headers, http_client.headers]}
- id: python.own-mcp.websocket
  packages: [mcp]
  call: websocket_client
  signature: [url]
  server: {transport: websocket, url: url}
- id: python.own-mcp.client
  packages: [mcp]
  call: Client
  signature: [server]
  server: {target: server, url_transport: streamable_http}
- id: python.own-mcp.session
  packages: [mcp]
  call: [ClientSession, ClientSessionGroup]
  signature: [read_stream]
  server: {wraps: read_stream}
- id: python.own-mcp.in-memory
  packages: [mcp]
  call: [create_connected_server_and_client_session, InMemoryTransport]
  signature: [server]
  server: {transport: in_process, target: server}
- id: python.own-mcp.server
  packages: [mcp.server]
  call: [FastMCP, MCPServer, Server]
  signature: [name]
  serves: {name: name}
- id: python.own-mcp.group-connect
  method: connect_to_server
  signature: [server_params]
  attaches: server_params
- id: python.own-mcp.call-tool
  method: [call_tool, call_tool_mcp, direct_call_tool]
  signature: [name]
  tool: {name: [name, tool_name], server: server_name}
