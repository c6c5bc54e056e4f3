name: Spring AI
kind: framework
entry:
  comma_lists: [args]
dialects:
  - id: spring-ai
    sniff: ["application*.yml", "application*.yaml", "application*.properties", "bootstrap*.yml", "bootstrap*.yaml"]
    profiles: true
    loose: true
    servers:
      - spring.ai.mcp.client.stdio.connections.*
      - at: spring.ai.mcp.client.sse.connections.*
        entry: {transport: sse, url_path: [sse-endpoint, sseEndpoint, sse_endpoint], default_url_path: /sse}
      - at: spring.ai.mcp.client.streamable-http.connections.*
        entry: &streamable {transport: streamable_http, url_path: [endpoint], default_url_path: /mcp}
      - {at: spring.ai.mcp.client.streamableHttp.connections.*, entry: *streamable}
    ignore: spring.ai.mcp.server
    mentions:
      - {at: "spring.ai.mcp.client.enabled[=false]", every: true, effect: disable}
      - at: [spring.ai.mcp.client.stdio.servers-configuration, spring.ai.mcp.client.stdio.serversConfiguration]
        pattern: '^(?:classpath\*?:/*+|file:)?(?P<name>.+)$'
        expected: true
        effect: include
    includes_as: mcp-json
