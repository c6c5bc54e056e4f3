# How configs write variables. `name` and `default` are the pattern's groups. A style with
# `inputs` looks its names up in that list of the same document. One with `value` is a constant.

common: [separator, workspace, expression, template, input, env-colon, braces, upper-case]

# In the order in which they are tried.
styles:
  separator: {pattern: '\$\{(?:/|pathSeparator)\}', value: /}
  workspace:
    pattern: '\$\{(?:workspaceFolder|workspaceRoot|extensionPath|CLAUDE_PLUGIN_ROOT|CLAUDE_PROJECT_DIR(?::-[^{}]*+)?)\}|\$CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\b|\$\{\{ *github\.workspace *\}\}|\$\{?GITHUB_WORKSPACE\b\}?'
    folder: true
  expression: {pattern: '\$\{\{ *+(?:(?P<name>[\w.-]++) *+|.{0,200}?)\}\}', reason: expression}
  template: {pattern: '\{\{ *+\.?(?P<name>[\w.-]++) *+\}\}', reason: template variable}
  expression-braces: {pattern: '(?s)\{\{.{0,2000}?\}\}', reason: expression}
  command-output: {pattern: '\$\([^()]*+\)', reason: the output of a command}
  input: {pattern: '\$\{input:(?P<name>[^{}]++)\}', reason: input, inputs: inputs}
  env-colon:
    pattern: '\$\{(?:env[:.]|localEnv:|containerEnv:)(?P<name>\w++)(?::-?(?P<default>[^{}]*+))?\}'
    reason: environment variable
  colon-default:
    pattern: '\$\{(?P<name>\w++):(?![-?])(?P<default>[^{}]*+)\}'
    reason: environment variable
  # In other files the word before the colon says where a value comes from, as in `${file:a.txt}`.
  upper-colon-default:
    pattern: '\$\{(?!(?:ENV|FILE|SECRET):)(?P<name>[A-Z][A-Z0-9_]*+):(?![-?=+])(?P<default>[^{}]*+)\}'
    reason: environment variable
  braces:
    pattern: '\$\{(?P<name>\w++(?:\.[\w-]++)*+)(?::?[-=](?P<default>[^{}]*+)|:[^{}]*+)?\}'
    reason: environment variable
  upper-case: {pattern: '(?<![A-Za-z0-9])\$(?P<name>[A-Z_][A-Z0-9_]*+)\b', reason: environment variable}
  dollar: {pattern: '\$(?P<name>[A-Za-z_]\w*+)', reason: environment variable}
  # The look-ahead spares percent-encoded text, as in `%C3%A9`.
  percent: {pattern: '%(?![0-9A-Fa-f]{2}%)(?P<name>[A-Za-z_]\w*+)%', reason: environment variable}
  bare-env: {pattern: '\{env:(?P<name>\w++)\}', reason: environment variable}
  bare-file: {pattern: '\{file:[^{}]*+\}', reason: the contents of a file}
  os-environ: {pattern: '^os\.environ/(?P<name>\w++)$', reason: environment variable}
  power-fx-env: {pattern: '^=Env\.(?P<name>\w++)$', reason: environment variable}
  power-fx: {pattern: '(?s)^=.*', reason: a Power Fx expression}
