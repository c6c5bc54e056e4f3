"""The servers that a command gives a host, for callers that hold the command itself."""

from collections.abc import Sequence

from mcpscan.extract.scripts.host_commands import Configured, configured_by_words
from mcpscan.extract.scripts.shell import Shell
from mcpscan.extract.scripts.written import written_servers


def configured_by(command: str | Sequence[str]) -> list[Configured]:
    """Takes a line for a shell, or a program's words. Either may have holes. Nothing is sealed.

    Raises Unreadable past a limit, or where text seems to hold servers and cannot be parsed.
    """
    shell = Shell()
    if isinstance(command, str):
        shell.read(command)
    elif command:
        shell.execute(list(command), 1, [])
    run = [found for one in shell.commands for found in configured_by_words(one.words)]
    written = [found for file in shell.files.written for found, _ in written_servers(*file)]
    return written + [found for found in run if (found.file or "") not in shell.files]
