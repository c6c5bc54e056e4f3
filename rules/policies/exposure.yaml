# Credentials and data on their way to a server.

- id: hard-coded-credential
  title: Credential written in a file
  severity: high
  expression: mcp.literal_credentials.size() > 0 && !aitool.test
  each: mcp.literal_credentials
  message: "The credential {item} for the server {aitool.name} is written out."
  remediation: Revoke it, since history keeps it, and pass the new one in an environment variable.
  cwe: CWE-798

- id: sensitive-env
  title: Credential handed to a local MCP server
  severity: info
  expression: |
    !aitool.disabled && !aitool.test && mcp.credentials.exists(name, name in mcp.env_var_names)
  message: "{mcp.identity} receives credentials: {mcp.credentials}."
  remediation: Give the server a credential of its own, with the least access that its tools need.
  cwe: CWE-522

- id: remote-server
  title: MCP server across a trust boundary
  severity: info
  expression: |
    (mcp.url != "" || mcp.identity.startsWith("connector:")) && !mcp.loopback
    && !aitool.approved && !aitool.disabled && !aitool.test
  message: "Tool calls and their arguments go to {mcp.identity}."
  remediation: Check who runs it and what it keeps, then approve it with mcpscan approve.
  cwe: CWE-501

- id: plain-http
  title: MCP server reached without TLS
  severity: medium
  expression: |
    mcp.url.matches("^(http|ws)://") && !mcp.loopback && !aitool.disabled && !aitool.test
    // A one-word host or host.docker.internal is, as a rule, a container on the same machine.
    && !mcp.url.matches(r"^\w+://([a-z][\w-]*|host\.(docker|containers)\.internal)([:/]|$)")
  message: "{mcp.url} is reached without TLS."
  remediation: Use https or wss. Whoever is on the path can read tool calls and forge their results.
  cwe: CWE-319

- id: plain-http-container
  title: MCP server in a container reached without TLS
  severity: low
  expression: |
    !mcp.loopback && !aitool.disabled && !aitool.test
    && mcp.url.matches(r"^(http|ws)://([a-z][\w-]*|host\.(docker|containers)\.internal)([:/]|$)")
  message: "{mcp.url} is reached without TLS."
  remediation: Use https or wss if the name can lead to another machine.
  cwe: CWE-319
