# What no host or framework claims.
name: Server map
kind: generic
variables: [upper-colon-default]
entry: {row: .}
dialects:
  - id: embedded
    sniff: ["*.yaml", "*.yml"]
    rank: 3
    embedded:
      - jobs.*.steps.*.run
      - jobs.*.steps.*.with.*
      - jobs.*.steps.*.env.*
      - "[kind=ConfigMap].data.*"
      - configs.*.content
    includes_as: generic

  - id: mcp-json
    files: [mcp.json, mcp.jsonc, mcp_config.json, mcp_servers.json, mcp-servers.json]
    unless: &descriptions [openapi, swagger, asyncapi, "[$schema=*json-schema.org*]"]
    servers:
      - mcpServers.*
      - {at: "servers.*[command]", loose: true}
      - {at: "servers.*[type=http|sse|streamable*]", loose: true}

  - id: tool-list
    sniff: ["*.yaml", "*.yml"]
    rank: 3
    loose: true
    unless: *descriptions
    # These hold no server, and are often too large to parse only to find that out.
    # `.*\n` reaches each line's start ten times as fast as `.*?^`.
    skip_text: &large-descriptions
      - '(?s)(?=(?:.*\n)?kind: CustomResourceDefinition)(?!(?:.*\n)?kind: (?!CustomResourceDefinition))'
      - '(?s)(?=(?:.*\n)?(?:openapi|swagger|asyncapi):)(?!.*\n---)'
      - '(?s)\s*+\{\n([ \t]++)(?:.*\n\1)?"(?:(?:openapi|swagger|asyncapi)":|\$schema": *+"[^"]*json-schema.org)'
    servers:
      - "**.tools.*[type=mcp]"
      - {at: "**.toolsets.*[type=mcp]", entry: {transport_from: [transport, config.transport]}}

  - id: generic
    sniff: ["*.json", "*.jsonc", "*.code-workspace", "*.yaml", "*.yml", "*.toml"]
    rank: 4
    loose: true
    skip_text: *large-descriptions
    unless: *descriptions
    servers:
      - "**.mcpServers.*"
      - "**.mcp_servers.*"
      - "**.mcp-servers.*"
      - "**.McpServers.*"
      - "**.mcp.servers.*"
      - '**."mcp.servers".*'
      - '"amp.mcpServers".*'
      - "context_servers.*"
      - "mcp.*[type=local|remote]"
      - "servers.*[type=stdio|streamable*]"
      - "servers.*[transport=stdio|streamable*]"
      # Nothing here says MCP but the entry's own words.
      - {at: "servers.*[command]", says_mcp: true}
      - {at: "servers.*[type=http|sse]", says_mcp: true}

  # The last resort: rules/shapes.yaml says what an entry looks like.
  - id: shape
    sniff:
      ["*.json", "*.jsonc", "*.json5", "*.yaml", "*.yml", "*.toml", "*.properties", SKILL.md, AGENT.md,
       "*.agent.md", "agents/**/*.md"]
    skip:
      ["*-lock.json", "*-lock.yaml", npm-shrinkwrap.json, "locales/**/*.json", "i18n/**/*.json",
       "*.schema.json"]
    skip_text: *large-descriptions
    rank: 5
    by_shape: true
    unless:
      - openapi
      - swagger
      - asyncapi
      - "[$schema=*json-schema.org*]"
      - "[kind=CustomResourceDefinition]"
      # A bundle's or a registry's manifest
      - "[$schema=*modelcontextprotocol*]"
      - manifest_version
      - dxt_version
      - startCommand
    agents:
      - at: "agent[name]"
      - {at: agents.*, name: [name, id]}
      - {at: "**.nodes.*[type=agent]", name: [name, id]}
      - {at: "[kind=*Agent][spec]", name: metadata.name}
      - {at: "**[agent_name][tools]", name: agent_name}
      - at: "[name][instructions]"
      - at: "[name][system_prompt]"
