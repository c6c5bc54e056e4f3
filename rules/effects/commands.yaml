# Programs that run their first operand as code, as in `sh -c TEXT` or `python SCRIPT`.
interpreters:
  [sh, bash, zsh, dash, fish, cmd, cmd.exe, powershell, powershell.exe, pwsh, python, python3, node, deno, bun, tsx, ruby,
   perl, php, Rscript, osascript]
# After one of these flags comes code, also where the program is not known.
code_flags: [-c, -lc, -e, /c, -Command]
