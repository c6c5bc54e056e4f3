"""Config that a program gives a host as text: a file that it writes, or a command that it runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import dropwhile

from mcpscan.evaluate import collections, operators, running
from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.documents import CONFIG_SUFFIXES
from mcpscan.evaluate.values import (
    NO_FRAME,
    FileText,
    Frame,
    Map,
    Object,
    Results,
    Seq,
    Value,
    arguments_of,
    is_absent,
    is_hole,
    later,
    only,
    ready,
    text_of,
)
from mcpscan.extract.clients.inferred import deliveries
from mcpscan.identity.launch import Launch
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.text import has_hole
from mcpscan.rulebook.host_commands import host_commands

# A server map in JSON, YAML or TOML text. In source code, its quotes may be escaped.
_SERVER_MAP = rb"""mcp_?servers\\?"\s*:|mcp_?servers:(?:\\n|\n)|\[mcp_servers"""
# `"mcp", "add"` in a list of words.
_WORD = "mcp"
_READING_STEPS = 100
_COMMAND_KEYS = ("cmd", "command", "args")


@cache
def _signs() -> re.Pattern[bytes]:
    return re.compile(host_commands().signs.pattern + b"|" + _SERVER_MAP)


def sign_offsets(data: bytes) -> list[int]:
    """Every sign has the protocol's name, so the slow search is made only on those lines."""
    lowered, found, end = data.lower(), [], 0
    while (at := lowered.find(b"mcp", end)) >= 0:
        start, end = lowered.rfind(b"\n", 0, at) + 1, lowered.find(b"\n", at) + 1 or len(lowered)
        following = lowered.find(b"\n", end) + 1 or len(lowered)
        matches = _signs().finditer(lowered, start, following)
        found += [m.start() for m in matches if m.start() < end and not _is_code(lowered, m)]
    return found


def _is_code(data: bytes, match: re.Match[bytes]) -> bool:
    """`config.mcpServers` and `mcp_servers.items()` are far more often code than text."""
    is_name = match[0].startswith(
        (b".mcpservers", b"mcp_servers.", b"mcp_servers]", b"mcpservers: {")
    )
    line = data[data.rfind(b"\n", 0, match.start()) + 1 : match.start()]
    return (
        is_name
        and not line.endswith(b"[")
        and not any(line.count(q) % 2 for q in (b'"', b"'", b"`"))
    )


def texts_in(ev: Evaluator, module: Module) -> Iterator[tuple[ir.Const, ir.Scope, int]]:
    """The strings that have a sign of a host's config, each with a sign's offset."""
    offsets: dict[ir.Scope, list[int]] = {}
    for at in sign_offsets(module.source):
        offsets.setdefault(module.scope_at(at), []).append(at)
    for scope, places in offsets.items():
        for text in ev.uses(scope).texts:
            written = _with_following_words(ev, text, scope).lower().encode("utf-8", "replace")
            if _signs().search(written) and not _is_only_a_name(written):
                first = next(filter(None, written.splitlines()), b"")[:30].partition(b"\0")[0]
                at = module.source[scope.at : scope.end].lower().find(first) + scope.at
                yield text, scope, next((place for place in places if place >= at), places[0])


def _is_only_a_name(text: bytes) -> bool:
    """A key such as "mcp_servers.read" sets nothing. A flag may, with the word after it."""
    return not text.startswith((b"-", b"[", b"mcp\0")) and re.search(rb"[\s=:]", text) is None


def _with_following_words(ev: Evaluator, text: ir.Const, scope: ir.Scope) -> str:
    """`["mcp", "add"]` is a sign, though neither of its strings is."""
    for use in ev.uses(scope).of[text] if text.value == _WORD else ():
        words = getattr(use.node, "items", None) or getattr(use.node, "args", ())
        following = words[words.index(text) :] if text in words else ()
        return "\0".join(str(ir.constant_key(word)) for word in following)
    return str(text.value)


def launches_of(ev: Evaluator, text: ir.Const, scope: ir.Scope) -> list[tuple[Launch, Choices]]:
    """Raises Unreadable where the text seems to hold servers, and cannot be parsed."""
    wrappers: list[ir.Call] = []
    for call, _, is_followed, *_ in deliveries.calls_given(ev, text, scope):
        if is_followed:
            wrappers += [call] * (call.scope is scope and not deliveries.is_shown(call))
        elif deliveries.is_run(call) or deliveries.is_written(call) or deliveries.is_parsed(call):
            # A wrapper's call shows the whole text, with no other caller's to tell it from.
            for one in (*wrappers, call):
                if found := ev.once(("host text", one), partial(_given_to, ev, one)):
                    return [(held.launch, via) for held, via in found if isinstance(held, _Held)]
    return []


class _Held(Object):
    def __init__(self, launch: Launch) -> None:
        self.launch = launch


def _given_to(ev: Evaluator, call: ir.Call) -> Results:
    """Callers are sought only if the text leaves a server unknown without them."""
    found = _read(ev, call, running.summary_frame(ev, call.scope))
    if call.scope.parent and any(
        has_hole(x.url or x.command or "") or any(map(has_hole, x.args)) for x, _ in found
    ):
        found = ev.attempt(lambda: _read(ev, call, ev.open_frame(call.scope)), []) or found
    return [(_Held(launch), via) for launch, via in found]


def _read(ev: Evaluator, call: ir.Call, frame: Frame) -> list[tuple[Launch, Choices]]:
    from mcpscan.extract.configs.written import entries_in_text
    from mcpscan.extract.scripts.commands import configured_by

    found: list[tuple[Launch, Choices]] = []
    forms = {tuple(words): via for words, via in _words(ev, call, frame)}
    for words, via in forms.items():
        ev.step(_READING_STEPS)
        name = next((word for word in words if word.endswith(CONFIG_SUFFIXES)), "")
        launches = [
            entry.launch
            for word in words
            if re.search(_SERVER_MAP, word.lower().encode("utf-8", "replace"))
            and not deliveries.is_run(call)
            and not _is_script(word)
            for entry in entries_in_text(word, written_to=name)
        ]
        if not (launches or deliveries.is_written(call) or deliveries.is_parsed(call)):
            line = list(
                dropwhile(is_hole, words[:-1])
                if len(words) > 1 and not _starts_with_host(words)
                else words[:-1]
            ) + list(words[-1:])
            commands = configured_by(line[0] if len(line) == 1 else line) if line else []
            launches = [command.launch for command in commands if command.file is None]
        found += [(launch, via) for launch in launches]
    return found


def _is_script(text: str) -> bool:
    return re.search(r"<<|>\s*\S+\.\w+|\bmcp add\b", text) is not None


def _starts_with_host(words: Sequence[str]) -> bool:
    """An unknown first word may be the host's program, or an object that a wrapper takes."""
    return words[1] == _WORD or words[1].startswith("-")


def _words(ev: Evaluator, call: ir.Call, frame: Frame) -> list[tuple[list[str], Choices]]:
    """Each form of the call's arguments, as text. Lines written one by one make one text."""
    if deliveries.is_written(call) and len(lines := _writes_beside(call)) > 1:
        firsts = [ev.values(other.args[0], frame)[:1] for other in lines]
        return [(["".join(text_of(value) for first in firsts for value, _ in first)], DIRECT)]
    args = arguments_of(call, frame)
    named = [(ir.Spread(later(partial(_command_in, ev, args.keywords))[0]), frame)] * bool(
        call.keywords
    )
    found, given = [], Seq([*args.positional.items, *named])
    for row, via in operators.rows_of(ev, given) if _has_mention(ev, given) else ():
        spread = Seq([collections.spread(_as_list(ev, value)) for value in row])
        for words, both in joined(operators.rows_of(ev, spread), via):
            found.append(([_text(word) for word in words if not is_absent(word)], both))
    return found


def _has_mention(ev: Evaluator, given: Seq) -> bool:
    """Many a call that the text may reach, such as a database's `Exec`, gets something else."""
    return any(
        mention in _text(word).lower().encode("utf-8", "replace")
        for value, _ in collections.element_values(ev, given)
        for word, _ in collections.element_values(ev, _as_list(ev, value))
        for mention in host_commands().mentions
    )


def _as_list(ev: Evaluator, value: Value) -> Value:
    if isinstance(value, Map):
        return Seq([(ir.Spread(later(partial(_command_in, ev, value))[0]), NO_FRAME)])
    return value if isinstance(value, Seq) else Seq([ready(value)])


def _command_in(ev: Evaluator, options: Map) -> Results:
    """`{cmd: "sh", args: […]}` as a list of words."""
    written = {ir.constant_key(pair.key) for pair in options.pairs}

    def words(key: str) -> Results:
        return [
            (v if isinstance(v, Seq) else Seq([ready(v)]), via) for v, via in ev.get(options, key)
        ]

    parts = [later(partial(words, key)) for key in _COMMAND_KEYS if key in written]
    return only(collections.flattened(Seq(parts)))


def _text(value: Value) -> str:
    return value.path if isinstance(value, FileText) else text_of(value)


def _writes_beside(call: ir.Call) -> list[ir.Call]:
    """The calls of the same method on the same variable, in the order that they are written."""

    def target(other: ir.Call) -> tuple[str | None, str | None] | None:
        callee = other.callee
        is_method = isinstance(callee, ir.Get) and len(other.args) == 1
        return (
            (ir.last_name(callee.owner), ir.last_name(callee))
            if isinstance(callee, ir.Get) and is_method
            else None
        )

    own = target(call)
    return sorted(
        (c for c in call.scope.whole().calls if own and target(c) == own), key=lambda c: c.at
    )
