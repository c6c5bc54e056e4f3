# An agent's own config, of no particular framework.
name: Agent config
kind: generic
variables: [upper-colon-default]
entry: {row: .}
dialects:
  - id: agent-config
    files: [agent-config.yaml, agent-config.yml, agent-config.json, .agent.json, agent.toml, mcp-config.json]
    agents:
      - &agent
        at: "agent[name]"
        servers: &servers [mcp_servers.*, mcpServers.*, mcp-servers.*, mcp.servers.*]
        mentions: &team
          - {at: [sub_agents.*, subagents.*, handoffs.*], effect: delegate}
      - &agents {at: agents.*, servers: *servers, mentions: *team}
      - {at: "[name]", servers: *servers}
    servers: *servers

  - id: named-agents
    sniff: ["*.json", "*.jsonc", "*.yaml", "*.yml", "*.toml"]
    rank: 2
    loose: true
    when: ["**.mcp_servers", "**.mcpServers", "**.mcp-servers", "**.mcp.servers"]
    agents:
      - *agent
      - *agents
      # An agent's servers may stand deeper in it, as under its model's settings.
      - at: "agents.*[!mcp_servers][!mcpServers]"
        name: [name, id]
        servers: ["*.mcp_servers.*", "*.mcpServers.*"]
      - {at: "agents.*[id][!name]", name: id, servers: *servers, mentions: *team}
      - {at: "[name][instructions]", servers: *servers}
      - {at: "[name][system_prompt]", servers: *servers}

  - id: agent-front-matter
    sniff: ["agents/**/*.md", "*.agent.md"]
    rank: 2
    loose: true
    agents:
      - {at: ., named_by_file: true, servers: *servers}
