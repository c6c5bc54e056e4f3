# What an agent is allowed to do, and who agreed to it.

- id: unapproved-server
  title: MCP server that is not on the allow-list
  severity: high
  expression: >
    aitool.type == "mcp_server" && aitool.allow_list_set && !aitool.approved && !aitool.test
  message: "{mcp.identity} is not approved."
  remediation: >
    Use an approved server, or have this one reviewed and approved. In a repository, run mcpscan approve.
    No entry approves a dynamic server, or a package from another registry or under an alias.
  cwe: CWE-829

- id: unapproved-delegation
  title: Delegation to an MCP server that is approved for other agents
  severity: medium
  expression: delegation.approved_for_delegate && !delegation.approved && !aitool.test
  message: >
    {agent.name} reaches {delegation.server} through {delegation.via}, and is not among the agents
    that it is approved for.
  remediation: Drop the delegation, or add this agent to the approval's agents.
  cwe: CWE-269

- id: unapproved-host
  title: Coding agent that is not on the allow-list
  severity: medium
  expression: >
    aitool.type in ["coding_agent", "cli_tool"]
    && aitool.allow_list_set && !aitool.approved && !aitool.test
  message: "The coding agent {aitool.host} is not approved by allow.hosts."
  remediation: Remove its configuration, or have it added to allow.hosts in mcpscan.toml.
  cwe: CWE-829

- id: permissive-mode
  title: Coding agent that skips permission checks
  severity: medium
  expression: |
    aitool.type == "coding_agent" && !aitool.test
    && (agent.permission_mode in ["bypassPermissions", "yolo", "never", "danger-full-access", "autopilot"]
        || (aitool.host == "goose" && agent.permission_mode == "auto")
        || (aitool.host == "zed" && agent.permission_mode == "allow")
        // A host with only a switch has the switch's name for its mode.
        || agent.permission_mode.matches("(?i)autoApprove|dangerouslyAllowAll|always_allow|yes-always"))
  message: "{agent.name} is set to act without checks ({agent.permission_mode})."
  remediation: Use a mode that asks, and allow by name the few tools that need no question.
  cwe: CWE-250

- id: permissive-agent
  title: Agent with MCP servers that skips permission checks
  severity: medium
  expression: |
    agent.kind == "declared" && agent.permission_mode == "bypassPermissions" && !aitool.test
    && reach.identities.size() > 0
  message: "{agent.name} skips permission checks, and can reach {reach.identities}."
  remediation: Use a mode that asks, and allow by name the few tools that need no question.
  cwe: CWE-250

- id: dangerous-auto-approval
  title: Powerful MCP server that needs no approval
  severity: medium
  expression: |
    mcp.approval == "automatic" && !mcp.tools_restricted && !aitool.disabled && !aitool.test
    && mcp.capabilities.exists(c, c in ["shell", "file_write", "payments", "cloud", "messaging"])
  message: "Every tool of {mcp.identity} runs without approval ({mcp.capabilities})."
  remediation: Require approval, or allow only the tools that read.
  cwe: CWE-862

- id: auto-approval
  title: MCP tools that need no approval
  severity: low
  expression: |
    mcp.approval == "automatic" && !aitool.disabled && !aitool.test
    && (mcp.tools_restricted
        || !mcp.capabilities.exists(c, c in ["shell", "file_write", "payments", "cloud", "messaging"]))
  message: "Tools of {mcp.identity} run without approval."
  remediation: Require approval for tools that change anything, or that send data out.
  cwe: CWE-862

- id: unrestricted-tools
  title: MCP server with no tool allow-list
  severity: info
  expression: |
    aitool.type == "mcp_server" && !mcp.tools_restricted && !aitool.disabled && !aitool.test
    && !(meta["evidence.method"] in ["dependencies", "runtime"])
  message: "No allow-list limits the tools of {mcp.identity}."
  remediation: List the tools that the agent needs, so that a tool added to the server is not handed over.
  cwe: CWE-272

- id: exfiltration-path
  title: Agent with private data, untrusted content and a way out
  severity: medium
  expression: |
    // A program is a whole project, whose servers need not meet in one conversation.
    agent.kind != "program" && !aitool.test
    // Untrusted content.
    && reach.capabilities.exists(s,
         reach.capabilities[s].exists(c, c in ["network", "browser", "messaging"]))
    // Private data. The memory server holds only what the agent itself wrote.
    && reach.capabilities.exists(source,
         source != "memory"
         && reach.capabilities[source].exists(c,
              c in ["file_read", "database", "cloud", "payments", "messaging", "shell"])
         // Another server that sends to a place of the agent's choice, as a search does not.
         && reach.capabilities.exists(sink,
              sink != source
              && (sink in ["fetch", "github", "gitlab", "apify", "tavily", "exa"]
                  || "messaging" in reach.capabilities[sink]
                  || reach.steered[sink].exists(c, c in ["browser", "network", "shell"]))))
  message: >
    {agent.name} can reach private data, untrusted content and a way to send data out, through
    {reach.capabilities}.
  remediation: >
    Text that the agent reads can tell it to send out what else it can read. Split the servers
    between agents that do not delegate to each other, or require approval for the tools that send.
  cwe: CWE-1427
