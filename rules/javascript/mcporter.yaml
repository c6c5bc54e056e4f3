- id: javascript.mcporter.runtime
  packages: [mcporter]
  call: createRuntime
  signature: [options]
  servers:
    each: [options.servers, options.configPath]
    entry: &definition
      name: name
      command: command.command
      args: command.args
      cwd: command.cwd
      env_names: env
      url: command.url
      header_names: command.headers
- id: javascript.mcporter.register
  packages: [mcporter]
  call: registerDefinition
  signature: [definition]
  server: {target: definition, entry: *definition}
