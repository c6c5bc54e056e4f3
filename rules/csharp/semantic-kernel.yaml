- id: csharp.semantic-kernel.sdk
  packages: [Microsoft.SemanticKernel]
  sdk: {name: Microsoft.SemanticKernel, role: framework, types: Kernel}
- id: csharp.semantic-kernel.bridge
  packages: &bridge [ModelContextProtocol.SemanticKernel]
  sdk: {name: ModelContextProtocol-SemanticKernel, role: adapter}
- id: csharp.semantic-kernel.stdio
  packages: *bridge
  call: AddMcpFunctionsFromStdioServerAsync
  signature: [plugins, serverName, command, arguments, environmentVariables]
  server:
    transport: stdio
    name: [serverName.Name, serverName]
    command: [serverName.Command, command]
    args: [serverName.Arguments, arguments]
    env_names: [serverName.EnvironmentVariables, environmentVariables]
- id: csharp.semantic-kernel.sse
  packages: *bridge
  call: AddMcpFunctionsFromSseServerAsync
  signature: [plugins, serverName, endpoint]
  server: {name: [serverName.Name, serverName], url: [serverName.Endpoint, endpoint]}
- id: csharp.semantic-kernel.plugins
  method: [AddFromFunctions, ImportPluginFromFunctions]
  signature: [pluginName, functions, third]
  attaches: [functions, third]
- id: csharp.semantic-kernel.agent
  packages: [Microsoft.SemanticKernel]
  call: ChatCompletionAgent
  agent: {name: Name, receives: [Kernel]}
