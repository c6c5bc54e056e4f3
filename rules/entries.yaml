# The vocabulary of server entries, shared by config files and by maps written in code.
# docs/rules.md describes the fields.

entries:
  standard:
    name: [name, server_name, server_label]
    transport_from: [type, transport, transportType, transport_type, transport.type]
    command: [command, command.path, transport.command, config.command]
    args: [args, command.args, transport.args, config.args]
    cwd: [cwd, workingDirectory, working_directory, transport.cwd]
    url: [url, serverUrl, server_url, httpUrl, http_url, ws_url, transport.url, config.url]
    connector: [connector_id, connectorId]
    wraps: [transport, instance]
    env_names: [env, environment, command.env, transport.env]
    header_names:
      [headers, http_headers, requestInit.headers, requestOptions.headers, transport.headers]
    secrets:
      - authorization_token
      - authorizationToken
      - authorization
      - access_token
      - auth_token
      - authToken
      - bearer_token
      - api_key
      - apiKey
    enabled: [enabled]
    disabled: [disabled]
    allowed_tools:
      - allowed_tools
      - allowed_tools.tool_names
      - allowedTools
      - allowedTools.toolNames
      - includeTools
      - enabled_tools
      - tool_configuration.allowed_tools
      - toolConfiguration.allowedTools
    auto_approve:
      - autoApprove
      - alwaysAllow
      - trust
      - require_approval.never.tool_names
      - requireApproval.never.toolNames
    approval: [require_approval, requireApproval, requireToolApproval]

# Spellings are compared in lower case, with everything but letters removed.
transports:
  stdio: [stdio, local, stdioconnectionparams, transportstdio]
  sse: [sse, transportsse]
  streamable_http:
    [http, streamablehttp, streamable, httpstream, httpstreamable, streamablehttpconnectionparams,
     streaming]
  websocket: [ws, websocket]
  in_process: [inmemory, inprocess, inproc]

approvals:
  required: [always, alwaysrequire, prompt, ask, "true"]
  automatic: [never, neverrequire, approve, bypasspermissions, "false"]
