- id: javascript.claude-code-provider.sdk
  packages: &provider [ai-sdk-provider-claude-code]
  sdk: {name: ai-sdk-provider-claude-code, role: framework}
- id: javascript.claude-code-provider.model
  packages: *provider
  call: claudeCode
  signature: [model, settings]
  servers:
    each: settings.mcpServers
    prefixed_tools: settings.allowedTools
    approval: settings.permissionMode
- id: javascript.claude-code-provider.bridge
  packages: *provider
  call: createAiSdkMcpServer
  signature: [name]
  serves: {name: name, in_process_only: true}
- id: javascript.claude-code-provider.server
  packages: *provider
  call: [createSdkMcpServer, createCustomMcpServer]
  signature: [options]
  serves: {name: options.name, in_process_only: true}
