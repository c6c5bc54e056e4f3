name: Langflow
kind: framework
dialects:
  - id: langflow
    sniff: ["*.json"]
    names_reach: file
    servers:
      - at: "**.nodes.*[data.node.template.mcp_server]"
        always: true
        entry:
          name: [data.node.template.mcp_server.value.name]
          aliases: [id]
          row: data.node.template.mcp_server.value.config
          called_tools: [data.node.template.tool.value]
      # Older exports keep a command and a URL, and a mode to choose between them.
      - at: "**.nodes.*[data.type=MCP*][data.node.template]"
        always: true
        entry:
          aliases: [id]
          transport_from: [data.node.template.mode.value]
          command: [data.node.template.command.value]
          url: [data.node.template.sse_url.value, data.node.template.url.value]
    agents:
      - at: "**.nodes.*[data.type=*Agent]"
        name: [data.node.display_name, id]
        id: id
        wires: {at: "**.edges.*[data.targetHandle.fieldName=tools]", source: source, target: target}
