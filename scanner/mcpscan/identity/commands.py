"""Follows a command line through its runners to the server that it starts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mcpscan.identity import operands
from mcpscan.identity.flags import Flag, flag_name, read_flag
from mcpscan.identity.packages import Target, unknown
from mcpscan.identity.paths import seal_path
from mcpscan.identity.shell import ASSIGNMENT, OPERATORS, runner_name, split_script
from mcpscan.identity.tokens import REDACTED, has_token
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC
from mcpscan.model.text import has_hole, hole
from mcpscan.rulebook.runners import Runner, runners

_MAX_RUNNERS = 24
_NAME = lazy_pattern(r"[A-Za-z_][\w@:.-]{0,127}", re.ASCII)
_CONNECTORS = lazy_pattern(r"[\w.,-]{1,500}")
_INHERITED = hole("the environment")


class Option(NamedTuple):
    """One of a runner's own flags. With no name, it says only that the runner is used."""

    runner: str
    name: str
    value: str


class CommandLine:
    """A command line and what it says. It holds secrets, except in `shown`."""

    def __init__(self, words: Sequence[str]) -> None:
        # A script handed to a shell is replaced by its own words.
        self.words = list(words)
        # The sealed form of each word that was recognised, by its index.
        self.shown: dict[int, str] = {}
        self.env: dict[str, str] = {}
        self.headers: dict[str, str] = {}
        self.directories: list[str] = []
        # The tools that a gateway is told to pass on.
        self.connector_tools: list[str] = []
        self.registry: str | None = None
        # The kinds of package that the runners on the way fetch.
        self.ecosystems: set[str] = set()
        self.bridge: Target | None = None
        self.options: list[Option] = []
        self._at, self._end = 0, len(self.words)
        self._runners_left = _MAX_RUNNERS
        # Without a shell an operator is one more argument, but `cd x && y` presumes one.
        needs_shell = not self._runs(0, 1)
        found = self._chain() if needs_shell else self._program()
        self.target = found or unknown("", "an empty command")
        # What the server, or the bridge to it, is given.
        start = (self.bridge or self.target).rest
        self.arguments = self.words[start : self._end] if start else []

    def _chain(self) -> Target | None:
        """Of commands joined by operators, the server is the last that is not a mere helper."""
        starts, ends = [self._at], []
        for index in range(self._at, self._end):
            if self.words[index] in OPERATORS:
                self.shown[index] = self.words[index]
                ends.append(index)
                starts.append(index + 1)
        commands = list(zip(starts, [*ends, self._end], strict=True))
        chosen = next((span for span in reversed(commands) if self._runs(*span)), commands[-1])
        for start, end in commands:
            if (start, end) < chosen:
                self._prepare(start, end)
        self._at, self._end = chosen
        return self._program()

    def _runs(self, start: int, end: int) -> bool:
        first = next((w for w in self.words[start:end] if not ASSIGNMENT.fullmatch(w)), None)
        return first is not None and first.lower() not in runners().shell_helpers

    def _prepare(self, start: int, end: int) -> None:
        """Notes what a command before the server does to its folder and environment."""
        first = self.words[start].lower() if start < end else ""
        if first in runners().shell_helpers:
            self.shown[start] = first
        if first in ("cd", "pushd") and end > start + 1:
            self.directories.append(self.words[end - 1])
        elif first in ("export", "set") or ASSIGNMENT.fullmatch(first):
            for index in range(start, end):
                self._assign(index)

    def _assign(self, index: int) -> bool:
        assignment = ASSIGNMENT.fullmatch(self.words[index])
        if assignment and not has_token(assignment[1]):
            self.env[assignment[1]] = assignment[2]
            self.shown[index] = f"{assignment[1]}={REDACTED}"
        return assignment is not None

    def _program(self) -> Target | None:
        while self._at < self._end and self._assign(self._at):
            self._at += 1
        if self._at >= self._end:
            return None
        word = self.words[self._at]
        target = self._take(operands.program(word))
        if target.kind == "command":
            return self._through(runners().by_command.get(runner_name(word)), target)
        if target.kind == DYNAMIC and has_hole(word) and self._at < self._end:
            # Whatever the interpreter is, what it runs is known.
            following = self.words[self._at]
            if following == "-m" or operands.is_script(following):
                return self._through(runners().by_command["python"], target)
        return self._through(runners().by_package.get(target.identity), target)

    def _take(self, target: Target) -> Target:
        self.shown[self._at] = target.shown
        self._at += 1
        return target._replace(rest=self._at)

    def _through(self, runner: Runner | None, itself: Target) -> Target:
        """What `itself` goes on to run, if it is a runner and its arguments say."""
        if runner is None:
            return itself
        self._runners_left -= 1
        if self._runners_left < 0:
            return unknown("", f"more than the limit of {_MAX_RUNNERS} nested runners")
        self.options.append(Option(runner.name, "", "true"))
        target = self._arguments(runner)
        if target is None:
            return itself
        relays = runner.operand == "url" or "url" in runner.flags.values()
        if self.bridge is None and (target.kind == "url" or relays):
            self.bridge = itself
        return target._replace(registry=target.registry or itself.registry)

    def _arguments(self, runner: Runner) -> Target | None:
        named: Target | None = None
        packages: list[tuple[int, str, str]] = []
        skipped, start = 0, self._at
        while self._at < self._end:
            word = self.words[self._at]
            flag = None if word == "--" else read_flag(runner, word)
            if word == "--":
                self._at += 1
                skipped = runner.skip
            elif flag is None and f"{runner.name} {word}" in runners().by_command:
                runner = runners().by_command[f"{runner.name} {word}"]
                self.shown[self._at] = word
                self._at += 1
            elif flag is None and (skipped < runner.skip or named or self._hides_flags(runner)):
                skipped += 1
                self._at += 1
            elif flag is None and runner.operand == "url":
                named = self._remote(word)
                if named is None:
                    return None
            elif flag is None:
                if runner.flags_after_operand and "--" not in self.words[start : self._at]:
                    self._later_flags(runner, packages)
                return self._operand(runner, packages)
            elif flag.role == "unknown" and self._leaves_doubt(flag):
                return unknown("", f"an unknown flag of {runner.name}, which may take a value")
            elif flag.role == "inline":
                return None
            elif flag.role == "shell":
                return self._shell(flag)
            else:
                index, prefix, value = self._value(runner, flag)
                if flag.role == "package":
                    packages.append((index, prefix, value))
                elif flag.role in ("module", "script") and value:
                    target = operands.read_operand(flag.role, value)._replace(rest=self._at)
                    self.shown[index] = prefix + target.shown
                    return self._through(runners().by_package.get(target.identity), target)
                else:
                    named = self._note(flag.role, index, prefix, value, named)
        if named is None and packages and runner.operand in operands.PACKAGE_KINDS:
            return self._package(runner.operand, packages, "")
        return named

    def _leaves_doubt(self, flag: Flag) -> bool:
        """Whether either of two words may be the operand, as the flag takes a value or none."""
        following = self.words[self._at + 1 : self._end]
        if flag.attached is not None or not following or following[0].startswith("-"):
            return False
        return any(not word.startswith("-") for word in following[1:])

    def _later_flags(self, runner: Runner, packages: list[tuple[int, str, str]]) -> None:
        """Reads the flags between the operand and `--`, which are the runner's own too."""
        operand = self._at
        self._at += 1
        while self._at < self._end and self.words[self._at] != "--":
            flag = read_flag(runner, self.words[self._at])
            if flag is None or flag.role not in ("package", "registry"):
                self._at += 1
            elif flag.role == "package":
                packages.append(self._value(runner, flag))
            else:
                self._note(flag.role, *self._value(runner, flag), None)
        self._at = operand

    def _value(self, runner: Runner, flag: Flag) -> tuple[int, str, str]:
        """Consumes a flag. Gives its value's index, what precedes it in that word, and itself."""
        name = flag_name(self.words[self._at], flag)
        index, prefix, value = self._consume(flag)
        is_bare = flag.attached is None and flag.role in ("switch", "unknown")
        self.options.append(Option(runner.name, name, "true" if is_bare else value))
        return index, prefix, value

    def _consume(self, flag: Flag) -> tuple[int, str, str]:
        index = self._at
        self._at += 1
        if flag.attached is not None:
            if flag.known:
                self.shown[index] = flag.known + REDACTED
            return index, flag.known, flag.attached
        if flag.known:
            self.shown[index] = flag.known
        if flag.role in ("switch", "unknown") or self._at >= self._end:
            return index, flag.known, ""
        self._at += 1
        return index + 1, "", self.words[index + 1]

    def _note(
        self, role: str, index: int, prefix: str, value: str, named: Target | None
    ) -> Target | None:
        """Records a flag's value. Gives the server that the flags have named so far."""
        if role == "directory":
            self.directories.append(value)
        elif role == "connector_tools":
            self.connector_tools += filter(None, value.split(","))
        elif role == "registry":
            self.registry = self.registry or value
        elif role in ("env", "header"):
            name, found, text = value.partition("=" if role == "env" else ":")
            name = name.strip()
            if _NAME.fullmatch(name) and not has_token(name) and (found or name.isupper()):
                (self.env if role == "env" else self.headers)[name] = text if found else _INHERITED
                self.shown[index] = prefix + name + (found and found + REDACTED)
        elif role in ("pair", "header_pair") and self._at < self._end:
            if role == "header_pair" and _NAME.fullmatch(value) and not has_token(value):
                self.headers[value] = self.words[self._at]
                self.shown[index] = prefix + value
            self.shown[self._at] = REDACTED
            self._at += 1
        elif role == "url" and value:
            named = operands.remote(value)
            self.shown[index] = prefix + named.shown
        elif role == "connectors" and _CONNECTORS.fullmatch(value) and not has_token(value):
            self.shown[index] = prefix + value
            names = {*value.split(","), *(named.name.split(",") if named else ())} - {""}
            named = Target("connector", ",".join(sorted(names))) if names else named
        return named

    def _hides_flags(self, runner: Runner) -> bool:
        """Whether an unknown word is a list of flags: an image or a flag of the runner follows."""
        if runner.operand != "oci" or not operands.is_only_hole(self.words[self._at]):
            return False
        following = self.words[self._at + 1] if self._at + 1 < self._end else ""
        is_image = "/" in following and operands.read_operand("oci", following).kind == "oci"
        return is_image or following in runner.flags

    def _remote(self, word: str) -> Target | None:
        """None where a bridge is given a command, and so serves instead of connecting."""
        if "://" in word or has_hole(word) or word.startswith("<"):
            return self._take(operands.remote(word))
        return None

    def _operand(self, runner: Runner, packages: list[tuple[int, str, str]]) -> Target | None:
        kind, word = runner.operand, self.words[self._at]
        if kind in operands.PACKAGE_KINDS:
            self.ecosystems.add(kind)
            if packages:
                return self._package(kind, packages, self._take(operands.program(word)).name)
        elif kind == "program" or "node_modules/.bin/" in word.replace("\\", "/"):
            return self._program()
        elif kind == "runner":
            return self._program() if word in runners().by_command else None
        elif kind == "none" or (kind == "file" and not operands.could_be_file(word)):
            return None
        elif kind == "script" and operands.remote(word).kind == "url":
            kind = "url"
        target = self._take(operands.read_operand(kind, word))
        return self._through(runners().by_package.get(target.identity), target)

    def _package(self, kind: str, packages: list[tuple[int, str, str]], command: str) -> Target:
        """The package that provides `command`, of those that flags named."""
        targets = [operands.read_operand(kind, spec) for _, _, spec in packages]
        for (index, prefix, _), target in zip(packages, targets, strict=True):
            self.shown[index] = prefix + target.shown
        matching = [target for target in targets if target.name.rpartition("/")[2] == command]
        target, *others = matching or targets
        if any(other.identity != target.identity for other in others):
            return unknown("", "a command that any of several packages may provide")
        runner = runners().by_package.get(target.identity)
        target = target._replace(rest=self._at)
        return self._through(runner and runners().by_command.get(command, runner), target)

    def _shell(self, flag: Flag) -> Target | None:
        self.shown[self._at] = flag.known
        self._at += 1
        rest = self.words[self._at : self._end]
        if flag.attached is not None:
            rest.insert(0, flag.attached)
        if not rest:
            return None
        script, arguments = split_script(rest[0]), rest[1:]
        if arguments and seal_path(rest[0]) == rest[0] and rest[0].lower().endswith(".cmd"):
            script = rest[:1]
        if "$@" in script:
            # The first argument after the script is its `$0`.
            where = script.index("$@")
            script[where : where + 1], arguments = arguments[1:], []
        added = len(script) + len(arguments) - (self._end - self._at)
        self.words[self._at : self._end] = [*script, *arguments]
        self.shown = {i + added * (i >= self._end): text for i, text in self.shown.items()}
        self._end += added
        return self._chain()
