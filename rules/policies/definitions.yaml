# The servers that the repository itself builds.

- id: open-server-steered
  title: Open MCP server whose callers choose a command, a path or SQL
  severity: high
  expression: |
    definition.open && effect.steered && effect.kind != "network" && !aitool.test
  each: effect.kind
  message: >
    {definition.name} listens beyond loopback with no authentication, and an argument of
    {effect.tools} steers its {item} access.
  remediation: >
    Listen on 127.0.0.1 or require authentication, and confine the argument: a fixed program, a root
    folder, bound SQL parameters.
  cwe: CWE-306

- id: open-server
  title: Open MCP server that acts for any caller
  severity: medium
  expression: |
    definition.open && definition.capabilities.size() > 0 && !aitool.test
    // Otherwise open-server-steered says more.
    && definition.steered.all(kind, kind == "network")
  message: >
    {definition.name} listens beyond loopback with no authentication, and its tools have these
    effects: {definition.capabilities}.
  remediation: Listen on 127.0.0.1, or require authentication.
  cwe: CWE-306

- id: open-server-no-effects
  title: Open MCP server with no known effect
  severity: low
  expression: definition.open && definition.capabilities.size() == 0 && !aitool.test
  message: "{definition.name} listens beyond loopback with no authentication."
  remediation: Listen on 127.0.0.1, or require authentication.
  cwe: CWE-306

- id: steered-tool
  title: MCP tool whose argument chooses a command, a path, SQL or a host
  severity: low
  expression: |
    effect.steered && !(definition.open && effect.kind != "network") && !aitool.test
  each: effect.kind
  message: "In {definition.name}, an argument of {effect.tools} steers its {item} access."
  remediation: >
    Text that an agent reads can choose that argument. Confine it, or require approval for the tool.
  cwe: CWE-1427
