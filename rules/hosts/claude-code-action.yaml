name: Claude Code Action
kind: host
built_in_tools:
  Bash: [shell]
  Read: [file_read]
  Edit: [file_write]
  MultiEdit: [file_write]
  Write: [file_write]
  WebFetch: [network]
  WebSearch: [network]
dialects:
  - id: claude-code-action
    sniff: [.github/workflows/*.yml, .github/workflows/*.yaml, action.yml, action.yaml]
    when: "**[uses=anthropics/claude-code*]"
    rank: 1
    # The JSON stands in an input, in a here-document or in an input's default.
    embedded: ["**.*"]
    includes_as: claude-code
    mentions:
      - at: "**.with.claude_args"
        pattern: '--mcp-config[ =]++["'']?(?P<name>[^\s"''{]++)'
        effect: include
      - {at: "**.with.mcp_config", pattern: '^(?P<name>[^\s{]++)$', effect: include}
      - at: "**.with.claude_args"
        within: &allowed '--allowed-?[tT]ools[ =]((?:(?!\s--)[^\n])*+)'
        pattern: &tools '\bmcp__(?P<name>[\w-]{1,128}?)(?:__(?P<tool>[\w*.-]++))?(?![\w-])'
        effect: approve
      - {at: "**.with.allowed_tools", pattern: *tools, effect: approve}
      - at: "**.with.claude_args"
        within: *allowed
        pattern: &own '(?<![\w(:/-])(?P<name>[A-Z]\w*+)'
        effect: built_in
      - {at: "**.with.allowed_tools", pattern: *own, effect: built_in}
