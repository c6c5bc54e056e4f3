# How JavaScript and TypeScript build an MCP server and give an agent tools.

- id: javascript.server.sdk
  packages: &sdk ["@modelcontextprotocol/sdk", "@modelcontextprotocol/server", "@modelcontextprotocol/node"]
  call: [McpServer, Server]
  builds: {name: 0.name, inlined_with: [[registerTool, connect], [getClientVersion, createMessage]]}
- id: javascript.server.fastmcp
  packages: [fastmcp, litemcp]
  call: [FastMCP, LiteMCP]
  builds: {name: [0.name, "0"], auth: [0.authenticate, 0.auth]}
- id: javascript.server.mcp-handler
  packages: [mcp-handler, "@vercel/mcp-adapter"]
  call: createMcpHandler
  builds: {name: 1.serverInfo.name, transport: streamable_http}
- id: javascript.server.claude-agent-sdk
  packages: &claude ["@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code"]
  call: createSdkMcpServer
  builds: {name: 0.name, tools: 0.tools, transport: in_process}
- id: javascript.server.nest
  packages: ["@rekog/mcp-nest"]
  call: McpModule.forRoot
  builds: {name: 0.name, auth: 0.guards}
- id: javascript.server.mastra
  packages: ["@mastra/mcp"]
  call: MCPServer
  builds: {name: 0.name, tools_by_name: 0.tools}
- id: javascript.server.mcp-framework
  packages: [mcp-framework]
  call: MCPServer
  builds: {name: 0.name, auth: [0.auth, 0.transport.options.auth]}

- id: javascript.server.tool
  method: [tool, registerTool, registerToolTask]
  tool: {name: ["0", 0.name], handler: last, input: [0]}
- id: javascript.server.add-tool
  method: [addTool, addTools]
  tool: {each: "0", input: [0], hidden_by: canList}
- id: javascript.server.claude-tool
  packages: *claude
  call: tool
  tool: {name: "0", handler: "3", input: [0]}
- id: javascript.server.app-tool
  packages: ["@modelcontextprotocol/ext-apps"]
  call: registerAppTool
  tool: {server: "0", name: "1", handler: last, input: [0]}
- id: javascript.server.nest-tool
  packages: ["@rekog/mcp-nest"]
  call: Tool
  tool: {name: 0.name, input: [0], of_project: true}
- id: javascript.server.list-tools
  method: setRequestHandler
  when: {"0": [ListToolsRequestSchema, tools/list]}
  lists: {handler: last}
- id: javascript.server.call-tool
  method: setRequestHandler
  when: {"0": [CallToolRequestSchema, tools/call]}
  dispatches: {handler: last, name_at: 0.params.name, input: [0]}
- id: javascript.server.declared
  declares:
    name: [name, toolName]
    description: [description]
    schema: [inputSchema, input_schema, schema, parameters, paramsSchema]
    handler: [handler, execute, handle, run, call, callback, invoke]
    input: [0]

- id: javascript.server.start
  method: start
  serves: {transport_from: 0.transportType, transport: stdio}
  listens: {host: 0.httpStream.host, port: [0.httpStream.port, 0.sse.port], default_host: localhost}
- id: javascript.server.stdio
  packages: *sdk
  call: [StdioServerTransport, serveStdio]
  serves: {transport: stdio}
- {id: javascript.server.sse, packages: *sdk, call: SSEServerTransport, serves: {transport: sse}}
- id: javascript.server.streamable-http
  packages: ["@modelcontextprotocol/*", "@hono/mcp", agents]
  call: [StreamableHTTPServerTransport, NodeStreamableHTTPServerTransport, WebStandardStreamableHTTPServerTransport,
         StreamableHTTPTransport, createMcpHandler]
  serves: {transport: streamable_http}
- id: javascript.server.listen
  packages: [express, http, https, koa, polka, "@modelcontextprotocol/*"]
  call: listen
  listens: {host: [0.host, "1"], port: [0.port, "0"], default_host: 0.0.0.0}
- id: javascript.server.fastify
  packages: [fastify]
  call: listen
  listens: {host: 0.host, port: 0.port, default_host: localhost}
- id: javascript.server.hono
  packages: ["@hono/node-server"]
  call: serve
  listens: &serve {host: 0.hostname, port: 0.port, default_host: 0.0.0.0}
- {id: javascript.server.runtime, call: [Bun.serve, Deno.serve], listens: *serve}
- id: javascript.server.authentication
  authenticates:
    certain: '\b(?:requireBearerAuth|withMcpAuth|experimental_withMcpAuth|bearerAuth|OAuthProvider)\)?\('
    possible: '(?i)headers?(?:\??\.|\[["'']|\.get\(["'']|\(["''])(?:authorization|x-api-key)|(?:status|writeHead|code)\(401|status: 401|\w*auth\w*middleware|\b(?:require|check|verify|validate)(?:auth|token|apikey|bearer)\w*'

- id: javascript.agent.tools
  equips: {tools: [0.tools, 0.allowedTools, 0.options.allowedTools, 0.options.tools], names_of: claude-code}
- id: javascript.agent.function-tool
  packages: ["@openai/agents*", ai, "@mastra/core", "@langchain/*", langchain, "@voltagent/core", "@google/adk"]
  call: [tool, createTool, dynamicTool, FunctionTool, DynamicStructuredTool]
  tool: {handler: [0.execute, 0.func, "0"], input: [0]}
- id: javascript.agent.shell
  packages: &frameworks ["@openai/agents*", "@ai-sdk/*", "@google/adk"]
  call: [shellTool, codeInterpreterTool, codeInterpreter, localShell, codeExecution, bash_20250124]
  grants: [shell]
- id: javascript.agent.web
  packages: *frameworks
  call: [webSearchTool, webSearch, webSearchPreview, googleSearch, urlContext, GOOGLE_SEARCH]
  grants: [network]
- {id: javascript.agent.browser, packages: *frameworks, call: computerTool, grants: [browser]}
- {id: javascript.agent.write-files, packages: *frameworks, call: applyPatchTool, grants: [file_write]}
