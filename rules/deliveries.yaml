# Calls of other people's code, by their last name, and what each does with the text that it is
# given. They tell config that is run or written from config that is only shown.

runs: '(?i)exec|spawn|^run|popen|^system$|command|^check_(?:call|output)$|^call$|^shell|^sh$|^\$$|getoutput'
writes: '(?i)^write|^dump$|^safe_dump$|^(?:output|append|upload|put|create)_?(?:text_?)?file|^encode$'
parses: '^(?:Unmarshal|loads|safe_load|parse)$'
sends: '(?i)^(?:write|send|encode$|fprint|communicate)'
# These give their argument back as text, bytes or a reader.
carriers: '(?i)stringify|dumps|marshal|^New(?:Reader|Buffer)|^from$|^bytes$|dedent|quote|^encode$|^toml$'
# Of a call, or of the object that it is made on: this only shows text, or answers a request.
shows: >-
  (?i)^(?:f?print(?:f|ln)?|echo|secho|console|log|logger|logging|slog|debug|info|warn|warning|error|errorf|stdout|stderr|clipboard|toast|st|res|response|w|reply|nextresponse|jsonresponse|jsonify|(?-i:(?:set|on|use)[A-Z])\w*|emit|expect|assert\w*|\w*error|\w*exception|localstorage)$
# Functions that show text to a reader, and files that draw a page.
prints: '(?i)_?(?:print|show|display|usage|help(?!er))'
page_suffixes: [.tsx, .jsx, .vue, .svelte]

# Sends an HTTP request. The URL is at this position, or under one of `url_keywords`.
requests:
  {fetch: 0, post: 0, Post: 0, request: 1, stream: 1, Request: 0, NewRequest: 1,
   NewRequestWithContext: 2, axios: 0, ky: 0, got: 0}
url_keywords: [url, uri]
# An HTTP client that is made with one of these puts it before each request's path.
base_url_keywords: [base_url, baseURL, baseUrl, prefixUrl]
# In these, a request to a bare path may go to the server of the page.
browser_languages: [javascript]
# Opens an HTTP request whose body is written to it afterwards, as in Node. The URL comes first.
opens: [request]
# Starts a process whose pipes the program keeps. Its command line starts at this position.
spawns:
  {spawn: 0, Popen: 0, create_subprocess_exec: 0, create_subprocess_shell: 0, open_process: 0,
   Command: 0, CommandContext: 1, execa: 0}

# Imported from any library, a class of one of these names builds a server.
server_classes: [MCPServer, McpServer]

# A hand-written client sends one of these methods. Language servers have `initialize` too, so a
# file must also hold the word beside it.
handshake: {initialize: protocolversion, tools/call: jsonrpc, tools/list: jsonrpc}
