name: Flowise
kind: framework
variables: [expression-braces]
entry:
  empty_tools_mean_all: true
dialects:
  - id: flowise
    sniff: ["*.json"]
    names_reach: file
    servers:
      - at: "nodes.*.data[inputs.mcpActions]"
        always: true
        entry: &node {name: [label], aliases: [id], row: inputs.mcpServerConfig, allowed_tools: [inputs.mcpActions]}
      - {at: "nodes.*.data[inputs.mcpServerConfig]", always: true, entry: *node}
    agents:
      - at: "nodes.*.data[category=Agents|Multi Agents|Sequential Agents]"
        name: [inputs.agentName, inputs.workerName, label]
        id: id
        wires: {at: edges.*, source: source, target: target}
      - at: "nodes.*.data[category=Agent Flows]"
        name: label
        servers:
          - at: "inputs.**[mcpServerConfig]"
            always: true
            entry: {row: mcpServerConfig, allowed_tools: [mcpActions]}
