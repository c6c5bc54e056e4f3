name: Copilot coding agent
kind: host
shared_instructions: [.github/copilot-instructions.md, ".github/instructions/**/*.md", AGENTS.md]
variables: [dollar]
entry:
  allowed_tools: [tools]
built_in_tools:
  execute: [shell]
  shell: [shell]
  bash: [shell]
  runCommands: [shell]
  read: [file_read]
  edit: [file_write]
  web: [network]
  fetch: [network]
dialects:
  - id: copilot-agent
    files: [.github/agents/*.md]
    agents:
      - at: .
        named_by_file: true
        servers: [mcp-servers.*]
        mentions:
          - at: [tools, tools.*]
            pattern: '(?<![\w.-])(?P<name>[\w.-]++)/(?P<tool>[\w*.-]++)'
            effect: allow_tool
          - {at: [tools, tools.*], pattern: '(?<![\w./-])(?P<name>\w++|\*)', effect: built_in}
