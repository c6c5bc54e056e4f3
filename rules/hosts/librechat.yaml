name: LibreChat
kind: host
entry:
  secrets: [oauth.client_secret, apiKey.key]
dialects:
  - id: librechat
    files: [librechat.yaml, librechat.yml, librechat.example.yaml]
    held_in: [configYamlContent]
    servers: [mcpServers.*]
