- id: javascript.opencode.config
  packages: &sdk ["@opencode-ai/sdk"]
  call: [createOpencode, createOpencodeServer, createOpencodeTui]
  signature: [options]
  servers: {each: options.config.mcp}
# Version 2 of the client takes the body's fields at the top.
- id: javascript.opencode.add
  packages: *sdk
  call: mcp.add
  signature: [request]
  server: {name: [request.body.name, request.name], target: [request.body.config, request.config]}
