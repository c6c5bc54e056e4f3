- id: csharp.agent-framework.sdk
  packages: [Microsoft.Agents.AI]
  sdk: {name: Microsoft.Agents.AI, role: framework}
- id: csharp.agent-framework.agent
  packages: [Microsoft.Agents.AI]
  call: ChatClientAgent
  signature: [chatClient, instructions, name, description, tools]
  agent: &agent
    name: [name, options.Name, instructions.Name]
    receives: [tools, options.ChatOptions.Tools, instructions.ChatOptions.Tools]
# Extension methods, which each provider's package declares in its own namespace.
- id: csharp.agent-framework.from-client
  packages: [Microsoft.Agents.AI, Microsoft.Extensions.AI, OpenAI, Anthropic, Azure.AI.Projects, Azure.AI.Agents]
  call: [AsAIAgent, CreateAIAgent, CreateAIAgentAsync, BuildAIAgent]
  signature: [client, instructions, name, description, tools]
  agent: *agent
- id: csharp.agent-framework.foundry-agent
  packages: [Azure.AI.Projects, Azure.AI.Agents]
  call: [CreateAgentVersion, CreateAgentVersionAsync, CreateAgentAsync]
  signature: [client, agentName, options]
  agent: {name: [name, agentName], receives: [options, tools]}
- id: csharp.agent-framework.hosted
  packages: [Microsoft.Extensions.AI]
  call: HostedMcpServerTool
  signature: [serverName, serverAddress]
  server:
    name: serverName
    url: [serverAddress, url]
    allowed_tools: AllowedTools
    header_names: Headers
    secrets: AuthorizationToken
- id: csharp.agent-framework.foundry
  packages: [Azure.AI.Agents.Persistent]
  call: MCPToolDefinition
  signature: [serverLabel, serverUrl]
  server: {name: serverLabel, url: serverUrl, allowed_tools: AllowedTools}
- id: csharp.agent-framework.toolkit-remote
  packages: &toolkit [AgentFrameworkToolkit]
  call: GetToolsFromRemoteMcpAsync
  signature: [factory, remoteMcpUrl, additionalHeaders]
  server: {url: remoteMcpUrl, header_names: additionalHeaders}
- id: csharp.agent-framework.toolkit-local
  packages: *toolkit
  call: GetToolsFromLocalMcpAsync
  signature: [factory, command, arguments]
  server: {transport: stdio, command: command, args: arguments}
