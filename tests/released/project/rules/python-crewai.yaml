- id: python.own-crewai.sdk
  packages: [crewai.mcp]
  sdk: {name: crewai, role: framework}
- id: python.own-crewai.tools-sdk
  packages: [crewai_tools]
  sdk: {name: crewai-tools, role: adapter}
- id: python.own-crewai.stdio
  packages: [crewai]
  call: MCPServerStdio
  server:
    transport: stdio
    command: command
    args: args
    env_names: env
    allowed_tools: &filter [tool_filter.allowed_tool_names, tool_filter.create_static_tool_filter.0]
- id: python.own-crewai.http
  packages: [crewai]
  call: MCPServerHTTP
  server: {transport: streamable_http, url: url, header_names: headers, allowed_tools: *filter}
- id: python.own-crewai.sse
  packages: [crewai]
  call: MCPServerSSE
  server: {transport: sse, url: url, header_names: headers, allowed_tools: *filter}
- id: python.own-crewai.adapter
  packages: [crewai_tools]
  call: MCPServerAdapter
  signature: [serverparams, "*tool_names"]
  server:
    target: serverparams
    allowed_tools: tool_names
    keyed_tools: true
    entry: {like: standard, url_transport: sse}
- id: python.own-crewai.crew-base
  packages: [crewai]
  method: get_mcp_tools
  signature: ["*tool_names"]
  server:
    target: self.mcp_server_params
    allowed_tools: tool_names
    keyed_tools: true
    entry: {like: standard, url_transport: sse}
- id: python.own-crewai.agent
  packages: [crewai]
  call: Agent
  agent: {name: role, receives: [tools]}
  # Text that is no URL names a marketplace connector.
  servers: {each: mcps, entry: {url: ., connector: ., url_transport: streamable_http}}
