- id: java.google-adk.sdk
  packages: &mcp [com.google.adk.tools.mcp]
  sdk: {name: com.google.adk/google-adk, role: framework}
- id: java.google-adk.stdio
  packages: *mcp
  call: StdioServerParameters
  server: {transport: stdio, command: command, args: args, env_names: env}
- id: java.google-adk.sse
  packages: *mcp
  call: SseServerParameters
  server: {transport: sse, url_base: url, url: sseEndpoint, default_url: sse, relative_url: true, header_names: headers}
- id: java.google-adk.streamable-http
  packages: *mcp
  call: StreamableHttpServerParameters
  signature: [url, headers]
  server: {transport: streamable_http, url: url, header_names: headers}
- id: java.google-adk.toolset
  packages: *mcp
  call: [McpToolset, McpAsyncToolset]
  signature: [connectionParams, mapper, toolNames]
  server: {wraps: connectionParams, allowed_tools: toolNames}
- id: java.google-adk.agent
  packages: [com.google.adk.agents]
  call: [LlmAgent, SequentialAgent, ParallelAgent, LoopAgent]
  agent: {name: name, receives: [tools], delegates_to: [subAgents]}
