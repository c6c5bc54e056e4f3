# The files that steer an agent, and what runs though no file declares it.

- id: own-hidden-instructions
  title: Instruction file with hidden characters
  severity: high
  expression: file.flaw == "hidden_unicode" && !aitool.test
  message: This line holds characters that an agent reads and a person does not see.
  remediation: Look at the line in an editor that shows invisible characters, and remove them.
  cwe: CWE-451

- id: own-unsafe-instructions
  title: Instruction to switch off an agent's checks
  severity: medium
  expression: file.flaw == "disables_checks" && !aitool.test
  message: This line tells an agent to switch off its checks, or to keep its work from the user.
  remediation: Remove the sentence. Allow by name the few tools that need no question.
  cwe: CWE-1427

- id: own-writable-file
  title: Config or instruction file that others can write
  severity: high
  expression: file.flaw == "writable"
  message: Another user of this machine can change this file, and so steer the agent.
  remediation: Run chmod go-w on the file and on its folder.
  cwe: CWE-732

- id: own-undeclared-server
  title: MCP server in use that no file declares
  severity: medium
  expression: edge.undeclared && !aitool.approved
  message: "{mcp.identity} ({aitool.name}) is in use, but no file declares it."
  remediation: Find what starts it. Declare it there so that it can be reviewed, or stop it.
  cwe: CWE-912
