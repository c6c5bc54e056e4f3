- id: javascript.claude-agent-sdk.sdk
  packages: ["@anthropic-ai/claude-agent-sdk"]
  sdk: {name: "@anthropic-ai/claude-agent-sdk", role: framework}
- id: javascript.claude-agent-sdk.query
  packages: &sdk ["@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code"]
  call: query
  signature: [request]
  servers:
    each: request.options.mcpServers
    prefixed_tools: request.options.allowedTools
    approval: request.options.permissionMode
- id: javascript.claude-agent-sdk.server
  packages: *sdk
  call: createSdkMcpServer
  signature: [options]
  serves: {name: options.name, in_process_only: true}
