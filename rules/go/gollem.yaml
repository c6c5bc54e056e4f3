- id: go.gollem.sdk
  packages: [github.com/gollem-dev/gollem/mcp]
  sdk: {name: github.com/gollem-dev/gollem, role: framework}
- id: go.gollem.old-sdk
  packages: [github.com/m-mizutani/gollem/mcp]
  sdk: {name: github.com/m-mizutani/gollem, role: framework}
- id: go.gollem.stdio
  packages: &client [github.com/gollem-dev/gollem/mcp, github.com/m-mizutani/gollem/mcp]
  call: NewStdio
  signature: [context, command, args, "*options"]
  server: {transport: stdio, command: command, args: args, env_names: options.WithEnvVars.0}
- id: go.gollem.sse
  packages: *client
  call: NewSSE
  signature: [context, url, "*options"]
  server: {transport: sse, url: url, header_names: options.WithSSEHeaders.0}
- id: go.gollem.streamable-http
  packages: *client
  call: NewStreamableHTTP
  signature: [context, url, "*options"]
  server: {transport: streamable_http, url: url, header_names: options.WithStreamableHTTPHeaders.0}
