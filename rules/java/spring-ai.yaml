- id: java.spring-ai.sdk
  packages: [org.springframework.ai.mcp]
  sdk: {name: org.springframework.ai/spring-ai-mcp, role: adapter}
# The container makes each of these from all the connections in the application's settings.
- id: java.spring-ai.configured
  packages: [org.springframework.ai.tool, org.springframework.ai.mcp, io.modelcontextprotocol.client]
  call: [ToolCallbackProvider, SyncMcpToolCallbackProvider, AsyncMcpToolCallbackProvider, McpSyncClient, McpAsyncClient]
  named: {configs: spring-ai, all_by_default: true}
- id: java.spring-ai.chat-client
  packages: &chat [org.springframework.ai.chat.client]
  call: ChatClient
  agent: {receives: [tools, defaultFunctions]}
- id: java.spring-ai.tools
  packages: *chat
  call: [defaultToolCallbacks, defaultTools, defaultFunctions, toolCallbacks, tools]
  signature: ["*tools"]
  agent: {receives: [tools]}
- id: java.spring-ai.alibaba-agent
  packages: [com.alibaba.cloud.ai.graph.agent]
  call: ReactAgent
  agent: {name: name, receives: [tools, toolCallbackProviders]}
