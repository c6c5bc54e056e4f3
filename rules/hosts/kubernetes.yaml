# The custom resources of kagent, ToolHive, Ark and their like.
name: Kubernetes
kind: framework
entry:
  name: [metadata.name]
  aliases: [spec.groupRef.name, spec.groupRef]
dialects:
  - id: kubernetes
    sniff: ["*.yaml", "*.yml", "*.json"]
    skip_text: ['(?s)(?=(?:.*\n)?kind: CustomResourceDefinition)(?!(?:.*\n)?kind: (?!CustomResourceDefinition))']
    names_reach: tree
    servers:
      # These deploy a server. That is a connection only for an agent that names it.
      - at: "**[kind=*MCPServer|*McpServer][spec.image]"
        only_if_used: true
        entry: {runner: [docker, run], words: [spec.image, spec.args], env_names: [spec.env]}
      - at: "**[kind=*MCPServer|*McpServer][spec.deployment.cmd=npx|uvx]"
        only_if_used: true
        entry: {words: [spec.deployment.cmd, spec.deployment.args], env_names: [spec.deployment.env]}
      - at: "**[kind=*MCPServer|*McpServer][spec.deployment.image]"
        only_if_used: true
        entry: {runner: [docker, run], words: [spec.deployment.image], env_names: [spec.deployment.env]}
      - at: "**[kind=MCPRemoteProxy|MCPServerEntry|Remote*MCPServer|External*MCPServer][spec]"
        always: true
        entry: {row: spec, url: [spec.remoteUrl, spec.remoteURL, spec.upstreamURL]}
      - {at: "**[kind=*MCPServer|*McpServer][spec.address]", always: true, entry: &spec {row: spec}}
      - {at: "**[kind=*MCPServer|*McpServer|ToolServer][spec]", loose: true, entry: *spec}
      - {at: "**[kind=MCPServer|McpServer|ToolServer][spec]", always: true, only_if_used: true}
      # Envoy AI Gateway keeps each host in a resource of its own.
      - at: "**[kind=MCPRoute].spec.backendRefs.*"
        always: true
        entry: {name: [name], allowed_tools: [toolSelector.include]}
    agents:
      - at: "**[kind=*Agent][spec]"
        name: metadata.name
        mentions:
          - at: [spec.**.mcpServer, spec.**.mcpServerRef, spec.**.mcpServerRefs.*, "spec.**.mcpServers.*[!url][!command]"]
            name: name
            pattern: &name '(?:^|/)(?P<name>[^/]++)$'
            expected: true
            tools: [toolNames.*, tools.*, allowedTools.*]
            effect: [use, allow_tool]
          - {at: spec.**.mcpServer, name: toolServer, pattern: *name, expected: true, tools: toolNames.*, effect: [use, allow_tool]}
          - {at: [spec.**.tools.*.agent.name, spec.**.tools.*.agent.ref], pattern: *name, effect: delegate}
      # It relays to every server of its group.
      - at: "**[kind=VirtualMCPServer][spec]"
        name: metadata.name
        mentions:
          - {at: [spec.groupRef.name, spec.groupRef, spec.config.groupRef], expected: false, effect: use}
