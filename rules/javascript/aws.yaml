# Bedrock AgentCore gateways. Their Lambda and OpenAPI targets stand under `mcp` too, with no URL.
- id: javascript.aws.gateway-target
  shape: {targetConfiguration: null}
  server: {transport: streamable_http, name: name, url: targetConfiguration.mcp.mcpServer.endpoint}
- id: javascript.aws.cdk-gateway-target
  packages: [aws-cdk-lib, "@aws-cdk/aws-bedrock-agentcore-alpha"]
  call: [addMcpServerTarget, GatewayTarget.forMcpServer]
  signature: [first, second, third]
  server: {from: [third, second], transport: streamable_http, name: gatewayTargetName, url: endpoint}
