- id: python.aws.iam-client
  packages: [mcp_proxy_for_aws]
  call: aws_iam_streamablehttp_client
  signature: [endpoint]
  server: {transport: streamable_http, url: endpoint, header_names: headers}
# Bedrock AgentCore gateways. Their Lambda and OpenAPI targets stand under `mcp` too, with no URL.
- id: python.aws.gateway-target
  shape: {targetConfiguration: null}
  server: {transport: streamable_http, name: name, url: targetConfiguration.mcp.mcpServer.endpoint}
- id: python.aws.cfn-gateway-target
  shape: {target_configuration: null}
  server:
    transport: streamable_http
    name: name
    url: [target_configuration.mcp.mcp_server.endpoint, target_configuration.mcp.mcpServer.endpoint]
- id: python.aws.cdk-gateway-target
  packages: [aws_cdk]
  call: [add_mcp_server_target, GatewayTarget.for_mcp_server]
  server: {transport: streamable_http, name: gateway_target_name, url: endpoint}
