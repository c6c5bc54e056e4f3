# What a pull request may not do unnoticed. These speak only with --base or --baseline.

- id: new-connection
  title: New connection to an MCP server
  severity: medium
  expression: change.added && !aitool.approved && !edge.test
  message: "{agent.name} now connects to {mcp.identity}, which is not approved."
  remediation: >
    Have the server reviewed. Then mcpscan approve --finding writes its approval, with the real
    host: never copy a * from a report into allow.servers.
  cwe: CWE-829

- id: newly-enabled
  title: Disabled MCP server switched on
  severity: medium
  expression: change.enabled && !aitool.approved && !edge.test
  message: "{agent.name} now has {mcp.identity} switched on, which is not approved."
  remediation: Have the server reviewed, and approve it with mcpscan approve --finding.
  cwe: CWE-829

- id: widened-tools
  title: Tool allow-list widened
  severity: medium
  expression: change.tools_widened && !aitool.disabled && !edge.test
  message: "{agent.name} may now call more tools of {mcp.identity}."
  remediation: Keep the list to the tools that the agent needs.
  cwe: CWE-272

- id: loosened-approval
  title: Tool calls need less approval than before
  severity: medium
  expression: change.approval_loosened && !aitool.disabled && !edge.test
  message: "{agent.name} may now call tools of {mcp.identity} without asking."
  remediation: Keep approval for tools that change anything.
  cwe: CWE-862

# For a launcher that is not approved, new-connection speaks.
- id: new-target
  title: Approved launcher that runs something else
  severity: medium
  expression: change.new_target && aitool.approved && !edge.test
  message: "{agent.name} now runs {mcp.target} through {mcp.identity}."
  remediation: Review what the launcher runs, as you would a new server.
  cwe: CWE-829

- id: new-deployed-server
  title: Deployment that points to another server
  severity: medium
  expression: change.deployed_as.size() > 0 && !edge.test
  each: change.deployed_as
  message: "A deployment now connects {agent.name} to {item}, which is not approved."
  remediation: Review the value in the deployment file, as you would a new server.
  cwe: CWE-829

# For a server that is approved for the delegate alone, unapproved-delegation speaks.
- id: new-delegation
  title: Delegation that reaches an unapproved MCP server
  severity: medium
  expression: |
    change.added && !delegation.approved && !delegation.approved_for_delegate && !aitool.test
  message: >
    {agent.name} now reaches {delegation.server} through {delegation.via}, and it is not approved.
  remediation: Drop the delegation, or have the server reviewed for this agent too.
  cwe: CWE-269

- id: wider-access
  title: MCP server given more access
  severity: medium
  expression: change.grants.size() > 0 && !aitool.disabled && !edge.test
  each: change.grants
  message: "{agent.name} now gives {mcp.identity} more access: {item}."
  remediation: Give the server the narrowest folder, mount and privileges that its work needs.
  cwe: CWE-250

- id: lost-restriction
  title: MCP server freed of a restriction
  severity: medium
  expression: change.restrictions.size() > 0 && !aitool.disabled && !edge.test
  message: "{agent.name} no longer holds {mcp.identity} to {change.restrictions}."
  remediation: Put the restriction back, unless the agent's work needs what it ruled out.
  cwe: CWE-250

- id: removed-pin
  title: MCP server no longer pinned
  severity: medium
  expression: change.unpinned && !aitool.disabled && !edge.test
  message: "{agent.name} now starts {mcp.identity} at a version that can change unreviewed."
  remediation: Name an exact version, or an image's digest.
  cwe: CWE-1357

- id: new-credential
  title: MCP server handed a new credential
  severity: medium
  expression: change.credentials.size() > 0 && !aitool.disabled && !edge.test
  each: change.credentials
  message: "{agent.name} now hands {mcp.identity} the credential {item}."
  remediation: Check that the server needs it, and that it gives no more access than that.
  cwe: CWE-522

- id: new-effect
  title: Tool that newly runs commands, writes files or uses a database
  severity: medium
  expression: |
    change.effects.size() > 0 && effect.kind in ["shell", "file_write", "database"] && !aitool.test
  each: change.effects
  message: "Agents that use {definition.name} can now call {item}."
  remediation: Confine what the tool can reach, and keep it from agents that do not need it.
  cwe: CWE-749

- id: newly-open
  title: MCP server that became open
  severity: medium
  expression: change.opened && definition.open && !aitool.test
  message: "{definition.name} now listens beyond loopback with no authentication."
  remediation: Listen on 127.0.0.1, or require authentication.
  cwe: CWE-306

- id: unresolved-client
  title: New code that connects to an unknown server
  severity: medium
  expression: unresolved.reason != "" && !aitool.test
  message: "This file may connect to a server that the scan could not name: {unresolved.reason}."
  remediation: Find what it connects to, and write that where a scan can see it, or accept it.
  cwe: CWE-693

# It fails the gate at any --fail-on, since what the file hides could be of any severity.
- id: unread-file
  title: Changed file that cannot be read
  severity: high
  # Tests keep broken files on purpose, but a file past a limit could be imported from anywhere.
  expression: '!(aitool.test && unread.code == "syntax-error")'
  message: "This file could hide a connection: {unread.reason}."
  remediation: >
    Mend the file or make it smaller. If it is generated or holds only data, add it to exclude in
    mcpscan.toml on the base branch.
  cwe: CWE-693
