"""Tells an MCP server from an ordinary child process."""

import re
from collections.abc import Iterable

from mcpscan.identity.naming import provides
from mcpscan.machine.installed.disk import read_file
from mcpscan.machine.processes.programs import Program, is_bare_runner, runtime_rules
from mcpscan.model.diagnostics import Unreadable
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.runners import runners
from mcpscan.tree.base import MEGABYTE
from mcpscan.tree.decoding import to_text


def same_server(declared: str, seen: Iterable[str]) -> bool:
    known = None if declared.startswith("url:") else catalog().server(declared)
    return any(
        provides(declared, identity)
        or provides(identity, declared)
        or (
            known is not None
            and identity.startswith(("command:", "module:"))
            and identity in known.identities
        )
        for identity in seen
        if not is_bare_runner(identity)
    )


def looks_like_server(program: Program) -> bool:
    """For a program that no file declares."""
    bridge = program.evidence.bridge
    if bridge is not None:
        # An interpreter that is given a URL is no bridge.
        by_command = bridge.startswith("command:")
        runner = (runners().by_command if by_command else runners().by_package).get(
            bridge.removeprefix("command:")
        )
        return runner is None or runner.operand not in ("script", "file")
    return any(map(_is_named_like_server, program.identities)) or _builds_server(program.script)


def _is_named_like_server(identity: str) -> bool:
    kind, _, name = identity.partition(":")
    if kind == "connector" or catalog().server(identity) is not None:
        return True
    if kind in ("local", "url") or is_bare_runner(identity) or catalog().sdk_role(identity):
        return False
    rules, words = runtime_rules()["server_name"], set(re.split("[^a-z]+", name.lower()))
    says_so = not words.isdisjoint(rules["has"]) and words.isdisjoint(rules["lacks"])
    return says_so or catalog().is_server_package(identity)


def _builds_server(script: str | None) -> bool:
    try:
        source = to_text(read_file(script, 4 * MEGABYTE)) if script else ""
    except Unreadable:
        return False
    return re.search(runtime_rules()["server_source"], source) is not None
