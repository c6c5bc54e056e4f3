- id: acme.hive.with-mcp
  packages: [hive]
  method: withMcp
  server: {url: url}
