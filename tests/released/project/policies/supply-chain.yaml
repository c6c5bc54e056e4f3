# Whose code runs as the server.

- id: own-known-advisory
  title: MCP server version with a known vulnerability
  severity: high
  expression: mcp.advisories.size() > 0 && !aitool.disabled && !aitool.test
  each: mcp.advisories
  message: "The version in use has {item}."
  remediation: Move to a version that the advisory lists as fixed.
  cwe: CWE-1395

# Most of these flaws lie in a library's server half, which the project may not use.
- id: own-sdk-advisory
  title: MCP library version with a known vulnerability
  severity: low
  expression: sdk.advisories.size() > 0 && !aitool.test
  each: sdk.advisories
  message: "Version {sdk.version} has {item}."
  remediation: Move to a version that the advisory lists as fixed, above all if you serve MCP over HTTP.
  cwe: CWE-1395

- id: own-registry-override
  title: MCP server package from another source
  severity: medium
  expression: mcp.registry != "" && !aitool.disabled && !aitool.test
  each: mcp.registry
  message: "The package for {aitool.name} comes from another source, or under an alias: {item}."
  remediation: >
    Drop the override. If the source is yours, add a [[suppress]] entry with a reason to
    mcpscan.toml: an allow-list does not cover it.
  cwe: CWE-494

- id: own-archived-server
  title: MCP server that is no longer maintained
  severity: low
  expression: mcp.archived && !aitool.disabled && !aitool.test
  message: "{mcp.identity} is archived, and gets no security fixes."
  remediation: Move to a maintained server, such as the one that the service's own maker publishes.
  cwe: CWE-1104

- id: own-unpinned-package
  title: MCP server fetched at no fixed version
  severity: low
  expression: |
    (mcp.identity.matches("^(npm|pypi|oci|go|git):") || mcp.bridge != "")
    // Node runs a package that is installed already.
    && mcp.command != "" && !mcp.command.matches(r"(^|/)node(\.exe)?$")
    && !mcp.pinned && !aitool.disabled && !aitool.test
  message: "Starting {mcp.identity} fetches whichever version is newest."
  remediation: Name an exact version, or an image's digest, for the server and for any bridge.
  cwe: CWE-1357

- id: own-unvetted-package
  title: MCP server package that nobody has vetted
  severity: low
  expression: |
    mcp.identity.matches("^(npm|pypi|oci|go|git):") && mcp.command != ""
    && !mcp.known && !aitool.approved && !aitool.disabled && !aitool.test
  message: "{mcp.identity} runs with the user's rights, and is neither in the catalog nor approved."
  remediation: Check the name's spelling and its publisher, then add it to allow.servers in mcpscan.toml.
  cwe: CWE-829
