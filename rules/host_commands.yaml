# Command lines that give a server to a host. They count where they are run, not where printed.

# The host, of rules/hosts/, that a program or an npm package is.
hosts:
  claude: claude-code
  "@anthropic-ai/claude-code": claude-code
  codex: codex
  "@openai/codex": codex
  gemini: gemini-cli
  "@google/gemini-cli": gemini-cli
  copilot: copilot-cli
  "@github/copilot": copilot-cli
  amp: amp
  opencode: opencode
  goose: goose
  q: amazon-q
  kiro-cli: kiro
  cline: cline
  crush: crush
  code: vscode
  code-insiders: vscode
  cursor: cursor
  cursor-agent: cursor

# `PROGRAM mcp add NAME COMMAND_OR_URL`. Hosts copy each other's flags, so one table serves all,
# and also programs that are not listed above. Flags are listed by what their value is.
add:
  verbs: [add]
  json_verbs: [add-json, set]
  flags:
    transport: [-t, --transport, --type]
    scope: [-s, --scope]
    env: [-e, --env]
    header: [-H, --header, --headers]
    name: [--name]
    url: [--url, --http-url, --sse-url]
    command: [--command, --cmd]
    argument: [--args, --arg]
    cwd: [--cwd]
    token_variable: [--bearer-token-env-var]
    allowed_tools: [--include-tools]
    value: [--timeout, --description, --exclude-tools, --client-id, --callback-port, --agent,
            --profile, --auth, --oauth-client-id, --oauth-resource]
    # These take no value.
    trust: [--trust]
    help: [--help]
  scopes: [user, local, project, global, workspace, default]

# Flags of a host's own command line, by what their value is.
flags:
  # A server map as JSON, or a file that holds one.
  config: [--mcp-config, --additional-mcp-config, --mcp-config-file]
  # One entry as JSON, with its name.
  entry: [--add-mcp]
  # A line of Codex's config.toml.
  setting: [-c, --config]
  command: [--with-extension]
  url: [--with-remote-extension, --with-streamable-http-extension]
setting_prefix: mcp_servers

# Programs that add a server to a host's config. `launch` is what comes before their operand.
installers:
  - {identities: [npm:@smithery/cli, command:smithery], verb: install, launch: npx @smithery/cli run}
  - {identities: [command:mcp, pypi:mcp], verb: install, launch: mcp run}
  - {identities: [command:docker], verb: mcp server enable, launch: docker mcp gateway run --servers, many: true}

# A program that starts a line with one of these only shows or looks for the rest.
printers: ["*echo*", "*print*", "*log", "log[_-]*", logger, "*info", "*warn*", "*error", err, die, fail,
           say, note, "*msg", message, hint, "*grep", rg, man, which, type, alias, ":", "#*", write-*]
# These run the word after `-c`, or their input, as a script.
shells: [sh, bash, zsh, dash, ash, ksh, su, runuser, script]
# These hand the rest of their words to a shell.
remote_shells: [eval, ssh]
# These pass their input on, changed too little to matter.
filters: [cat, envsubst, sed, tr, sort, prettier]
# These write their input to the files that they are given.
writers: [tee, sponge]
# These take their input for a YAML file, with `-f -`.
appliers: [kubectl, oc, helm]
# `$(which npx)` is as good as `npx`.
finders: [which, command, type, realpath, readlink]
# Programs in other languages, which a script may use to edit a config.
interpreters: [python, node, bun, deno, ruby, perl, php, jq, yq, sed, awk]

# Where scripts are.
shell_files: ["*.sh", "*.bash", "*.zsh", "*.ksh", "*.command", "*.sh.tmpl", "*.sh.tpl", "*.sh.j2",
              "*.sh.tftpl", "*.sh.example", .bashrc, .zshrc, .bash_profile, .profile]
# Files that a host runs itself, in which `mcp add` has no program before it.
host_files: {.crushrc: crush, crushrc: crush}
make_files: [Makefile, makefile, GNUmakefile, "*.mk", justfile, Justfile, .justfile, "*.just"]
structured_files: ["*.yaml", "*.yml", "*devcontainer.json", devcontainer-feature.json, package.json,
                   tasks.json, environment.json, "*mise.toml", pyproject.toml, pixi.toml]
# In lower case: a file is read if it has one of `mentions` and matches one of `signs`, which must
# cover every command above. In a script, the keys and names of hosts' configs count too.
mentions: [mcp, smithery, -extension, context_servers]
script_signs: ['mcp[-_]?servers\b', 'mcp[\w.-]{0,40}\.(?:json|toml)', '\bmcp\W{0,2}:\s*\{', '\.mcp[. \[]',
               context_servers, 'goose/config', 'kind: *\w*mcp', '"type\W{1,6}mcp\W']
signs: ['(?<![\w-])mcp\W{1,16}(?:add|set|install|server\W+enable)\b', mcp-config, --add-mcp, 'mcp_servers[.\]]',
        '\.mcpservers', 'mcpservers\W{0,2}: ?\{', 'smithery\S* install', '--with-[a-z-]*extension']
# Code that cannot be parsed, and has this, is a warning.
addition: '(?m)^(?![ \t]*+(?:#|echo|printf))[^\n]{0,200}?\S mcp add(?:-json)? '
# In a structured file, the keys that hold commands, and those that hold their variables.
script_keys: [run, script, scripts, before_script, after_script, bash, shell, command, commands, cmd,
              cmds, entrypoint, args, runcmd, init, install, start, tasks, ansible.builtin.shell,
              ansible.builtin.command, initializeCommand, onCreateCommand, updateContentCommand,
              postCreateCommand, postStartCommand, postAttachCommand]
variable_keys: [env, environment, variables, vars, containerEnv, remoteEnv]
# A script with these keys in another language's code edits a config in a way that is not read.
server_map_keys: [mcpServers, mcp_servers]
