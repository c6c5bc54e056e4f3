# What a fact of a finding means. A prompt carries only those that its findings have.

grants: What the launch gives the server (paths, mounts, privileges) or withholds (`read_only`).
target: What a general launcher such as `docker exec` or `ssh` runs.
inferred: The entry has the shape of a server's, but no client was seen to use it.
deployed_as: What the committed deployment files make of a server that comes from a variable.
agent_capabilities: What the agent's own tools can do, apart from any MCP server.
builds: The repository builds this MCP server, so the fix belongs in its code, not in a client.
listens: "`open` means beyond loopback with no authentication: whoever reaches the port can call it."
tool_effects: >-
  What each tool's code does. `steered` means that an argument, which a model or any caller
  chooses, decides the command, path, SQL or host.
