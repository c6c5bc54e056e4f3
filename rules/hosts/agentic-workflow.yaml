name: GitHub agentic workflow
kind: framework
entry:
  allowed_tools: [allowed]
built_in_tools:
  bash: [shell]
  edit: [file_read, file_write]
  web-fetch: [network]
  web-search: [network]
  playwright: [browser]
dialects:
  - id: agentic-workflow
    sniff: [".github/workflows/**/*.md"]
    servers: &servers
      - at: "mcp-servers.*[container]"
        entry: {runner: [docker, run], words: [args, container, entrypointArgs]}
      - mcp-servers.*
      - at: "tools.github[mode=remote]"
        entry: {fixed: {name: github, url: "https://api.githubcopilot.com/mcp/"}}
      - at: tools.github
        entry: {fixed: {name: github, command: [docker, run, ghcr.io/github/github-mcp-server]}}
    agents:
      # A file with no trigger is one that workflows import.
      - at: "[on]"
        named_by_file: true
        servers: *servers
        mentions:
          - {at: [imports.*, imports.*.path, imports.*.uses], expected: false, effect: use_file}
          - {at: tools.*, from_keys: true, effect: built_in}
