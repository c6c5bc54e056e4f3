"""The command line. Each command is a module here with `main(argv: list[str]) -> int`."""

import gc
import os
import sys
from importlib import import_module

from mcpscan.cli.guard import guarded
from mcpscan.model.errors import McpscanError

# A command's module is imported only when it is run.
COMMANDS = {
    "scan": "map a repository's agents to their MCP servers (the default)",
    "approve": "accept a repository as it is, or some of its findings",
    "discover": "list and audit the AI tools and MCP servers on this machine",
    "explain": "have a model explain findings: the risk, and what to change",
    "config": "keep your own settings for explanations",
    "fleet": "scan many repositories into one report",
    "serve": "run the agent registry: an API and a web page",
    "report": "render a saved JSON report or inventory, or query it",
    "exposure": "say which repositories of a report use a package, or a version of it",
    "inspect": "read a published server without running it",
    "rules": "list the rules for source code, or check your own",
}
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def script() -> int:
    """`main` in a process of its own. Its objects mostly live to the end, so few are collected."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if _command_of(sys.argv[1:]) == "scan":
        # A scan frees its syntax trees itself, and the last ones need not be freed at all.
        gc.disable()
    try:
        return main()
    finally:
        gc.freeze()


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    return guarded(lambda: _run(words))


def _command_of(words: list[str]) -> str:
    return words[0] if words and words[0] in COMMANDS else "scan"


def _run(words: list[str]) -> int:
    name = _command_of(words)
    is_named = words[:1] == [name]
    if words and not is_named:
        _refuse_misspelt_command(words[0])
    rest = words[is_named:]
    code: int = import_module(f"mcpscan.cli.{name}").main(rest)
    return code


def _refuse_misspelt_command(word: str) -> None:
    """It would be taken for a folder, and the command's flags for mistakes."""
    if word.isalpha() and not os.path.lexists(word):
        from difflib import get_close_matches

        for command in get_close_matches(word, COMMANDS, n=1, cutoff=0.75):
            raise McpscanError(f"{word}: no such folder or command. Did you mean {command}?")
