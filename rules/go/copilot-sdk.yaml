- id: go.copilot-sdk.sdk
  packages: &copilot [github.com/github/copilot-sdk/go]
  sdk: {name: github.com/github/copilot-sdk/go, role: framework}
- id: go.copilot-sdk.stdio
  packages: *copilot
  call: [MCPStdioServerConfig, MCPLocalServerConfig]
  server:
    transport: stdio
    command: Command
    args: Args
    cwd: [WorkingDirectory, Cwd]
    env_names: Env
    allowed_tools: Tools
- id: go.copilot-sdk.http
  packages: *copilot
  call: [MCPHTTPServerConfig, MCPRemoteServerConfig]
  server: {transport_from: Type, url: URL, header_names: Headers, allowed_tools: Tools}
# In early releases an entry is a plain map.
- id: go.copilot-sdk.session
  packages: *copilot
  call: [SessionConfig, ResumeSessionConfig, CustomAgentConfig]
  servers: {each: MCPServers, entry: {like: standard, allowed_tools: tools}}
