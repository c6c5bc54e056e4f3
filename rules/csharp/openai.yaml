- id: csharp.openai.hosted
  packages: [OpenAI.Responses, Microsoft.Agents.AI.Foundry]
  call: [McpTool, ResponseTool.CreateMcpTool, FoundryAITool.CreateMcpTool]
  signature: [serverLabel, serverUri, authorizationToken, serverDescription, headers, allowedTools]
  server:
    name: serverLabel
    url: serverUri
    secrets: [authorizationToken, AuthorizationToken]
    header_names: [headers, Headers]
    allowed_tools: [allowedTools.ToolNames, AllowedTools.ToolNames]
