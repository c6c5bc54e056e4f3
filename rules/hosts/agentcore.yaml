name: Bedrock AgentCore gateway
kind: framework
dialects:
  - id: agentcore-cloudformation
    sniff: ["*.yaml", "*.yml", "*.json"]
    servers:
      - at: "**.Properties[TargetConfiguration.Mcp.McpServer]"
        always: true
        entry:
          name: [Name]
          transport: streamable_http
          url: [TargetConfiguration.Mcp.McpServer.Endpoint, "TargetConfiguration.Mcp.McpServer.Endpoint.Fn::Sub"]
