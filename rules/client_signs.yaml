# The safety net: signs that a file connects to an MCP server, or configures a client. They are
# tried only on a file that gave no evidence and no warning, and raise `unresolved-client`.

# Files by suffix or name, under the way that they write comments. Those of a language that
# mcpscan reads are tried last, with fewer signs.
comments:
  slashes: [c, cc, cpp, cxx, h, hpp, m, mm, cs, csx, fs, fsx, razor, dart, groovy, gradle, java, kt,
            kts, rs, scala, sc, swift, zig, v, bicep, cue, pkl, json5, kdl, astro, vue, svelte,
            go, js, jsx, mjs, cjs, ts, tsx, mts, cts]
  hashes: [py, rb, rake, ex, exs, pl, pm, r, jl, nim, cr, gd, ps1, psm1, fish, nu, bzl, star, pp,
           ini, cfg, conf, j2, jinja, Tiltfile, Vagrantfile]
  both: [php, tf, tfvars, hcl, nix, jsonnet, libsonnet]
  dashes: [lua, hs, elm, sql, dhall]
  semicolons: [el, clj, cljs, cljc, edn, lisp, scm]
  batch: [bat, cmd]
# In these, `'` does not only start a string.
no_single_quotes: [rs, hs, elm, el, clj, cljs, cljc, edn, lisp, scm, nix, fs, fsx, scala, sc, bat, cmd, vue, svelte, jl]

# Declarations, bundles, documentation, and tests that tree/layout.py does not know.
skipped_files: ["*.d.ts", "*.d.[cm]ts", "*.min.js", "*/docs/*", "*/website/*",
             "*_spec.rb", "*_test.*", "*_tests.*", "*Test.*", "*Tests.*", "*Spec.*", "*/tests.rs",
             "*.Tests.ps1", "*/test[_-]*", "*/spec/*", "*.stories.*"]
# What starts a file's own tests.
test_section: '(?m)^#\[cfg\(test\)\]\s+(?:pub )?mod \w+ \{'
# Naming a client in one of these lines does not use it.
import_line: '(?m)^[ \t]*(?:(?:pub(?:\(\w+\))? )?use [^;]{1,2000};|(?:import|using|require|alias|#include) [^\n(=]*$)'

# In lower case. A file with none of them is not looked at.
mentions: [mcp, modelcontextprotocol, tools/call, tools/list, protocolversion]

# says      What the file does, for the warning.
# clues     RE2 patterns that a file with the sign must all have, with its comments still in. They
#           are quick to see. Where one ends in `/`, `<` or `-`, it allows for a comment.
# all       Patterns that must all match. The first gives the line.
# none      Patterns that must not.
# any_language   It also holds in the languages that mcpscan reads.
# also_in        Or only in those of them that have these suffixes.
# in_text        It may match inside a long string. Otherwise those are left out, like comments.
# suffixes       It holds only in these files.
# with_imports   The patterns after the first may match an import.
# foreign        What the first pattern's group matched must be defined nowhere in the repository.
signs:
  - says: opens an MCP client's transport
    also_in: [java, cs]
    clues: ['Transport|TokioChildProcess|ServerParameters']
    all:
      - >-
        (?x) (?<!class\ )(?<!struct\ )(?<!record\ )(?<!impl\ )(?<!for\ )(?<!::class\ )\b
        (?: \w*(?:Stdio|Sse|SSE|Http|HTTP|Web[sS]ocket|Flux)\w{0,12}Client\w{0,4}Transport(?:Config)?
          | (?:Stdio|Http|StreamableHttp|WebSocket|Docker)McpTransport
          | TokioChildProcess | (?:Stdio|Sse|StreamableHttp)ServerParameters )
        (?: \( | \.(?:[bB]uilder|new|create|init)\b | ::(?:<[^\n]{1,80}>::)?[a-z]\w*\( | \ ?\{ )
      # Azure's and A2A's libraries have transports of the same names.
      - '(?i)mcp|modelcontextprotocol'
    with_imports: true

  - says: creates an MCP client
    also_in: [cs]
    clues: ['Mcp|MCP|mcp|_client|Transport|Client']
    all:
      - >-
        (?x) \b(?: McpClient(?:Factory)?\.(?:sync|async|Create\w*)\(
          | McpToolRegistryProvider\.\w+ | McpTool(?:set|Provider)(?:\(|\.builder)
          | DefaultMcpClient\. | AddMcpFunctionsFrom\w+ | GetToolsFrom\w+McpAsync | HostedMcpServerTool\(
          | mcp(?:Sse|StreamableHttp|WebSocket)(?:Transport)?\(
          | serve_client\( | client_runtime\w*::create_client | Client(?:Sse|Stdio)Transport\w*::
          | MCP::Client(?:::\w+)?\.new | MCPClient\.(?:create_client|connect) | RubyLLM::MCP\.(?:client|add_client)
          | (?:Hermes|Anubis|ExMCP)\.Client\b | mcp_tools_\w+\( | mcp-connect-server )

  - says: creates an MCP client
    clues: [Client]
    all: ['\bClient(?:\(\s*(?:name|clientInfo)\b|::(?:make|builder)\(|\(\))', '\bimport MCP\b|Mcp\\Client\b|kotlin\.sdk\.client', '(?:\.|->)(?:connect|build|initialize)\(']
    with_imports: true

  - says: calls an MCP client from a library that mcpscan has no rule for
    clues:
      - '(?:MCP|Mcp)[A-Za-z]*(?:Client|Tool(?:set|Set|kit))(?:[(/<-]|\.new|::new)|(?:create|connect|New|load)_?(?i:mcp)_?(?i:client|tools(?:et)?)[(.:/<-]'
    any_language: true
    foreign: true
    all:
      - >-
        (?x) (?<![\w$])(?<!def\ )(?<!fun\ )(?<!fn\ )(?<!func\ )(?<!function\ )(?<!class\ )
        ( (?:[A-Z][A-Za-z]{0,24})?(?:MCP|Mcp)(?:[A-Z][A-Za-z]{0,16})?(?:Client|Toolset|ToolSet|Toolkit)
          | (?:create|connect|New|load)_?(?:MCP|Mcp|mcp)_?(?:[cC]lient|[tT]ools(?:et)?) )
        (?:\.new|::new)?\(

  - says: creates an MCP client
    clues: ['mcp\.New']
    any_language: true
    all: ['\bmcp\.New(?:SSE|Stdio|StreamableHTTP)(?:Client)?\(']

  # The server's side has the same transports, so only the client tells them apart.
  - says: connects an MCP client through a transport of its own
    clues: ['\.NewClient\(']
    any_language: true
    all: ['\.NewClient\(\s*&\w+\.Implementation\{', '\.Connect\(\w+, &(?:\w+\.IOTransport|\w+)\{|IOTransport\{']

  - says: stores MCP servers in a database
    clues: ['mcp_server|mcpServer|McpServer|MCPServer', '(?i)insert', '(?i)into']
    any_language: true
    in_text: true
    all: ['(?i)\binsert (?:or \w+ )?into\W+(?:\w+\W+)?mcp_?servers?\b[^;]{0,600}?(?:''https://|''(?:npx|uvx)\b)']

  - says: sends MCP requests
    clues: ['tools/call|tools/list|clientInfo', 'clientInfo|client_info|ClientInfo|notifications/initialized']
    any_language: true
    all:
      - >-
        (?x) (?: \b[mM]ethod\\?["']?\s*(?::|=>|=|,|\ to\ )\s*
          | \b(?!\w*(?i:handl|validate))\w{0,24}?(?i:request|send|call|rpc|post)\w{0,12}!?[(\ ]\s*(?:[\w&.]+,\s*){0,2} )
        \\?["'](?:tools/(?:call|list)|initialize)\\?["'](?!;)
      - 'clientInfo|client_info|ClientInfo|notifications/initialized'
      - 'tools/(?:call|list)|protocolVersion\W{1,6}20[0-9]{2}-'
    none: ['["'']tools/(?:call|list)["'']\s*(?:=>|->)|(?:case|when|==) *["'']tools/(?:call|list)']

  - says: lists MCP servers
    also_in: [java, cs]
    clues: ['ervers|\.mcp']
    all:
      - >-
        (?x) (?: \b(?i:mcp[-_.]?servers|mcp[-_.]?hub[-_.]servers) | \bprograms\.mcp\b | \bsettings\.mcp\b )
        ["']?\]?\s*(?: \.["\w-]+\s*= | \ ?[{\[] | '\( | (?:=>|[=:]|\ to)\s*(?:[\w.%]{0,30}\ ?[{\[]|(?:\w+Of|list|array)\(|new\b) )
        (?s:.){0,300}?
        \b(?i:command|url|uri|endpoint|serverUrl)["']?(?:\s*(?:=>|[=:(]|to\b)|\ )\s*(?:\[\s*)?(?:["']|lib\.getExe|pkgs\.)

  - says: lists MCP servers
    clues: ['mcpServers|mcp[._]servers']
    all: ['\b(?:mcpServers|mcp[._]servers)\.["\w-]+\.(?:command|url)\s*=[^=]']

  - says: lists MCP servers
    clues: [mcp-servers]
    all: ['\bmcp-servers-nix\b[\w.]*\.(?:mkConfig|evalModule)|\bmcp-servers\.programs\b']

  - says: fills in an MCP server's entry
    clues:
      - '(?i:mcp_?servers|\.mcp)["'']?\]?(?:\[|/\*|<[!#]|--)|MCP(?:Stdio|HTTP|SSE|Remote|Local)?(?:Server)?(?:Config)?(?:\{|/\*|<[!#]|--)'
      - '(?i)command|url'
    any_language: true
    all:
      - >-
        (?x) (?: (?i:mcp_?servers|\.mcp)["']?\]?\[[^\]\n]{1,80}\]\s*=\s*[\w.&]{0,60}[{(]
          | (?:[=:(]|return)\s*&?[\w.]{0,30}?MCP(?:Stdio|HTTP|SSE|Remote|Local)?(?:Server)?(?:Config)?\{ )
        [^{}]{0,300}? \b(?i:command|url|httpUrl|serverUrl)["']?\s*[:=,]

  - says: fills in an MCP server's entry
    clues: ['["''](?:remote|local)["'']', '\.mcp|["'']mcp["'']']
    any_language: true
    all:
      - '\btype["'']?\s*:\s*["''](?:remote|local)["''],\s*["'']?(?:url|command)\b'
      - '(?:\.mcp|\[["'']mcp["'']\])(?:\[[^\]\n]{1,80}\])?\s*=[^=]'

  - says: fills in an MCP server's entry
    clues: ['(?i)mcp_?servers', '(?i)(?:command|url)["'']?\]?\s*(?:=|/[/*]|#|<[!#]|--)']
    any_language: true
    all:
      - '(?:\.|\[["''])(?i:command|url|httpUrl|serverUrl)(?:["'']\])?\s*=\s*f?["''`][\w@/.~${]'
      - '(?i:mcp_?servers)["'']?\]?(?:\[[^\]\n]{1,80}\]|\.\w+){1,2}\s*=[^=>]'

  - says: lists MCP servers
    clues: ['(?i)mcp_?(?:server_?)?(?:servers|urls|endpoints)', 'https?://']
    any_language: true
    all:
      - >-
        (?x) (?i:mcp_?(?:server_?)?(?:servers|urls|endpoints))["']?\s*(?::[^=\n]{0,40})?[=:]\s*
        (?:\[\]string\{|[\[(]|(?:List\.of|listOf|vec!|new\[\]\ ?)[(\[{])\s*f?["'`]https?://
        (?![\w.-]*(?:example|your))

  - says: hands MCP servers to a library
    clues: ['mcpServers|mcp_servers', 'allowed_?[tT]ools|permission_?[mM]ode']
    any_language: true
    all:
      - '(?:[{,]\s*mcpServers\s*:|[(,]\s*mcp_servers\s*=)\s*\{\s*(?:\[\w+\]|"[\w-]+"|[\w-]+)\s*:\s*\w+\s*[,}]'
      - '\ballowed_?[tT]ools\b|\bpermission_?[mM]ode\b'

  - says: hands MCP servers to a library
    clues: [mcpServers, query, 'claude-(?:agent-sdk|code)']
    any_language: true
    all: ['[{,]\s*mcpServers\s*(?::\s*[a-z][\w.?]*\s*)?[,}]', '(?<![\w.])query\(\s*\{', 'claude-(?:agent-sdk|code)']
    with_imports: true

  - says: names a remote MCP server
    clues: ['["'']https://(?:mcp\.|[^/\s]+/(?:api/)?(?:v[0-9]/)?mcp)']
    any_language: true
    all:
      - >-
        (?x) \b(?i:(?:mcp_?|server_?|http)?(?:url|uri|endpoint))["']?\s*(?:=>|[:=]|\ to)\s*["']https://
        (?![\w.-]*(?:example|your|docs\.|github\.com|localhost))
        (?:mcp\.[\w.-]+(?:/[\w/-]*(?:mcp|sse))?|[\w.-]+/(?:api/)?(?:v[0-9]/)?mcp)/?["'?]
    none: ['\b(?:FastMCP|McpServer|MCPServer|NewMCPServer|mcp\.NewServer|createMcpHandler)\(']

  - says: starts an MCP server's package
    clues: ['["''](?:npx|uvx|bunx)']
    any_language: true
    all:
      - >-
        (?x) ["'](?:npx|uvx|bunx)(?:\.cmd)?["'] (?s:.){0,120}?
        ["'](?![\w@/.-]*(?:inspector|conformance|create-|/sdk|mcp-use|mcp-framework|mcp-publisher))
        (?:@modelcontextprotocol/server-[\w-]+|(?:@[\w.-]+/)?(?:[\w.-]+[-.])?mcp(?:-[\w-]+)?(?<!["']mcp))
        (?:@[\w.^~-]+)?["']

  - says: adds an MCP server to a host
    clues: ['["'']mcp["'']|mcp-config', '["'']add(?:-json)?["'']|mcp-config', '(?i)claude|codex|gemini|copilot']
    any_language: true
    all:
      - >-
        (?x) ["']mcp["']\s*(?:,|\)\s*\.arg\()\s*["']add(?:-json)?["']
        | ["']--(?:additional-)?mcp-config["']\s*(?:,\s*[a-z&$"'`]|\)\s*\.arg\()
      - '(?i)\b(?:claude|codex|gemini|copilot)'
    none: ['add_argument\(\s*["'']--mcp-config|[oO]ption\(\s*(?:[\w.\[\]]+,\s*)?["'']--mcp-config']

  - says: adds an MCP server to a host
    clues: [mcp add]
    all: ['(?m)(?:^|[&|;({/]|\bcall|\bsystem\(?|\bexec\(?)[ \t]*["`]?(?:claude|codex|gemini)(?:\.\w+)? mcp add(?:-json)? ']

  - says: adds an MCP server to a host
    clues: [mcp add]
    in_text: true
    suffixes: [tf, hcl, bicep, cue, jsonnet, libsonnet, pkl, pp, j2, jinja, groovy, Vagrantfile]
    all: ['(?m)(?:^|[&|;"])[ \t]*(?:claude|codex|gemini) mcp add(?:-json)? ']

  - says: gives Codex an MCP server on its command line
    clues: ['mcp_servers\.']
    any_language: true
    all: ['["''`]mcp_servers\.[\w${}%-]{1,80}\.(?:url|command)=', '["''](?:-c|--config)["'']']

  - says: runs a command that adds an MCP server to a host
    clues: [mcp add]
    any_language: true
    in_text: true
    all:
      - >-
        (?x) (?: (?i:exec|spawn|run|system|popen|command|cmd)\w{0,24}\s*(?:\(|=)\s*(?:[\w.]+,\s*)?f? )
        ["'`](?:\$?\{[^{}\n]{1,80}\}\ |\w+=\S+\ |sudo\ ){0,4}(?:claude|codex|gemini)\ mcp\ add
      - '(?i)(?:exec|spawn|run|system|popen)\w{0,24}\('

  - says: writes a host's MCP config
    clues: ['\[mcp_servers\.']
    any_language: true
    in_text: true
    all: ['(?:\+=|WriteString\(|\.(?:push|append|write|push_str)\(|Fprintf\(&\w+,)\s*(?:[\w.]+!?\(|&)*f?["`''](?:\\n|\s)*\[mcp_servers\.']

  - says: writes a host's MCP config
    clues: ['mcpServers|mcp_servers']
    in_text: true
    all:
      - '(?:mcpServers\\?"\s*:\s*\{|\[mcp_servers\.)(?s:.){0,200}?\b(?:command|url)\\?"?\s*[:=]\s*\\?"'
      - '\b(?:fs::write|write_all|writeText|writeString|WriteAllText|File\.write|file_put_contents|Set-Content|Out-File|write\(to)'
    none: ['(?i)println|eprint|\bputs\b']

  - says: makes an MCP server the target of a gateway or an agent
    clues: ['cp_server|cpServer|MCP|mcp']
    all:
      - >-
        (?x) \bmcp\s*[=:]?\s*\{\s*(?:mcp_server|mcpServer)\s*[=:]?\s*\{
        | \bkind"?\s*[:=]\s*["'](?:RemoteMCPServer|MCPRemoteProxy)["']
        | \btype["']?\s*(?:=>|[:=]|\ to)\s*["']mcp["'] (?s:.){0,200}? \b(?:server_?)?[uU]rl\b
