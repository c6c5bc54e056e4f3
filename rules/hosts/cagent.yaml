name: Docker cagent
kind: framework
entry:
  url: [remote.url]
  transport_from: [remote.transport_type]
  header_names: [remote.headers]
  cwd: [working_dir]
  connector: [ref]
  allowed_tools: [tools]
  empty_tools_mean_all: true
  rewrite: {connector: {pattern: "^docker:", to: ""}}
built_in_tools:
  shell: [shell]
  script: [shell]
  filesystem: [file_read, file_write]
  fetch: [network]
dialects:
  - id: cagent
    sniff: ["*.yaml", "*.yml"]
    when: agents.*.toolsets
    servers: [mcps.*]
    agents:
      - at: agents.*
        servers:
          - "toolsets.*[type=mcp][ref=docker:*]"
          - "toolsets.*[type=mcp][!ref]"
        mentions:
          - {at: "toolsets.*[type=mcp].ref", pattern: '^(?!docker:)(?P<name>.+)$', effect: use}
          - {at: [sub_agents.*, handoffs.*], effect: delegate}
          - {at: "toolsets.*[type=shell|script|filesystem|fetch].type", effect: built_in}
