# What a pull request may not do unnoticed. These speak only with --base or --baseline.

- id: own-new-connection
  title: New connection to an MCP server
  severity: medium
  expression: change.added && !aitool.approved && !edge.test
  message: "{agent.name} now connects to {mcp.identity}, which is not approved."
  remediation: >
    Have the server reviewed, and add its identity to allow.servers in mcpscan.toml in a pull
    request of its own: approvals are read from the base branch. A dynamic server, or a package
    from another registry, needs a [[suppress]] entry with a reason instead.
  cwe: CWE-829

- id: own-newly-enabled
  title: Disabled MCP server switched on
  severity: medium
  expression: change.enabled && !aitool.approved && !edge.test
  message: "{agent.name} now has {mcp.identity} switched on, which is not approved."
  remediation: >
    Have the server reviewed, and add its identity to allow.servers in mcpscan.toml in a pull
    request of its own: approvals are read from the base branch.
  cwe: CWE-829

- id: own-widened-tools
  title: Tool allow-list widened
  severity: medium
  expression: change.tools_widened && !aitool.disabled && !edge.test
  message: "{agent.name} may now call more tools of {mcp.identity}."
  remediation: >
    Keep the list to the tools that the agent needs. To accept the wider list, add a [[suppress]]
    entry with a reason to mcpscan.toml on the base branch.
  cwe: CWE-272

- id: own-loosened-approval
  title: Tool calls need less approval than before
  severity: medium
  expression: change.approval_loosened && !aitool.disabled && !edge.test
  message: "{agent.name} may now call tools of {mcp.identity} without asking."
  remediation: >
    Keep approval for tools that change anything. To accept the change, add a [[suppress]] entry
    with a reason to mcpscan.toml on the base branch.
  cwe: CWE-862

# It fails the gate at any --fail-on, since what the file hides could be of any severity.
- id: own-unread-file
  title: Changed file that cannot be read
  severity: high
  # Tests keep broken files on purpose, but a file past a limit could be imported from anywhere.
  expression: '!(aitool.test && unread.code == "syntax-error")'
  message: "This file could hide a connection, since it was not read in full: {unread.reason}."
  remediation: >
    Mend the file or make it smaller. If it is generated or holds only data, add it to exclude in
    mcpscan.toml on the base branch.
  cwe: CWE-693
