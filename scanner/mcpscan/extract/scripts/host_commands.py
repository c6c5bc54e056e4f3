"""From the words of one command to the servers that it gives a host. Nothing here is sealed."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from mcpscan.extract.configs.written import entries_in_text
from mcpscan.extract.entry import is_url
from mcpscan.identity.commands import CommandLine
from mcpscan.identity.launch import Launch
from mcpscan.identity.operands import is_only_hole, is_script
from mcpscan.identity.shell import ASSIGNMENT, runner_name
from mcpscan.identity.sighting import each_server
from mcpscan.model.text import has_hole, variable_hole
from mcpscan.rulebook.fields import transport_spelt
from mcpscan.rulebook.host_commands import host_commands
from mcpscan.rulebook.runners import runners

_HEADER = re.compile(r"([\w-]+)\s*[:=](?!//)\s*(.*)", re.DOTALL)
_TOML_VALUE = re.compile(r"""\s*(?:["'\[{]|(?:true|false|[0-9.]+)$)""")
_SWITCHES = ("trust", "help")


class Configured(NamedTuple):
    launch: Launch
    # The id of a host of rules/hosts/, where the program is known.
    host: str | None
    # Set where the servers are in a file, as with `--mcp-config FILE`. The launch is then unknown.
    file: str | None = None


def configured_by_words(words: Sequence[str]) -> list[Configured]:
    """Raises Unreadable where inline JSON seems to hold servers, and cannot be parsed."""
    rules = host_commands()
    if not words or rules.printers.match(runner_name(words[0])):
        return []
    host = None
    for index, (word, following) in enumerate(pairwise(words)):
        if word == "mcp" and following in (*rules.add_verbs, *rules.json_verbs):
            is_known = host is not None or (index > 0 and has_hole(words[index - 1]))
            added = _Addition(words[index + 2 :]).launches(following, is_known)
            return [Configured(one, host) for launch in added for one in each_server(launch)]
        host = host or _host_named(word)
    others = (*_installed(words), *_in_variables(words))
    return [*_from_flags(words, host), *(Configured(launch, None) for launch in others)]


def _host_named(word: str) -> str | None:
    hosts = host_commands().hosts
    return hosts.get(runner_name(word)) or hosts.get(word[:1] + word[1:].partition("@")[0])


class _Addition:
    """The words after `mcp add`."""

    def __init__(self, words: Sequence[str]) -> None:
        self._values: dict[str, list[str]] = {}
        self._operands: list[str] = []
        dashes = words.index("--") if "--" in words else len(words)
        self._after_dashes = list(words[dashes + 1 :])
        rest = list(reversed(words[:dashes]))
        while rest:
            self._take(rest.pop(), rest)

    def _take(self, word: str, rest: list[str]) -> None:
        """`rest` is in reverse order."""
        name, equals, attached = word.partition("=")
        role = host_commands().add_flags.get(name)
        value = attached if equals else rest[-1] if rest else ""
        in_command = len(self._operands) > 1 and not is_url(self._operands[-1])
        if role is None or (in_command and not _is_hosts_own(role, value)):
            if in_command or not word.startswith("-"):
                self._operands.append(word)
            return
        if not equals and role not in _SWITCHES:
            del rest[-1:]
        values = self._values.setdefault(role, [])
        values.append(value)
        # `-e A=1 B=2` sets two.
        while role in ("env", "header") and rest and _is_hosts_own(role, rest[-1]):
            values.append(rest.pop())

    def _last(self, role: str) -> str | None:
        return self._values[role][-1] if role in self._values else None

    def launches(self, verb: str, is_known_program: bool) -> list[Launch]:
        if "help" in self._values:
            return []
        before, words = self._name_and_server()
        name = self._last("name") or next((word for word in before if not has_hole(word)), None)
        if words and words[0].lstrip().startswith("{"):
            return _from_entry(name, words[0])
        if verb in host_commands().json_verbs:
            is_unknown = is_known_program and words and has_hole(words[0])
            return [Launch(name=name, unknown=words[0])] if is_unknown else []
        is_plain = self._after_dashes or not self._values.keys().isdisjoint(("url", "command"))
        if not words or not (is_known_program or is_plain or _starts_a_server(words[0])):
            return []
        launch = self._settings(name)
        stated = transport_spelt(self._last("transport") or "")
        if is_url(words[0]) or "url" in self._values or stated not in (None, "stdio"):
            return [replace(launch, url=words[0], transport=None if stated == "stdio" else stated)]
        return [replace(launch, command=words[0], args=words[1:])]

    def _name_and_server(self) -> tuple[list[str], list[str]]:
        operands = self._operands
        named = self._last("url") or self._last("command")
        if named:
            given = self._values.get("argument", [])
            return operands, [named, *(word for value in given for word in _listed(value))]
        if self._after_dashes and not (len(operands) > 1 and _starts_a_server(operands[1])):
            return operands, self._after_dashes
        if len(operands) == 1:
            # It may be all of the arguments, as in `mcp add "$@"`.
            return [], operands if is_only_hole(operands[0]) or is_url(operands[0]) else []
        # An unknown word before the server is a list of flags, or the name.
        known = [index for index, word in enumerate(operands) if not is_only_hole(word)]
        start = next((i for i in known[:2] if i and _starts_a_server(operands[i])), 1)
        return operands[:start], [*operands[start:], *self._after_dashes]

    def _settings(self, name: str | None) -> Launch:
        variables = [item.partition("=") for item in self._values.get("env", ())]
        headers = filter(None, map(_HEADER.fullmatch, self._values.get("header", ())))
        token, tools = self._last("token_variable"), self._values.get("allowed_tools")
        return Launch(
            name=name,
            cwd=self._last("cwd"),
            env={variable: value for variable, _, value in variables},
            headers={header[1]: header[2] for header in headers},
            secrets={"bearer_token": variable_hole(token)} if token else {},
            allowed_tools=tools and [tool for value in tools for tool in _listed(value)],
            approval="automatic" if "trust" in self._values else None,
        )


def _is_hosts_own(role: str, value: str) -> bool:
    """Whether a flag that follows the command is the host's, as `-t` of `docker run` is not."""
    if role == "transport":
        return False
    if role == "scope":
        return value in host_commands().scopes
    if role == "env":
        return ASSIGNMENT.fullmatch(value) is not None
    if role == "header":
        return _HEADER.fullmatch(value) is not None
    return role in ("trust", "allowed_tools")


def _starts_a_server(word: str) -> bool:
    program = word.partition(" ")[0]
    return is_url(word) or is_script(program) or runner_name(program) in runners().by_command


def _listed(value: str) -> list[str]:
    """`a,b` or `["a", "b"]`."""
    return [item.strip(" \"'") for item in value.strip("[]").split(",")]


def _from_entry(name: str | None, entry: str) -> list[Launch]:
    text = f'{{"mcpServers": {{{json.dumps(name or "")}: {entry}}}}}'
    return [found.launch for found in entries_in_text(text)]


def _from_flags(words: Sequence[str], host: str | None) -> Iterator[Configured]:
    rules = host_commands()
    settings = []
    for index, word in enumerate(words):
        name, equals, attached = word.partition("=")
        role = rules.flags.get(name)
        value = attached if equals else "".join(words[index + 1 : index + 2])
        if role is None or not value:
            continue
        if role == "setting" and value.startswith(rules.setting_prefix):
            key, _, setting = value.partition("=")
            quoted = json.dumps(setting, ensure_ascii=False)
            settings.append(f"{key}={setting if _TOML_VALUE.match(setting) else quoted}")
        elif role == "config":
            # Claude Code takes several.
            more = takewhile(_is_json, words[index + 2 - bool(equals) :])
            for config in (value, *more):
                yield from _from_config(config, host, words[0])
        elif role == "entry":
            named = re.search(r'"name"\s*:\s*"([^"]*)"', value)
            launches = [Launch(unknown=value)] if is_only_hole(value) else None
            launches = launches or _from_entry(named and named[1], value)
            yield from (Configured(launch, host) for launch in launches)
        elif role == "command" and host:
            yield Configured(Launch(command=value), host)
        elif role == "url" and host:
            yield Configured(Launch(url=value), host)
    if settings:
        # Of two settings of one key, the last holds.
        text = "\n".join({line.partition("=")[0]: line for line in settings}.values())
        for found in entries_in_text(text, written_to=".codex/config.toml"):
            yield Configured(found.launch, host)


def _is_json(word: str) -> bool:
    return word.lstrip().startswith(("{", "["))


def _from_config(config: str, host: str | None, program: str) -> Iterator[Configured]:
    if _is_json(config):
        yield from (Configured(found.launch, host) for found in entries_in_text(config))
    # A server may call the file with its own settings by the same flag.
    elif (host or has_hole(program)) and not config.startswith("-"):
        reason = config if is_only_hole(config) else "a config file that is not committed"
        yield Configured(Launch(unknown=reason), host, config.removeprefix("@"))


def _in_variables(words: Sequence[str]) -> Iterator[Launch]:
    """A program may take its servers as JSON in a variable, as with `docker run -e NAME=JSON`."""
    for assignment in filter(None, map(ASSIGNMENT.fullmatch, words)):
        if _is_json(assignment[2]) and not assignment[1].startswith(host_commands().setting_prefix):
            yield from (found.launch for found in entries_in_text(assignment[2]))


def _installed(words: Sequence[str]) -> Iterator[Launch]:
    for installer in host_commands().installers:
        verb = installer.verb
        start = next((i for i in range(len(words)) if list(words[i : i + len(verb)]) == verb), 0)
        if start and CommandLine(words[:start]).target.identity in installer.identities:
            operands = [word for word in words[start + len(verb) :] if not word.startswith("-")]
            for operand in operands if installer.takes_many else operands[:1]:
                program, *arguments = installer.launch
                yield from each_server(Launch(command=program, args=[*arguments, operand]))
