# How the gate reads, as plain text, a changed file that the scan could not read or follow.
# Each list holds regular expressions, matched in any case.

# A file with a syntax error is a template if its name or its text says so.
template_names: ['[._-](?:example|sample|template|tmpl|tpl|dist|j2|jinja2?)(?:\.|$)', '\{\{']
templates: ['\{\{', '\{%', '<%', '@@\w+@@']
# The same goes for one of these files that has an unresolved client.
configs: ['\.(?:ya?ml|jsonc?|toml)(?:\.\w+)?$']

# A template with one of these may hold a server, so changing it fails the gate.
servers:
  - '(?:mcp|context)[_.-]?servers?(?s:.{0,2000}?)(?:command|cmd|url|uri|endpoint)\W{0,2}[:=]'
  - '(?:https?|wss?)://[^\s"'']{0,300}(?:mcp|/sse)'
  - '\b(?:npx|uvx|bunx|pnpx|pipx|dlx|docker\W{1,6}run)\b'
  - 'mcp\w{0,20}(?:client|toolset|tools?\b)'
  - 'mcp\.client|mcp-go/client|sdk/client|clienttransport|(?:stdio|sse|http)_client'
  - 'mcpserver(?:stdio|sse|streamable)|remotemcpserver'

# Code that leads into a limit of evaluation fails the gate when it gains one of these.
launch_values:
  - '["''`](?:https?|wss?)://[^\s"''`]{1,500}'
  - '["''`](?:npx|uvx|bunx|pnpx|pipx|docker)\b.{0,200}'
  - '["''`]@?[\w./-]{0,80}(?:mcp-server|server-mcp|-mcp\b|/mcp\b|/server-)[\w./@-]{0,80}["''`]'
