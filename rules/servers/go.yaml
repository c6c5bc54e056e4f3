# How Go code builds an MCP server and gives an agent tools.

- id: go.server.mcp-go
  packages: &mcp-go [github.com/mark3labs/mcp-go]
  call: NewMCPServer
  builds: {name: "0"}
- id: go.server.sdk
  packages: &sdk [github.com/modelcontextprotocol/go-sdk]
  call: NewServer
  builds: {name: [0.Name, "0"]}
- id: go.server.mcp-golang
  packages: [github.com/metoro-io/mcp-golang, github.com/ThinkInAIXYZ/go-mcp]
  call: NewServer
  builds: {}
- id: go.server.foxy-contexts
  packages: [github.com/strowk/foxy-contexts]
  call: NewBuilder
  builds: {}

- id: go.server.add-tool
  method: AddTool
  tool: {name: "0", handler: "1", name_at: 1.Params.Name, input: [1, 2]}
- id: go.server.add-tools
  method: [AddTools, SetTools]
  signature: ["*tools"]
  tool: {each: tools}
- id: go.server.typed-tool
  packages: *sdk
  call: AddTool
  tool: {server: "0", name: "1", handler: "2", input: [1, 2]}
- id: go.server.register-tool
  method: RegisterTool
  tool: {name: "0", handler: last, input: [0, 1]}
- id: go.server.new-tool
  packages: [github.com/mark3labs/mcp-go, github.com/ThinkInAIXYZ/go-mcp]
  call: [NewTool, NewToolWithRawSchema]
  tool: {name: "0", makes: true}
- id: go.server.tool-struct
  packages: [github.com/mark3labs/mcp-go, github.com/modelcontextprotocol/go-sdk, github.com/strowk/foxy-contexts]
  call: Tool
  tool: {name: Name, makes: true}
- id: go.server.server-tool
  packages: *mcp-go
  call: ServerTool
  tool: {name: Tool, handler: Handler, name_at: 1.Params.Name, input: [1, 2]}
- id: go.server.declared
  declares:
    name: [Name, GetName, name]
    description: [Description, WithDescription, GetDescription, description]
    schema: [InputSchema, Schema, Parameters, inputSchema, schema, parameters]
    handler: [Handler, handler, Handle, Execute, Run, Call]
    input: [1, 2]

- id: go.server.stdio
  packages: [github.com/mark3labs/mcp-go, github.com/modelcontextprotocol/go-sdk, github.com/metoro-io/mcp-golang,
             github.com/ThinkInAIXYZ/go-mcp]
  call: [ServeStdio, NewStdioServer, StdioTransport, NewStdioTransport, NewStdioServerTransport]
  serves: {transport: stdio}
- {id: go.server.foxy-stdio, packages: [github.com/strowk/foxy-contexts], call: stdio.NewTransport, serves: {transport: stdio}}
- id: go.server.sse
  packages: &both [github.com/mark3labs/mcp-go, github.com/modelcontextprotocol/go-sdk]
  call: [NewSSEServer, NewSSEHandler]
  serves: {transport: sse}
- id: go.server.streamable-http
  packages: *both
  call: [NewStreamableHTTPServer, NewStreamableHTTPHandler]
  serves: {transport: streamable_http}
- {id: go.server.start, packages: *mcp-go, call: Start, listens: {address: "0"}}
- id: go.server.listen
  packages: [net/http, github.com/gin-gonic/gin, github.com/labstack/echo]
  call: [http.ListenAndServe, http.ListenAndServeTLS, http.Server, Default.Run, New.Run, New.Start]
  listens: {address: [Addr, "0"]}
- {id: go.server.net-listen, packages: [net], call: net.Listen, listens: {address: "1"}}
- id: go.server.authentication
  authenticates:
    certain: '\bRequireBearerToken\('
    possible: '(?i)header\.get\([\w."]*(?:authorization|x-api-key)|[(,] ?http\.StatusUnauthorized\)|\w*auth\w*(?:\.\w*)?middleware|\b(?:require|with|check|verify)(?:auth|bearer|apikey)\w*\('

- {id: go.agent.tools, equips: {tools: 0.Tools}}
- {id: go.agent.web, packages: [google.golang.org/adk/tool/geminitool], call: GoogleSearch, grants: [network]}
