- id: python.claude-agent-sdk.sdk
  packages: [claude_agent_sdk]
  sdk: {name: claude-agent-sdk, role: framework}
- id: python.claude-agent-sdk.old-sdk
  packages: [claude_code_sdk]
  sdk: {name: claude-code-sdk, role: framework}
- id: python.claude-agent-sdk.options
  packages: [claude_agent_sdk, claude_code_sdk]
  call: [ClaudeAgentOptions, ClaudeCodeOptions]
  servers: {each: mcp_servers, prefixed_tools: allowed_tools, approval: permission_mode}
- id: python.claude-agent-sdk.server
  packages: [claude_agent_sdk, claude_code_sdk]
  call: create_sdk_mcp_server
  signature: [name]
  serves: {name: name, in_process_only: true}
