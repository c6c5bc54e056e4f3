# Command-line tools. One is reported only if `args` exit with 0 and print the `signature`, since
# other programs have the same names. The version is the first in what the signature matches or,
# with `version_args`, in their output. `config` is a file to note if it is there.
# Entries for the same host are tried in order, until one finds its signature.

- host: claude_code
  name: Claude Code
  commands: [claude]
  args: [--version]
  signature: '(?im)^(?=.*\bclaude\b).*\d\.\d.*'
- host: aider
  name: Aider
  commands: [aider]
  args: [--version]
  signature: '(?im)^aider\b.*\d\.\d.*'
  config: ~/.aider.conf.yml
- host: gh_copilot
  name: GitHub Copilot in the CLI
  commands: [gh]
  args: [extension, list]
  signature: '(?m)(?<!\S)github/gh-copilot(?!\S).*'
- host: amazon_q
  name: Amazon Q
  commands: [q, amazon-q]
  args: [--version]
  signature: '(?is)\A(?=.*(?:amazon|\baws\b)).*'
# Most releases print only `q 1.12.4`, as other programs of that name could.
- host: amazon_q
  name: Amazon Q
  commands: [q, amazon-q]
  args: [--help]
  signature: '\bAmazon Q (?:Developer|CLI)\b|\bChat with Amazon Q\b'
  version_args: [--version]
- host: kiro
  name: Kiro CLI
  commands: [kiro-cli]
  args: [--version]
  signature: '(?m)^kiro-cli \d.*'
- host: codex
  name: Codex CLI
  commands: [codex]
  args: [--version]
  signature: '(?m)^codex-cli \d.*'
- host: copilot_cli
  name: Copilot CLI
  commands: [copilot]
  args: [--version]
  signature: 'GitHub Copilot CLI v?\d.*'

# For --version, these print a bare number.
- host: gemini_cli
  name: Gemini CLI
  commands: [gemini]
  args: [--help]
  signature: '\bGemini CLI - '
  version_args: [--version]
- host: opencode
  name: OpenCode
  commands: [opencode]
  args: [--help]
  signature: 'start opencode tui'
  version_args: [--version]
- host: goose
  name: Goose
  commands: [goose]
  args: [--help]
  signature: '(?i)configure goose settings'
  version_args: [--version]
- host: cursor
  name: Cursor
  commands: [cursor]
  args: [--help]
  signature: '(?m)^Cursor \d.*\s+Usage: cursor'
- host: windsurf
  name: Windsurf
  commands: [windsurf]
  args: [--help]
  signature: '(?m)^Windsurf \d.*\s+Usage: windsurf'
