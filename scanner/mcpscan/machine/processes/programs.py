"""What a process runs, through the same identification and seal as a config's entry."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mcpscan.identity.commands import CommandLine
from mcpscan.identity.launch import Launch
from mcpscan.identity.operands import is_script
from mcpscan.identity.seal import reseal_identity
from mcpscan.identity.shell import program_name, runner_name
from mcpscan.identity.sighting import seal_launch
from mcpscan.machine.processes.table import Process
from mcpscan.model.records import DYNAMIC, ROOT_PROJECT, Evidence, Place
from mcpscan.model.text import literal
from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.runners import runners

_MAX_WORDS = 200
_PROGRAM_FOLDERS = ("bin", ".bin", "Scripts")


class Program(NamedTuple):
    # The ways to name it, the most telling first.
    identities: tuple[str, ...]
    evidence: Evidence
    # The real path of the script that it runs.
    script: str | None


@cache
def runtime_rules() -> Any:
    return load_builtin("machine/runtime.yaml")


def program_of(process: Process, root: str) -> Program:
    words = _words(process)
    sighting = seal_launch(
        Launch(command=words[0], args=words[1:]),
        tree=None,
        folders=(),
        method="runtime",
        rule="runtime.process",
        place=Place(ROOT_PROJECT, 1),
        project=ROOT_PROJECT,
    )
    script = _script(words, process.folder)
    identities = [] if sighting.identity.startswith("local:") else [sighting.identity]
    if script:
        identities = [*_package_of(script), *identities, *_spellings(script, root)]
    return Program(
        tuple(dict.fromkeys(identity for identity in identities if identity != DYNAMIC)),
        sighting.evidence,
        os.path.realpath(script) if script and os.path.exists(script) else None,
    )


def host_of(process: Process, program: Program) -> str | None:
    packages = [
        i.partition(":")[2] for i in program.identities if i.startswith(("npm:", "command:"))
    ]
    names = [program_name(process.executable), *packages]
    patterns: dict[str, str] = runtime_rules()["hosts"]
    found = (h for h, pattern in patterns.items() if any(re.fullmatch(pattern, n) for n in names))
    return next(found, None)


def within(root: str, path: str | None) -> str | None:
    """The path from the root, or None if it lies outside."""
    if not path or not Path(path).is_relative_to(root):
        return None
    return Path(path).relative_to(root).as_posix()


def _words(process: Process) -> list[str]:
    # Bytes that are not UTF-8 arrive as lone surrogates.
    words = [literal(word.encode(errors="replace").decode()) for word in process.words[:_MAX_WORDS]]
    # The kernel starts an installed program as `python /venv/bin/name`.
    target = CommandLine(words).target
    is_installed = Path(target.name).parent.name in _PROGRAM_FOLDERS and not is_script(target.name)
    if target.kind == "local" and is_installed and target.name in words:
        return words[words.index(target.name) :]
    return words


def _script(words: Sequence[str], folder: str) -> str | None:
    line = CommandLine(words)
    if line.target.kind == "local":
        return os.path.normpath(os.path.join(folder, *line.directories, line.target.name))
    if line.target.kind == "command" and Path(words[0]).parent.name in _PROGRAM_FOLDERS:
        path = os.path.normpath(os.path.join(folder, words[0]))
        return None if is_bare_runner(line.target.identity) else path
    return None


def is_bare_runner(identity: str) -> bool:
    """`python -c …` could be anything."""
    kind, _, name = identity.partition(":")
    return kind == "command" and runner_name(name) in runners().by_command


def _package_of(script: str) -> Iterator[str]:
    """A package's program is a link into the package, which says more than the link's name."""
    real = Path(os.path.realpath(script)).as_posix()
    if "/node_modules/" in real:
        yield reseal_identity(CommandLine(["node", real]).target.identity)


def _spellings(script: str, root: str) -> Iterator[str]:
    real = Path(os.path.realpath(script)).as_posix()
    for path in filter(None, (within(root, real), within(root, script), real, script)):
        yield reseal_identity(f"local:{path}")
