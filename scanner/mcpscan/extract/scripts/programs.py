"""What the usual programs of a script print, and which scripts they run."""

import re
from collections.abc import Sequence

from mcpscan.extract.scripts.expansion import with_escapes
from mcpscan.extract.scripts.jq import jq_output
from mcpscan.identity.shell import runner_name
from mcpscan.model.text import hole
from mcpscan.rulebook.host_commands import host_commands

_FORMAT = re.compile(r"%(?:%|[-+ #0-9.]*[a-zA-Z])")
UNKNOWN_OUTPUT = hole("the output of a command")


def output_of(words: Sequence[str], given: str) -> str:
    """`given` is the command's input."""
    rules, program, arguments = host_commands(), runner_name(words[0]), list(words[1:])
    if program == "echo":
        flags = ""
        while arguments and re.fullmatch("-[neE]+", arguments[0]):
            flags += arguments.pop(0)
        text = " ".join(arguments)
        # Docker's shell reads escapes with no `-e`, and people break lines that way.
        reads_escapes = "e" in flags or "\\n" in text
        return (with_escapes(text) if reads_escapes else text) + "\n" * ("n" not in flags)
    if program == "printf":
        return _formatted(arguments[1:] if arguments[:1] == ["--"] else arguments)
    if program in ("jq", "yq"):
        return jq_output(arguments, given) + "\n"
    if program in rules.finders and arguments:
        return arguments[-1]
    if given and program in (*rules.filters, *rules.writers, *rules.appliers):
        return given
    return UNKNOWN_OUTPUT


def _formatted(arguments: list[str]) -> str:
    if not arguments:
        return ""
    template, values = with_escapes(arguments[0]), list(reversed(arguments[1:]))

    def fill(found: re.Match[str]) -> str:
        return "%" if found[0] == "%%" else values.pop() if values else ""

    # The format is used again until the values run out.
    lines: list[str] = []
    left = -1
    while left != len(values) and (values or not lines):
        left = len(values)
        lines.append(_FORMAT.sub(fill, template))
    return "".join(lines)


def script_run_by(words: Sequence[str], given: str) -> str | None:
    """The script that the command hands to a shell, as `su bot -c '…'` and `… | bash` do."""
    rules = host_commands()
    if rules.printers.match(runner_name(words[0])):
        return None
    for index, word in enumerate(words):
        program, rest = runner_name(word), words[index + 1 :]
        if program in rules.remote_shells:
            return " ".join(rest) + "\n" + given
        if program in rules.shells:
            flags = (i for i, flag in enumerate(rest[:-1]) if re.fullmatch("-[a-z]*c", flag))
            at = next(flags, None)
            reads_input = all(word.startswith("-") for word in rest) or "-s" in rest
            return rest[at + 1] if at is not None else given if reads_input else None
        if word == "mcp":
            # What follows is a server's own command.
            break
    return None


def files_written_by(words: Sequence[str]) -> list[str]:
    """The files that get what the command prints."""
    rules, program = host_commands(), runner_name(words[0])
    operands = [word for word in words[1:] if not word.startswith("-")]
    if program in rules.appliers:
        return ["input.yaml"]
    if program == "yq" and not {"-i", "--inplace"}.isdisjoint(words):
        return operands[-1:]
    return operands if program in rules.writers else []


def without_sudo(words: list[str]) -> list[str]:
    """`sudo tee` is `tee`."""
    if words[0] != "sudo":
        return words
    rules = host_commands()
    known = (*rules.writers, *rules.filters, *rules.interpreters)
    start = next((index for index, word in enumerate(words[:5]) if word in known), 0)
    return words[start:]
