name: n8n
kind: framework
variables: [expression-braces]
entry:
  url: [parameters.endpointUrl, parameters.sseEndpoint, parameters.uriOverride]
  transport_from: [parameters.serverTransport, parameters.connectionType]
  called_tools: [parameters.tool.value, parameters.toolName]
  # A value that starts with `=` may hold expressions.
  rewrite: {url: {pattern: "^=", to: ""}}
dialects:
  - id: n8n
    sniff: ["*.json"]
    names_reach: file
    servers:
      - at: "**.nodes.*[type=@n8n/n8n-nodes-langchain.mcpClientTool][typeVersion=1|1.1]"
        always: true
        entry: &old {url_transport: sse}
      - {at: "**.nodes.*[type=*.mcpClientTool][parameters.sseEndpoint][!parameters.endpointUrl]", always: true, entry: *old}
      - {at: "**.nodes.*[type=@n8n/n8n-nodes-langchain.mcpClient*|n8n-nodes-mcp.mcpClient*]", always: true}
    mentions:
      - at: "**.nodes.*[type=*.mcpClientTool][parameters.include=selected]"
        name: name
        tools: parameters.includeTools.*
        effect: allow_tool
    agents:
      - at: "**.nodes.*[type=@n8n/n8n-nodes-langchain.agent*|@n8n/n8n-nodes-langchain.openAi*]"
        wires: {at: "**.connections.*.ai_tool.*.*", target: node}
