name: Quarkus LangChain4j
kind: framework
entry:
  transport_from: [transport-type]
  header_names: [header]
  comma_lists: [command]
  rewrite: {transport_from: {pattern: "(?i)^http$", to: sse}}
dialects:
  - id: quarkus
    sniff: ["application*.yml", "application*.yaml", "application*.properties"]
    profiles: true
    loose: true
    servers: [quarkus.langchain4j.mcp.*]
    mentions:
      - {at: "quarkus.langchain4j.mcp.enabled[=false]", every: true, effect: disable}
      - {at: quarkus.langchain4j.mcp.config-file, effect: include}
    includes_as: mcp-json
