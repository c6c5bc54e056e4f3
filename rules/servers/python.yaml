# How Python code builds an MCP server and gives an agent tools. docs/rules.md describes the format.

- id: python.server.fastmcp
  packages: [mcp.server, fastmcp, mcp_use.server]
  call: [FastMCP, MCPServer]
  signature: [name]
  builds: {name: name, tools: tools, host: host, port: port, auth: [auth, token_verifier, auth_server_provider]}
- id: python.server.low-level
  packages: [mcp.server]
  call: Server
  signature: [name]
  builds: {name: name}
  lists: {handler: on_list_tools}
  dispatches: {handler: on_call_tool, name_at: 1.name, input: [1]}
- id: python.server.claude-agent-sdk
  packages: [claude_agent_sdk, claude_code_sdk]
  call: create_sdk_mcp_server
  signature: [name, version, tools]
  builds: {name: name, tools: tools, transport: in_process}
- id: python.server.fastapi-mcp
  packages: [fastapi_mcp]
  call: FastApiMCP
  signature: [fastapi, name]
  builds: {name: name, auth: auth_config}
  routes:
    app: fastapi
    only: [include_tags, include_operations]
    without: [exclude_tags, exclude_operations]
- id: python.server.from-fastapi
  packages: [fastmcp]
  call: from_fastapi
  signature: [app, name]
  builds: {name: name, auth: auth}
  routes: {app: app}
- id: python.server.from-openapi
  packages: [fastmcp]
  call: from_openapi
  signature: [openapi_spec, client, name]
  builds: {name: name, auth: auth, openapi: openapi_spec}
- id: python.server.proxy
  packages: [fastmcp]
  call: [as_proxy, create_proxy]
  builds: {name: name, auth: auth, relays: true}

- id: python.server.tool
  method: [tool, add_tool]
  signature: [fn]
  tool: {name: [name, fn, tool], handler: [fn, tool]}
  function_name: __name__
- id: python.server.tool-object
  packages: [fastmcp, mcp.server]
  call: [from_function, tool]
  signature: [fn, name]
  tool: {name: [name, fn], handler: fn}
- id: python.server.listed-tool
  packages: [mcp, mcp_types, fastmcp]
  call: [Tool, FunctionTool]
  tool: {name: name, handler: fn, makes: true}
- id: python.server.claude-tool
  packages: [claude_agent_sdk, claude_code_sdk]
  call: [tool, SdkMcpTool]
  signature: [name]
  tool: {name: name, handler: handler}
- id: python.server.list-tools
  method: list_tools
  lists: {}
- id: python.server.call-tool
  method: call_tool
  dispatches: {name_at: "0", input: [1]}
- id: python.server.declared
  declares:
    name: [name, tool_name, get_name]
    description: [description]
    schema: [inputSchema, input_schema]
    handler: [handler, execute, run, run_tool, call, handle, func, fn]
- id: python.server.mount
  method: [mount, import_server]
  mounts: {server: [server, "0", "1"], prefix: [prefix, namespace, "0", "1"]}
- id: python.server.route
  method: [get, post, put, patch, delete]
  signature: [path]
  route: {path: path, name: operation_id, tags: tags, shown: include_in_schema}
- id: python.server.router
  packages: [fastapi]
  call: [FastAPI, APIRouter]
  router: {prefix: prefix, tags: tags}
- id: python.server.include-router
  method: include_router
  signature: [router]
  router: {includes: router, prefix: prefix, tags: tags}

- id: python.server.run
  method: [run, run_async]
  signature: [transport]
  serves: {transport_from: transport, transport: stdio}
  listens: &settings
    host: [host, self.settings.host]
    port: [port, self.settings.port]
    default_host: 127.0.0.1
    default_port: 8000
- {id: python.server.run-stdio, method: run_stdio_async, serves: {transport: stdio}}
- {id: python.server.run-sse, method: run_sse_async, serves: {transport: sse}, listens: *settings}
- id: python.server.run-http
  method: [run_streamable_http_async, run_http_async]
  serves: {transport_from: transport, transport: streamable_http}
  listens: *settings
- id: python.server.http-app
  method: [http_app, streamable_http_app, mount_http]
  serves: {transport_from: transport, transport: streamable_http}
- {id: python.server.sse-app, method: [sse_app, mount_sse], serves: {transport: sse}}
- {id: python.server.stdio, packages: [mcp], call: stdio_server, serves: {transport: stdio}}
- {id: python.server.sse, packages: [mcp.server], call: SseServerTransport, serves: {transport: sse}}
- id: python.server.streamable-http
  packages: [mcp.server]
  call: [StreamableHTTPSessionManager, StreamableHTTPServerTransport]
  serves: {transport: streamable_http}
- id: python.server.uvicorn
  packages: [uvicorn]
  call: [run, Config]
  signature: [app, host, port]
  listens: {host: host, port: port, default_host: 127.0.0.1, default_port: 8000}
- id: python.server.authentication
  authenticates:
    certain: '\b(?:RequireAuthMiddleware|BearerAuthBackend|AuthenticationMiddleware|HTTPBearer|APIKeyHeader)\('
    possible: '(?i)headers(?:\.get\(|\[)b?["''](?:authorization|x-api-key)|\w*(?:auth|api_?key|token)\w*middleware|status_code=(?:401|status.HTTP_401)'

# An agent's own tools. A name in a list of tools is looked up in `named`.
- id: python.agent.tools
  equips: {tools: [tools, functions, allowed_tools, options.allowed_tools, toolsets, builtin_tools], names_of: claude-code}
- id: python.agent.function-tool
  packages: [agents, langchain*, llama_index, crewai, pydantic_ai, google.adk, autogen_core, smolagents, strands, agno]
  call: [function_tool, FunctionTool, Tool, tool, from_function, from_defaults, LongRunningFunctionTool]
  signature: [func]
  tool: {handler: [func, fn, function, coroutine, async_fn, on_invoke_tool]}
- id: python.agent.shell
  packages: &frameworks
    [agents, langchain*, llama_index, crewai_tools, pydantic_ai, google.adk, autogen_ext, smolagents, strands_tools, agno,
     agent_framework, camel]
  call: [ShellTool, LocalShellTool, ShellTools, CodeInterpreterTool, HostedCodeInterpreterTool, CodeExecutionTool,
         PythonREPLTool, PythonAstREPLTool, PythonTools, PythonInterpreterTool, PythonCodeExecutionTool, TerminalToolkit,
         CodeExecutionToolkit, shell, python_repl]
  grants: [shell]
- id: python.agent.web
  packages: *frameworks
  call: [WebSearchTool, HostedWebSearchTool, WebFetchTool, UrlContextTool, VisitWebpageTool, DuckDuckGoSearchTool,
         DuckDuckGoSearchRun, DuckDuckGoTools, TavilySearch, TavilySearchResults, TavilyTools, SerperDevTool,
         ScrapeWebsiteTool, RequestsGetTool, SearchToolkit, google_search, url_context, load_web_page, http_request]
  grants: [network]
- {id: python.agent.browser, packages: *frameworks, call: [ComputerTool, BrowserToolkit], grants: [browser]}
- id: python.agent.read-files
  packages: *frameworks
  call: [FileReadTool, DirectoryReadTool, ReadFileTool, ListDirectoryTool, FileTools, file_read]
  grants: [file_read]
- id: python.agent.write-files
  packages: *frameworks
  call: [ApplyPatchTool, FileWriterTool, WriteFileTool, DeleteFileTool, FileTools, file_write, editor]
  grants: [file_write]
- id: python.agent.database
  packages: *frameworks
  call: [SQLDatabaseToolkit, QuerySQLDatabaseTool, SQLTools, PostgresTools, DuckDbTools, NL2SQLTool, BigQueryToolset]
  grants: [database]
