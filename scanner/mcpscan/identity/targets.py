"""What a general launcher, such as `docker exec`, `ssh` or `npm run`, goes on to run."""

import json
import posixpath
import re
from collections.abc import Sequence

from mcpscan.identity import operands
from mcpscan.identity.commands import CommandLine, Option
from mcpscan.identity.flags import flag_name, read_flag
from mcpscan.identity.paths import Locator
from mcpscan.identity.shell import runner_name, split_script
from mcpscan.identity.urls import split_url
from mcpscan.model.packages import Release
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC
from mcpscan.model.text import literal
from mcpscan.rulebook.ecosystems import ecosystems
from mcpscan.rulebook.launchers import Launcher, launchers
from mcpscan.rulebook.runners import runners

_MAX_NESTING = 4
# `name@1.2`, and Maven's `group:artifact:1.2`.
_VERSIONED = lazy_pattern(r"(.+?)(?:@(latest|v?[0-9][^@/]*)|:(RELEASE|LATEST|[0-9][\w.-]*))")
_SERVER_PROGRAM = lazy_pattern(r"mcp-server-[\w-]+|\w[\w-]*-mcp(?:-server)?")
_EXACT_VERSION = lazy_pattern(r"v?[0-9]+\.[0-9]+\.[0-9]+[\w.+-]*|sha256:\w+|[0-9a-f]{40}")


class Launched:
    """What a command line runs beyond its identity. It holds secrets."""

    def __init__(self, line: CommandLine, locator: Locator) -> None:
        # Where and what it runs, for the seal to show.
        self.parts: list[str] = []
        # What also tells one target from another, and is never shown.
        self.unshown: list[str] = []
        # The launchers' own flags.
        self.options: list[Option] = []
        # The command lines that the launchers run, outermost first.
        self.lines: list[CommandLine] = []
        self.is_pinned = False
        self._locator = locator
        self._follow(line)

    @property
    def packages(self) -> tuple[Release, ...]:
        targets = (target for line in self.lines for target in (line.bridge, line.target) if target)
        return tuple(Release(t.identity, t.version) for t in targets if t.kind in ecosystems())

    def _follow(self, line: CommandLine) -> None:
        target, arguments = line.target, line.arguments
        if len(self.lines) > _MAX_NESTING:
            self.unshown += arguments
        elif target.kind == "oci":
            entrypoint = [option.value for option in line.options if option.name == "--entrypoint"]
            self._operand("program" if entrypoint else "runner", [*entrypoint, *arguments], line)
        elif target.kind == "local":
            self._script_elsewhere(target.name)
        else:
            is_command = target.kind == "command"
            identity = f"command:{runner_name(target.name)}" if is_command else target.identity
            for launcher in launchers().get(identity, ()):
                if self._read(launcher, line):
                    break

    def _script_elsewhere(self, script: str) -> None:
        """`main.py` names no server when its folder is outside the repository."""
        folder = self._locator.outside_folder()
        if folder and not self.lines and self._locator.find(script) is None:
            self.parts.append(f"local:{posixpath.normpath(posixpath.join(folder, script))}")

    def _read(self, launcher: Launcher, line: CommandLine) -> bool:
        """False, and nothing is noted, where the subcommand is another."""
        for subcommand in launcher.subcommands:
            steps = _steps(launcher, subcommand, line.arguments)
            if steps is not None:
                for role, name, words in steps:
                    if name:
                        self.options.append(Option("launcher", name, words[0] if words else ""))
                    self._operand(role, words, line)
                return True
        return False

    def _operand(self, role: str, words: Sequence[str], line: CommandLine) -> None:
        if not words:
            return
        word = words[0]
        if role == "name":
            self._name(word)
        elif role == "host":
            self.parts.append(word.removeprefix("ssh://").rpartition("@")[2])
        elif role == "package":
            self._package(word)
        elif role == "task":
            self._task(word, line)
        elif role == "inline":
            self.parts.append("inline code")
            self.unshown.append(word)
        elif role == "line":
            self._run(CommandLine(["sh", "-c", " ".join(words)]))
        elif role == "program" or (role == "runner" and _starts_a_program(word)):
            self._run(CommandLine(words))

    def _name(self, word: str) -> None:
        url = split_url(word)
        name = f"{url.scheme}://{url.address}{url.path}" if url else word
        # What follows a space or a comma is arguments or options, which may hold a secret.
        shown, *rest = re.split(r"[\s,]", name, maxsplit=1)
        self.parts.append(shown)
        self.unshown += rest

    def _package(self, word: str) -> None:
        versioned = _VERSIONED.fullmatch(word[:500])
        self._name(versioned[1] if versioned else word)
        if versioned:
            self._note_version(versioned[2] or versioned[3])

    def _note_version(self, version: str | None) -> None:
        self.is_pinned |= _EXACT_VERSION.fullmatch(version or "") is not None

    def _task(self, name: str, line: CommandLine) -> None:
        self.parts += [*line.directories, name]
        script = _package_script(self._locator, name) if not self.lines else None
        inner = CommandLine(["sh", "-c", script]) if script and split_script(script) else None
        # The project's own files may move. What the task fetches from elsewhere may not change.
        if inner and inner.target.kind != "local":
            self._run(inner)

    def _run(self, inner: CommandLine) -> None:
        target = inner.target
        self.lines.append(inner)
        self.parts.append(target.identity)
        self.unshown += [target.exact or "", inner.registry or "", *inner.directories]
        if target.kind == DYNAMIC:
            self.unshown += inner.words
        self._note_version(target.version)
        self._follow(inner)


def _steps(
    launcher: Launcher, subcommand: Sequence[str], words: Sequence[str]
) -> list[tuple[str, str, Sequence[str]]] | None:
    """The role, flag and words of each argument. None if the subcommand is not this one."""
    steps: list[tuple[str, str, Sequence[str]]] = []
    expected, roles = list(subcommand), list(launcher.operands)
    at, takes_flags = 0, True
    while at < len(words):
        word = words[at]
        at += 1
        flag = read_flag(launcher.syntax, word) if takes_flags else None
        if word == "--" and takes_flags:
            takes_flags = False
        elif flag and flag.role == "program":
            return None if expected else [*steps, ("program", "", words[at:])]
        elif flag:
            takes_next = flag.attached is None and flag.role != "switch"
            value = words[at : at + 1] if takes_next else [flag.attached or "true"]
            steps.append((flag.role, flag_name(word, flag), value))
            at += takes_next
        elif expected:
            if word != expected.pop(0):
                return None
        elif roles and roles[0] in ("program", "line", "runner"):
            return [*steps, (roles[0], "", words[at - 1 :])]
        elif roles:
            steps.append((roles.pop(0), "", [word]))
    return None if expected else steps


def _starts_a_program(word: str) -> bool:
    """As opposed to an argument for an image's own entry point, such as `stdio`."""
    name = runner_name(word)
    return (
        name in runners().by_command
        or f"command:{name}" in launchers()
        or operands.is_script(word)
        or "/bin/" in word
        or _SERVER_PROGRAM.fullmatch(word) is not None
    )


def _package_script(locator: Locator, name: str) -> str | None:
    """A broken package.json is reported by the reader of manifests."""
    try:
        script = json.loads(locator.read("package.json"))["scripts"][name]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return literal(script) if isinstance(script, str) else None
