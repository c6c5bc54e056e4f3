# The Agent Client Protocol: an editor tells an agent which servers to connect to.
- id: javascript.acp.session
  packages: ["@agentclientprotocol/sdk", "@zed-industries/agent-client-protocol"]
  call: [newSession, loadSession, resumeSession, unstable_resumeSession, unstable_forkSession]
  signature: [request]
  servers: {each: request.mcpServers}
